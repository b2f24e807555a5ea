/// How an outline's rows changed.
///
/// Taking the removed rows out of the old list and putting the inserted ones in gives the new
/// list, id for id. That is a valid `UITableView` batch of deletes and inserts, to be followed by
/// a reconfigure of the updated rows. In each list the ranges ascend, are not empty and don't touch.
public struct RowChanges: Hashable, Sendable {
  /// Some rows that have gone from one place and come to another, in the same order.
  public struct Move: Hashable, Sendable {
    /// The rows, in the old numbering.
    public let from: Range<Int>
    /// The first of them, in the new numbering.
    public let to: Int

    /// A move with these parts, for a test.
    public init(from: Range<Int>, to: Int) {
      self.from = from
      self.to = to
    }
  }

  /// The rows that are gone, in the old numbering.
  public let removed: [Range<Int>]
  /// The rows that are new, in the new numbering.
  public let inserted: [Range<Int>]
  /// Rows that stayed and may look different, in the new numbering.
  public let updated: [Range<Int>]
  /// Those of the ``removed`` rows that are among the ``inserted`` ones, since their node or an ancestor has moved.
  /// They may look different. A table that doesn't animate moves needs only those two lists.
  public let moved: [Move]
  /// The new number of rows.
  public let count: Int

  /// Whether nothing changed.
  public var isEmpty: Bool { removed.isEmpty && inserted.isEmpty && updated.isEmpty }

  /// Changes with these parts. The ranges may come in any order, and overlap.
  ///
  /// - Complexity: O(*n* log *n*) for *n* ranges.
  public init(
    removed: [Range<Int>] = [], inserted: [Range<Int>] = [], updated: [Range<Int>] = [],
    moved: [Move] = [], count: Int
  ) {
    self.removed = Self.merge(removed)
    self.inserted = Self.merge(inserted)
    self.updated = Self.subtract(self.inserted, from: Self.merge(updated))
    self.moved = moved.sorted { $0.from.lowerBound < $1.from.lowerBound }
    self.count = count
  }

  /// The new index of a row that has stayed or moved, or nil if it is gone. A list keeps its scroll position
  /// by following its first visible row in this way.
  ///
  /// - Complexity: O(ranges)
  public func newIndex(ofRowAt index: Int) -> Int? {
    guard !removed.contains(where: { $0.contains(index) }) else {
      return moved.first { $0.from.contains(index) }.map { $0.to + index - $0.from.lowerBound }
    }
    let kept = removed.reduce(index) { $1.lowerBound < index ? $0 - $1.count : $0 }
    return inserted.reduce(kept) { $1.lowerBound <= $0 ? $0 + $1.count : $0 }
  }

  package init(replacing oldCount: Int, with count: Int) {
    self.init(removed: [0..<oldCount], inserted: [0..<count], count: count)
  }

  /// Sorts ranges, and joins those that touch.
  static func merge(_ ranges: [Range<Int>]) -> [Range<Int>] {
    var merged: [Range<Int>] = []
    for range in ranges.sorted(by: { $0.lowerBound < $1.lowerBound }) where !range.isEmpty {
      if let last = merged.last, range.lowerBound <= last.upperBound {
        merged[merged.count - 1] = last.lowerBound..<max(last.upperBound, range.upperBound)
      } else {
        merged.append(range)
      }
    }
    return merged
  }

  /// The parts of some merged ranges that lie outside other merged ones.
  static func subtract(_ holes: [Range<Int>], from ranges: [Range<Int>]) -> [Range<Int>] {
    var rest: [Range<Int>] = []
    var holes = holes[...]
    for range in ranges {
      holes = holes.drop { $0.upperBound <= range.lowerBound }
      var start = range.lowerBound
      for hole in holes.prefix(while: { $0.lowerBound < range.upperBound }) {
        if start < hole.lowerBound { rest.append(start..<hole.lowerBound) }
        start = hole.upperBound
      }
      if start < range.upperBound { rest.append(start..<range.upperBound) }
    }
    return rest
  }
}

extension Range<Int> {
  /// A range of some length. A count below 0, which only a damaged store gives, makes it empty, and never traps.
  init(start: Int, count: Int) {
    self = start..<start + Swift.max(count, 0)
  }
}

extension RangeExpression<Int> {
  /// The part within `0..<count`. `relative(to:)` would trap on `10...` in a shorter list, or on `...Int.max`.
  func clamped(toCount count: Int) -> Range<Int> {
    guard contains(.max) else { return relative(to: Int.min..<Int.max).clamped(to: 0..<count) }
    return (0..<count).partitionIndex(where: contains)..<count
  }
}
