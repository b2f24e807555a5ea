import EspalierSQLite

/// How the marks on and under a node change its count. The default stands for no marks.
struct Tally: Equatable {
  static let columns: SQL = "tally.own, tally.below, tally.inside, tally.nested, tally.delta"

  var marks: MarkPair = MarkPair()
  /// A bound on the marks further down, none of which is newer.
  var inside: MarkValue = .absent
  /// The sum of the children's deltas.
  var nested: Int = 0
  /// The node's count, less the count that it would have with only the mark that it inherits.
  var delta: Int = 0

  var newest: MarkValue { max(marks.own, marks.below, inside) }
}

extension Tally {
  init(_ row: Statement, from column: Int32) throws {
    self.init(
      marks: MarkPair(own: row.mark(column), below: row.mark(column + 1)),
      inside: row.mark(column + 2), nested: try row.count(column + 3),
      delta: try row.count(column + 4))
  }
}
