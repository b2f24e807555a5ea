import Espalier
import Testing

/// Stands in for a table view: it holds the rows that it last showed, and accepts only a batch of
/// changes that `UITableView` would, and that leads to the same ids.
struct TableDouble {
  private(set) var rows: [Row]

  init(_ outline: Outline) throws {
    rows = try outline.rows(in: 0...)
  }

  mutating func apply(_ changes: RowChanges, from outline: Outline) throws {
    let fresh = try outline.rows(in: 0...)
    try #require(changes.count == fresh.count)
    try #require(outline.count == fresh.count)
    try Self.requireValid(changes.removed, count: rows.count)
    try Self.requireValid(changes.inserted, count: fresh.count)
    try Self.requireValid(changes.updated, count: fresh.count)
    let removed = Set(changes.removed.joined())
    let inserted = Set(changes.inserted.joined())
    let updated = Set(changes.updated.joined())
    let kept = rows.filter { !removed.contains($0.index) }
    let stayed = fresh.filter { !inserted.contains($0.index) }
    try #require(kept.map(\.id) == stayed.map(\.id), "\(changes)")
    for (old, new) in zip(kept, stayed) where !updated.contains(new.index) {
      try #require(RowFacts(old) == RowFacts(new), "\(changes)")
    }
    let pairs = changes.moved.flatMap { zip($0.from, $0.to...) }
    try #require(Set(pairs.map(\.0)).count == pairs.count)
    for (old, new) in pairs {
      try #require(removed.contains(old), "\(changes)")
      try #require(inserted.contains(new), "\(changes)")
      try #require(rows[old].id == fresh[new].id, "\(changes)")
      try #require(changes.newIndex(ofRowAt: old) == new)
    }
    rows = fresh
  }

  static func requireValid(_ ranges: [Range<Int>], count: Int) throws {
    try #require(ranges.allSatisfy { !$0.isEmpty && $0.lowerBound >= 0 && $0.upperBound <= count })
    try #require(zip(ranges, ranges.dropFirst()).allSatisfy { $0.upperBound <= $1.lowerBound })
  }
}

/// All that a row shows, which is all but its index.
struct RowFacts: Equatable {
  var id: NodeID
  var name: String
  var parent: NodeID?
  var level: Int
  var isLeaf: Bool
  var isExpanded: Bool
  var check: Row.Check
  var childCount: Int
  var data: String?
  var loadState: Row.LoadState
  var sums: [String: Amount] = [:]
}

extension RowFacts {
  init(_ row: Row) {
    self.init(
      id: row.id, name: row.name, parent: row.parent, level: row.level, isLeaf: row.isLeaf,
      isExpanded: row.isExpanded, check: row.check, childCount: row.childCount, data: row.data,
      loadState: row.loadState, sums: row.sums)
  }
}
