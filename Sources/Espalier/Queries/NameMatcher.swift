/// Tells whether names contain some text, in any letter case and any script.
final class NameMatcher {
  private var wanted: [UInt8] = []
  private var wantedCharacters: [Character] = []
  private var wantsMarks: Bool = false
  private var name: [UInt8] = []
  private var folds: [Unicode.Scalar: (bytes: [UInt8], isMark: Bool)] = [:]

  init(_ text: String) {
    wantsMarks = text.withBytes { fold($0) }
    wanted = name
    wantedCharacters = Array(String(decoding: name, as: UTF8.self))
  }

  func matches(_ bytes: Bytes) -> Bool {
    guard bytes.reduce(0, |) >= 0x80 else { return containsWanted(bytes) }
    let hasMarks = fold(bytes)
    if name.withUnsafeBufferPointer(containsWanted) { return true }
    // An accent may be part of its letter, or follow it. Characters compare equal either way.
    guard hasMarks || wantsMarks else { return false }
    let characters = Array(String(decoding: name, as: UTF8.self))
    return characters.indices.contains { characters[$0...].starts(with: wantedCharacters) }
  }

  private func containsWanted(_ bytes: Bytes) -> Bool {
    wanted.withUnsafeBufferPointer { wanted in
      guard let first = wanted.first else { return true }
      var start = 0
      while start <= bytes.count &- wanted.count {
        if bytes[start].asciiLowercased == first,
          wanted.indices.allSatisfy({ bytes[start &+ $0].asciiLowercased == wanted[$0] })
        {
          return true
        }
        start &+= 1
      }
      return false
    }
  }

  /// Leaves the text in `name` without its letter case, and returns whether it has combining marks.
  private func fold(_ bytes: Bytes) -> Bool {
    name.removeAll(keepingCapacity: true)
    var hasMarks = false
    for scalar in bytes.text.unicodeScalars {
      guard !scalar.isASCII else {
        name.append(UInt8(ascii: scalar).asciiLowercased)
        continue
      }
      // The dot that Turkish İ leaves behind is dropped.
      guard scalar != "\u{307}" || name.last != UInt8(ascii: "i") else { continue }
      let fold = folds[scalar] ?? learn(scalar)
      name += fold.bytes
      hasMarks = hasMarks || fold.isMark
    }
    return hasMarks
  }

  /// Going through upper case joins ß with ss, and the two lower-case sigmas.
  private func learn(_ scalar: Unicode.Scalar) -> (bytes: [UInt8], isMark: Bool) {
    let folded = scalar == "İ" ? "i" : String(scalar).lowercased().uppercased().lowercased()
    let isMark = folded.unicodeScalars.contains {
      $0.properties.isGraphemeExtend || (0x1160...0x11FF).contains($0.value)
    }
    folds[scalar] = (Array(folded.utf8), isMark)
    return (Array(folded.utf8), isMark)
  }
}
