import EspalierSQLite

/// The tallies of all of a tree's users at once.
struct TreeTallies {
  private static let inRange: SQL = """
    profile IN (SELECT key FROM profile WHERE tree = ?1) AND flag IN (0, 1) AND parent = ?2
      AND tier = ?3 AND position >= ?4 AND position < ?5
    """

  let connection: Connection
  let tree: Int64

  func all(in range: SiblingRange) throws -> [MarkSet: [(position: Int64, tally: Tally)]] {
    var tallies: [MarkSet: [(position: Int64, tally: Tally)]] = [:]
    try connection.each(
      "SELECT profile, flag, position, \(Tally.columns) FROM tally WHERE \(Self.inRange)",
      tree, range.parent, range.tier, range.start, range.end
    ) {
      tallies[MarkSet(profile: $0.int64(0), flag: $0.flag(1)), default: []].append(
        ($0.int64(2), try Tally($0, from: 3)))
    }
    return tallies
  }

  /// The sets that have a mark on or under a node.
  func sets(marking node: NodeRecord) throws -> Set<MarkSet> {
    Set(
      try all(
        in: SiblingRange(
          parent: node.parent, tier: 0, start: node.position, end: node.position &+ 1)
      ).keys)
  }

  func remove(in range: SiblingRange) throws {
    try connection.execute(
      "DELETE FROM tally WHERE \(Self.inRange)", tree, range.parent, range.tier, range.start,
      range.end)
  }
}
