import EspalierBase

/// The name of a file in a sync folder. It says enough for an idle sync to open nothing.
struct FileName: Hashable, Comparable, Sendable {
  enum Kind: Character, Sendable {
    /// Holds the name of the folder's user.
    case user = "u"
    /// Holds a tree's name and manifest. Its number is that of the chunks.
    case head = "h"
    /// Holds the chunk of a base with its number.
    case chunk = "b"
    /// Holds changes. Its number is a `LogFlags`.
    case log = "l"
    /// Says that a tree has been deleted.
    case ending = "e"
    /// Is empty, and says that the file with its digest has reached somebody damaged.
    case complaint = "c"
  }

  /// Stands for the user or the tree that it is about.
  let stream: String
  let kind: Kind
  let number: Int
  /// Stands for its contents.
  let digest: String
  var size: Int

  var subject: String { "\(stream)-\(kind.rawValue)\(number)" }
  var label: String { "\(subject)-\(digest)" }
  var text: String { "\(label)-\(size)" }
  var id: FileID { FileID(digest.prefix(12), radix: 16) ?? 0 }

  static func < (left: FileName, right: FileName) -> Bool { left.digest < right.digest }

  /// The parts between the hyphens, without what a service adds to the name of a conflicted copy.
  static func parts(of name: String) -> [String] {
    let stem = name.utf8.map(\.asciiLowercased).prefix {
      $0 == 0x2D || (0x30...0x39).contains($0) || (0x61...0x7A).contains($0)
    }
    return stem.split(separator: 0x2D).map { String(decoding: $0, as: UTF8.self) }
  }
}

extension FileName {
  init?(_ name: String) {
    let parts = Self.parts(of: name)
    guard parts.count >= 4, parts[0].isHex(digits: 16), parts[2].isHex(digits: 32),
      let kind = parts[1].first.flatMap(Kind.init), let number = Int(parts[1].dropFirst()),
      let size = Int(parts[3]), size <= FolderFile.largest
    else { return nil }
    self.init(stream: parts[0], kind: kind, number: number, digest: parts[2], size: size)
  }
}

/// The first 48 bits of a file's digest, by which cursors and snapshots name it.
typealias FileID = UInt64

extension String {
  func isHex(digits: Int) -> Bool {
    utf8.count == digits
      && utf8.allSatisfy { (0x30...0x39).contains($0) || (0x61...0x66).contains($0) }
  }

  /// Spells bytes in lower-case hexadecimal.
  package init(hexOf bytes: some Sequence<UInt8>) {
    self = bytes.map { String(UInt16($0) | 0x100, radix: 16).dropFirst() }.joined()
  }
}
