import EspalierSQLite

/// One user's view of one tree, apart from its definition.
struct ViewRecord: Equatable {
  let space: KeySpace
  let profile: Profile
  let name: String
  /// A random number that tells this definition from the view's others.
  let edition: Int64

  /// What stands for its journal in place of a tree's key.
  var journalKey: Int64 { Journal.key(ofView: space.view) }
}

/// Finds and removes views. A store of an earlier format has none.
struct ViewRepository {
  private static let selection: SQL = """
    SELECT tree_view.key, profile, user, tree_view.tree, name, edition FROM tree_view
    CROSS JOIN profile ON profile.key = tree_view.profile WHERE tree_view.tree = ?
    """

  let connection: Connection

  private var exist: Bool { connection.hasTable("tree_view") }

  func find(_ name: String, of profile: Profile) throws -> ViewRecord? {
    guard exist else { return nil }
    return try connection.first(
      "\(Self.selection) AND profile = ? AND name = ?", profile.tree, profile.key, name,
      decode: Self.record)
  }

  /// A user's views of a tree, by name.
  func all(of profile: Profile) throws -> [ViewRecord] {
    guard exist else { return [] }
    return try connection.all(
      "\(Self.selection) AND profile = ? ORDER BY name", profile.tree, profile.key,
      decode: Self.record)
  }

  /// Every user's views of a tree.
  func all(tree: Int64) throws -> [ViewRecord] {
    exist ? try connection.all(Self.selection, tree, decode: Self.record) : []
  }

  /// Those of some marks whose nodes are in a space, by their keys there.
  func marks(_ marks: some Sequence<(key: Int64, value: MarkPair)>, in space: KeySpace) throws
    -> [(key: Int64, value: MarkPair)]
  {
    try marks.compactMap { mark in
      try connection.nodes.key(for: mark.key, in: space).map { ($0, mark.value) }
    }
  }

  /// Removes a view's rows, with their blocks and tallies.
  func clear(_ view: ViewRecord) throws {
    let keys = view.space.keys
    let underItsRows: SQL = "parent >= ?1 AND parent < ?2"
    let tallies: SQL = "DELETE FROM tally WHERE profile = ?3 AND flag IN (0, 1)"
    for rows in ["view_node", "block"] as [SQL] {
      try connection.execute(
        "DELETE FROM \(rows) WHERE \(underItsRows)", keys.lowerBound, keys.upperBound)
    }
    try connection.execute(
      "\(tallies) AND \(underItsRows)", keys.lowerBound, keys.upperBound, view.profile.key)
    // That leaves the rows that have no parent in it.
    try connection.execute(
      "DELETE FROM view_node WHERE key >= ? AND key < ?", keys.lowerBound, keys.upperBound)
    try connection.execute(
      "\(tallies) AND parent = ?1 AND position = ?2", 0, view.space.view, view.profile.key)
  }

  func remove(_ view: ViewRecord) throws {
    try clear(view)
    try connection.execute("DELETE FROM journal WHERE tree = ?", view.journalKey)
    try connection.execute("DELETE FROM view_rule WHERE view = ?", view.space.view)
    try connection.execute("DELETE FROM tree_view WHERE key = ?", view.space.view)
  }

  func removeAll(of profile: Profile) throws {
    for view in try all(of: profile) { try remove(view) }
  }

  private static func record(_ row: Statement) throws -> ViewRecord {
    guard (1...KeySpace.lastView).contains(row.int64(0)) else {
      throw EspalierError.damaged("a view's key is impossible")
    }
    return ViewRecord(
      space: KeySpace(view: row.int64(0)),
      profile: Profile(key: row.int64(1), user: row.int64(2), tree: row.int64(3)),
      name: row.string(4), edition: row.int64(5))
  }
}

extension RepositoryProvider {
  var views: ViewRepository { ViewRepository(connection: connection) }
}
