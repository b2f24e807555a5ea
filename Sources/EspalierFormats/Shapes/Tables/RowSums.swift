import Espalier

/// Holds a row's numbers against the sums of the rows before it, to tell whether it is their total.
struct RowSums {
  /// One of the row's numbers, and one way to add up the others of its column.
  private struct Comparison {
    let number: Double
    var sum: Double = 0
    var partCount: Int = 0

    mutating func add(_ part: Double) {
      sum += part
      partCount += 1
    }
  }

  /// How many of the row's columns are looked at.
  private static let columnLimit: Int = 8
  /// The most rows that are added up. A longer table is a database's, and has no totals.
  private static let rowLimit: Int = 20_000

  private var comparisons: [Comparison] = []

  /// Adds up the leaf's siblings, and the leaves under those, with either decimal mark.
  init(before leaf: TreeSource.Leaf, in source: TreeSource) {
    guard leaf.rank <= Self.rowLimit else { return }
    for (key, _) in CompactJSON(leaf.record.data).members.prefix(Self.columnLimit) {
      for mark in DecimalMark.allCases {
        guard let number = Self.number(of: key, in: leaf.record.data, mark: mark) else { continue }
        var siblings = Comparison(number: number)
        var leaves = siblings
        source.forEachNode(before: leaf) { data, isSibling, isLeaf in
          guard let part = Self.number(of: key, in: data, mark: mark) else { return }
          if isSibling { siblings.add(part) }
          if isLeaf { leaves.add(part) }
        }
        comparisons += [siblings, leaves].filter { $0.partCount > 1 }
      }
    }
  }

  /// Whether a number is such a sum. Small or round ones are so by chance, as 300 is after 100 and 200.
  var areExact: Bool {
    comparisons.contains { found in
      let size = abs(found.number)
      let isRound = size < 100 || size.truncatingRemainder(dividingBy: 10) == 0
      return abs(found.sum - found.number) < 1e-6 && size >= 20 && (found.partCount > 2 || !isRound)
    }
  }

  /// Whether every sum is more than the row's number, by more than any rounding.
  var areTooLarge: Bool {
    !comparisons.isEmpty && comparisons.allSatisfy { $0.number > 0 && $0.sum > $0.number * 1.05 }
  }

  /// A key's number, unless that is 0.
  private static func number(of key: ExactText, in data: Bytes, mark: DecimalMark) -> Double? {
    let amount = key.text.withBytes { key in
      CompactJSON(data).withMember(of: key) { DecimalText($0, mark: mark).flatMap { Amount($0) } }
    }
    return amount.flatMap { $0 }.flatMap { $0 == 0 ? nil : $0.approximation }
  }
}
