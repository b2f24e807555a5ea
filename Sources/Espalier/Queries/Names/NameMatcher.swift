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

  /// The same matcher for another thread, since each has buffers of its own.
  func copy() -> NameMatcher { NameMatcher(text) }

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
      guard let first = wanted.first, let last = wanted.last else { return true }
      let reach = wanted.count - 1
      var start = 0
      while start < bytes.count &- reach {
        // Eight starts are ruled out at once by the two ends. The last eight overlap those before them.
        let word = min(start, bytes.count &- reach &- 8)
        if word >= 0, !bytes.mayHave(first, and: last, apartBy: reach, inEightFrom: word) {
          start = word &+ 8
          continue
        }
        for offset in start..<min(start &+ 8, bytes.count &- reach)
        where wanted.indices.allSatisfy({ bytes[offset &+ $0].asciiLowercased == wanted[$0] }) {
          return true
        }
        start &+= 8
      }
      return false
    }
  }
}

extension Bytes {
  /// Whether two bytes may stand so far apart, in either letter case, with the first at one of eight offsets.
  fileprivate func mayHave(
    _ first: UInt8, and last: UInt8, apartBy reach: Int, inEightFrom start: Int
  )
    -> Bool
  {
    let ones: UInt64 = 0x0101_0101_0101_0101
    let differences =
      ((word(at: start) ^ UInt64(first) &* ones) | (word(at: start &+ reach) ^ UInt64(last) &* ones))
      & ~(0x20 * ones)
    return (differences &- ones) & ~differences & (0x80 * ones) != 0
  }
}
