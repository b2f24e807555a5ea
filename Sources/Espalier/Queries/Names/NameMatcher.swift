/// Tells whether names contain some text, whatever their letter case, accents and Unicode form.
final class NameMatcher {
  /// How well a node matches, best first.
  enum Rank: Int, CaseIterable { case id, whole, alias, start, elsewhere }

  /// The text, folded.
  let wanted: [UInt8]
  /// Whether the text is looked for as it is, since it has nothing but accents.
  let isLiteral: Bool
  private let text: String
  private let caseFolder: CaseFolder = CaseFolder()

  init(_ text: String) {
    let folded = caseFolder.fold(text)
    wanted = folded.isEmpty ? Array(text.utf8) : folded
    isLiteral = folded.isEmpty
    self.text = text
  }

  /// A test of names for another thread, since each matcher has buffers of its own.
  func makeTest() -> (Bytes) -> Bool {
    let own = NameMatcher(text)
    // Most names are ruled out here, without a look at the matcher.
    guard let first = wanted.first, let last = wanted.last else { return { _ in true } }
    let reach = wanted.count - 1
    return { name in name.mayHave(first, and: last, apartBy: reach) && own.matches(name) }
  }

  /// Whether a node's name matches, or one of its aliases.
  func matches(name: Bytes, data: Bytes) -> Bool {
    matches(name) || Aliases.contains(in: data, where: matches)
  }

  func matches(node: NodeText) -> Bool {
    node.name.withBytes { name in (node.data ?? "").withBytes { matches(name: name, data: $0) } }
  }

  func matches(_ name: Bytes) -> Bool {
    name.isASCII || isLiteral ? containsWanted(name) : caseFolder.withFolded(name, containsWanted)
  }

  func matchesValue(in data: Bytes) -> Bool {
    CompactJSON(data).containsValue(where: matches)
  }

  func rank(ofName name: String, data: String?) -> Rank {
    let folded = caseFolder.fold(name)
    guard folded != wanted else { return .whole }
    let isAlias = (data ?? "").withBytes { data in
      Aliases.contains(in: data) { caseFolder.withFolded($0) { $0.elementsEqual(wanted) } }
    }
    return isAlias ? .alias : folded.starts(with: wanted) ? .start : .elsewhere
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

extension Bytes {
  /// Whether two bytes may stand so far apart once it is folded. It looks at eight places at once, and can't rule
  /// out a text that is short, or not ASCII.
  @inline(__always)
  fileprivate func mayHave(_ first: UInt8, and last: UInt8, apartBy reach: Int) -> Bool {
    let ones: UInt64 = 0x0101_0101_0101_0101
    let end = count &- reach &- 8
    guard end >= 0, isASCII else { return true }
    func zeros(at start: Int) -> UInt64 {
      let differences =
        ((word(at: start) ^ UInt64(first) &* ones)
          | (word(at: start &+ reach) ^ UInt64(last) &* ones))
        & ~(0x20 * ones)
      return (differences &- ones) & ~differences
    }
    var found = zeros(at: end)
    for start in stride(from: 0, to: end, by: 8) { found |= zeros(at: start) }
    return found & (0x80 * ones) != 0
  }
}
