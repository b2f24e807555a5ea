/// How much a device has of a log in a folder.
package struct FolderCursor: CustomStringConvertible {
  /// The files of the log that it has merged.
  var files: Set<FileID> = []
  /// For each chunk of a tree's base, the low bits of the id of the version that it has seen erased.
  var chunks: [FileID] = []

  package var description: String {
    Cursor.start.description + Self.text(files.sorted(), digits: 12)
      + (chunks.isEmpty ? "" : "." + Self.text(chunks, digits: 6))
  }

  /// Whether one cursor names every file that another does. One that is no folder's names none, and lies within none.
  package static func covers(_ outer: String, _ inner: String?) -> Bool {
    guard let outer = FolderCursor(outer), let inner = inner.flatMap({ FolderCursor($0) }) else {
      return false
    }
    return inner.files.isSubset(of: outer.files)
  }

  private static func text(_ ids: [FileID], digits: Int) -> String {
    ids.map { String($0 | 1 << 48, radix: 16).suffix(digits) }.joined()
  }

  private static func ids(in text: ArraySlice<UInt8>, digits: Int) -> [FileID]? {
    let ids = stride(from: text.startIndex, to: text.endIndex, by: digits).compactMap {
      FileID(String(decoding: text[$0...].prefix(digits), as: UTF8.self), radix: 16)
    }
    return ids.count * digits == text.count ? ids : nil
  }
}

extension FolderCursor {
  /// Reads a cursor, unless it is another kind of peer's.
  init?(_ text: String) {
    let start = Cursor.start.description
    let parts = Array(text.utf8.dropFirst(start.utf8.count)).split(
      separator: 0x2E, maxSplits: 1, omittingEmptySubsequences: false)
    guard text.hasPrefix(start), let files = Self.ids(in: parts[0], digits: 12),
      let chunks = Self.ids(in: parts.dropFirst().first ?? [], digits: 6)
    else { return nil }
    self.init(files: Set(files), chunks: chunks)
  }
}
