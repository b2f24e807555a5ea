import EspalierSQLite

/// The tallies of all of a tree's users at once.
struct TreeTallies {
  /// A set, and its tally of the node that was asked about, if that has been read.
  typealias Found = (set: MarkSet, tally: Tally?)

  private static let inRange: SQL = """
    profile IN (SELECT key FROM profile WHERE tree = ?1) AND flag IN (0, 1) AND parent = ?2
      AND tier = ?3 AND position >= ?4 AND position < ?5
    """

  /// Selects the sets whose tally of a node depends on its size. The condition is that of the index.
  private static let dependingOnSize: SQL = """
    SELECT profile, flag FROM tally INDEXED BY tally_by_node WHERE parent = ? AND position = ?
      AND (below > 0 OR (flag = 0 AND own > 0 AND own % 2 = 0))
    """

  let connection: Connection
  let tree: Int64

  func all(in range: SiblingRange) throws -> [MarkSet: [(position: Int64, tally: Tally)]] {
    var tallies: [MarkSet: [(position: Int64, tally: Tally)]] = [:]
    try connection.each(
      "SELECT profile, flag, position, \(Tally.columns) FROM tally WHERE \(Self.inRange)", tree,
      range.parent, range.tier, range.start, range.end
    ) { tallies[Self.set($0), default: []].append(($0.int64(2), try Tally($0, from: 3))) }
    return tallies
  }

  func numberMore(than count: Int) throws -> Bool {
    try connection.integer(
      "SELECT 1 FROM profile CROSS JOIN tally ON tally.profile = profile.key WHERE tree = ? LIMIT 1 OFFSET ?",
      tree, count) == 1
  }

  /// The sets that have a mark on or under a node.
  func sets(marking node: NodeRecord) throws -> [Found] {
    try Flag.allCases.flatMap { try sets(of: $0, withTallyOf: node, ownAbove: -1) }
  }

  /// The sets whose counts may change with the children of a path's last node, in the order in
  /// which they are stored. A node's own selection counts only while it has no children.
  func sets(dependingOn path: [NodeRecord], whichIsOrWasChildless isChildless: Bool) throws
    -> [Found]
  {
    guard let parent = path.last, !parent.isAnchor else { return [] }
    var found = try (isChildless ? Flag.allCases : [.open]).flatMap {
      try sets(of: $0, withTallyOf: parent, ownAbove: 0)
    }
    var known = Set(found.lazy.map(\.set))
    for node in path.dropFirst() {
      try connection.each(Self.dependingOnSize, node.parent, node.position) {
        if known.insert(Self.set($0)).inserted { found.append((Self.set($0), nil)) }
      }
    }
    return found.sorted {
      ($0.set.profile, $0.set.flag.rawValue) < ($1.set.profile, $1.set.flag.rawValue)
    }
  }

  func remove(in range: SiblingRange) throws {
    try connection.execute(
      "DELETE FROM tally WHERE \(Self.inRange)", tree, range.parent, range.tier, range.start,
      range.end)
  }

  private func sets(of flag: Flag, withTallyOf node: NodeRecord, ownAbove floor: Int) throws
    -> [Found]
  {
    try connection.all(
      """
      SELECT profile, flag, \(Tally.columns) FROM profile CROSS JOIN tally ON tally.profile = profile.key
      WHERE tree = ? AND flag = ? AND parent = ? AND tier = 0 AND position = ? AND own > ?
      """, tree, flag, node.parent, node.position, floor
    ) { (Self.set($0), try Tally($0, from: 2)) }
  }

  private static func set(_ row: Statement) -> MarkSet {
    MarkSet(profile: row.int64(0), flag: row.flag(1))
  }
}
