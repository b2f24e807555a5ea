/// A name or a value, in a form that compares as people sort.
struct SortValue {
  private var number: DecimalText?
  /// The folded text, with the digits of each number after their count.
  private var letters: [UInt8] = []
  /// The number of zeros in front of those numbers.
  private var padding: Int = 0
  private var exact: [UInt8] = []

  init(_ number: DecimalText) {
    self.number = number
  }

  /// Takes a text in which a point is no decimal mark, so that 1.10 comes after 1.9.
  init(_ text: Bytes, caseFolder: CaseFolder) {
    exact = Array(text)
    caseFolder.withFolded(text) { folded in
      var rest = folded[...]
      while let byte = rest.first {
        let digits = rest.prefix(while: \.isDigit)
        rest = rest.dropFirst(max(digits.count, 1))
        guard !digits.isEmpty else {
          letters.append(byte)
          continue
        }
        let value = digits.drop { $0 == UInt8(ascii: "0") }
        padding += digits.count - value.count
        letters.append(UInt8(ascii: "0"))
        letters += [16, 8, 0].map { UInt8(truncatingIfNeeded: value.count >> $0) }
        letters += value
      }
    }
  }

  /// The indexes of some values in their order, with the missing last. Equal ones keep theirs.
  static func order(_ values: [SortValue?], descending: Bool) -> [Int] {
    values.indices.sorted { left, right in
      guard let first = values[left], let second = values[right] else { return values[left] != nil }
      // In either direction, a2 comes before a02.
      if first.padding != second.padding, first.letters == second.letters {
        return first.padding < second.padding
      }
      return descending ? second.precedes(first) : first.precedes(second)
    }
  }

  private func precedes(_ other: SortValue) -> Bool {
    if let number { return other.number.map { number < $0 } ?? true }
    guard other.number == nil else { return false }
    return letters == other.letters
      ? exact.lexicographicallyPrecedes(other.exact)
      : letters.lexicographicallyPrecedes(other.letters)
  }
}
