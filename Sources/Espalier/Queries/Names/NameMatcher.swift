/// Tells whether names contain some text, whatever their letter case, accents and Unicode form.
final class NameMatcher {
  /// How well a node matches, best first.
  enum Rank: Int, CaseIterable { case id, whole, start, elsewhere }

  /// The text, folded.
  let wanted: [UInt8]
  /// Whether the text is looked for as it is, since it has nothing but accents.
  let isLiteral: Bool
  private let caseFolder: CaseFolder = CaseFolder()

  init(_ text: String) {
    let folded = caseFolder.fold(text)
    wanted = folded.isEmpty ? Array(text.utf8) : folded
    isLiteral = folded.isEmpty
  }

  func matches(_ name: Bytes) -> Bool {
    name.isASCII || isLiteral ? containsWanted(name) : caseFolder.withFolded(name, containsWanted)
  }

  func matchesValue(in data: Bytes) -> Bool {
    CompactJSON(data).containsValue(where: matches)
  }

  func rank(ofName name: String) -> Rank {
    let folded = caseFolder.fold(name)
    return folded == wanted ? .whole : folded.starts(with: wanted) ? .start : .elsewhere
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
}
