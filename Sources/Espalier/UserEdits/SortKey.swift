/// What siblings are sorted by. Letter case plays no part, and numbers go by their value, so `a2`
/// comes before `a10`.
public struct SortKey: Hashable, Sendable {
  let dataKey: String?

  /// The nodes' names.
  public static let name: SortKey = SortKey(dataKey: nil)

  /// The values of a member of the nodes' data. Numbers come before other text, and nodes without
  /// the member come last in either direction.
  ///
  /// - Complexity: O(1)
  public static func data(_ key: String) -> SortKey {
    SortKey(dataKey: key)
  }
}

/// A text, in a form that compares as people sort.
struct SortValue: Comparable {
  /// Infinite for a text that is no number.
  private var number: Double
  /// Without letter case, and with each run of digits after its length.
  private var bytes: [UInt8] = []

  /// The indexes of some texts in their order. Equal ones keep theirs.
  static func order(_ texts: [String?], areNames: Bool, descending: Bool) -> [Int] {
    let values = texts.map { $0.map { SortValue($0, isName: areNames) } }
    return values.indices.sorted { left, right in
      guard let first = values[left], let second = values[right] else { return values[left] != nil }
      return descending ? second < first : first < second
    }
  }

  /// In a name, 1.10 comes after 1.9.
  private init(_ text: String, isName: Bool) {
    let isDecimal = !isName && text.utf8.allSatisfy { "0123456789+-.eE".utf8.contains($0) }
    number = (isDecimal ? Double(text) : nil) ?? .infinity

    // Digits decide only between numbers that are too long to be told apart.
    guard number.magnitude >= 1e15 else { return }
    let isASCII = text.utf8.allSatisfy { $0 < 0x80 }
    bytes = Self.key(for: isASCII ? text.lowercased() : text.lowercased().uppercased().lowercased())
  }

  static func < (left: SortValue, right: SortValue) -> Bool {
    left.number == right.number
      ? left.bytes.lexicographicallyPrecedes(right.bytes) : left.number < right.number
  }

  private static func key(for text: String) -> [UInt8] {
    let digits = UInt8(ascii: "0")...UInt8(ascii: "9")
    var (key, rest): ([UInt8], Substring.UTF8View) = ([], text[...].utf8)
    while let byte = rest.first {
      let run = rest.prefix(while: digits.contains)
      rest = rest.dropFirst(max(run.count, 1))
      guard !run.isEmpty else {
        key.append(byte)
        continue
      }
      let value = run.drop { $0 == digits.lowerBound }
      key +=
        [digits.lowerBound] + [16, 8, 0].map { UInt8(truncatingIfNeeded: value.count >> $0) }
        + value
    }
    return key
  }
}
