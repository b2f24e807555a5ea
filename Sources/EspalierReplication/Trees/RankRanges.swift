import EspalierBase

/// The ranks that some ranges blank, each rank once, with the greatest turn that it gets.
package struct RankRanges {
  private var ordinary: [ClosedRange<Int>] = []
  private var final: [ClosedRange<Int>] = []

  package init() {}

  /// Adds a range, as far as it lies within a base of so many nodes.
  package mutating func add(_ range: Entry, at key: NodeKey, nodeCount: Int) {
    let last = min(Int(range.detail), nodeCount)
    guard key.number <= last else { return }
    if range.isFinal {
      final.append(Int(key.number)...last)
    } else {
      ordinary.append(Int(key.number)...last)
    }
  }

  /// The stretches, of which those with one turn don't overlap. So no batch costs more than two passes.
  package var stretches: [(ranks: ClosedRange<Int>, turn: Int32)] {
    ordinary.united().map { ($0, 1) } + final.united().map { ($0, Entry.finalTurn) }
  }
}

extension [ClosedRange<Int>] {
  /// Adds a number, to the last range if it follows that.
  package mutating func extend(to number: Int) {
    if let last, last.upperBound + 1 == number {
      self[count - 1] = last.lowerBound...number
    } else {
      append(number...number)
    }
  }

  /// The fewest ranges that cover the same numbers, in their order.
  package func united() -> [ClosedRange<Int>] {
    var united: [ClosedRange<Int>] = []
    for range in sorted(by: { $0.lowerBound < $1.lowerBound }) {
      guard let last = united.last, range.lowerBound <= last.upperBound + 1 else {
        united.append(range)
        continue
      }
      united[united.count - 1] = last.lowerBound...Swift.max(last.upperBound, range.upperBound)
    }
    return united
  }

  /// Whether one of these, which are united, covers a range.
  package func covers(_ range: ClosedRange<Int>) -> Bool {
    let index = partitionIndex { $0.upperBound >= range.upperBound }
    return index < count && self[index].lowerBound <= range.lowerBound
  }
}
