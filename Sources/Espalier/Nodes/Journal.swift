import EspalierSQLite

/// The short local record of changes other than marks, which open outlines catch up from.
struct Journal {
  enum Kind: Int, Bindable {
    /// Anything in the tree may have changed.
    case everything
    /// The node was added, moved or removed, with its subtree.
    case reshaped
    /// The node has a new name or new data.
    case edited
    /// The node has new children after its old ones, and may no longer be lazy.
    case extended
  }

  struct Entry {
    let kind: Kind
    let subject: Int64
    /// What it means for the nodes, if that is known.
    let change: NodeChange.Kind?

    /// Whether it may stand for changes under its subject that have no entries.
    var isSummary: Bool { kind == .reshaped && (change ?? .replaced) == .replaced }
  }

  /// How many entries each tree keeps. An outline that is further behind replaces all its rows.
  static let length: Int = 1_000

  let connection: Connection

  /// What stands for a view's own journal in place of a tree's key. That holds only the changes of its shape.
  static func key(ofView view: Int64) -> Int64 { -view }

  func revision(tree: Int64) throws -> Int64 {
    try connection.integer("SELECT max(revision) FROM journal WHERE tree = ?", tree)
  }

  /// Adds an entry, with what it means for the nodes as `change`. The subject must still be there.
  func record(
    _ kind: Kind, subject: Int64? = nil, as change: NodeChange.Kind? = nil,
    children: PackedIDs? = nil, tree: Int64
  ) throws {
    let revision = try revision(tree: tree) &+ 1
    try connection.execute(
      """
      INSERT INTO journal (tree, revision, kind, subject, change, node, children)
      VALUES (?, ?, ?, ?4, ?5, (SELECT id FROM node WHERE key = ?4), ?6)
      """, tree, revision, kind, subject, change.flatMap(NodeChange.Kind.stored.firstIndex),
      children?.text)
    try connection.execute(
      "DELETE FROM journal WHERE tree = ? AND revision <= ? - ?", tree, revision, Self.length)
  }

  /// Takes the ids out of the entries up to a revision. A feed that has yet to read those is told that anything may
  /// have changed, and an outline needs only their keys.
  func forgetIDs(tree: Int64, through revision: Int64 = .max) throws {
    try connection.execute(
      """
      UPDATE journal SET change = NULL, node = NULL, children = NULL
      WHERE tree = ? AND revision <= ? AND (node <> '' OR children NOTNULL)
      """, tree, revision)
  }

  /// The revision of the last entry that names a removed node which passes a test.
  func lastRemoval(tree: Int64, where passes: (NodeID) -> Bool) throws -> Int64? {
    try connection.all(
      "SELECT revision, node FROM journal WHERE tree = ? AND change = ? ORDER BY revision", tree,
      NodeChange.Kind.stored.firstIndex(of: .removed)
    ) { (revision: $0.int64(0), id: NodeID($0.string(1))) }.last { passes($0.id) }?.revision
  }

  /// The tree's entries after `revision`, or nil if some have been dropped.
  func entries(after revision: Int64, tree: Int64) throws -> [Entry]? {
    guard try reaches(revision, tree: tree) else { return nil }
    let change: SQL = try connection.hasFirstFormat() ? "NULL" : "change"
    return try connection.all(
      "SELECT kind, subject, \(change) FROM journal WHERE revision > ? AND tree = ?", revision, tree
    ) {
      Entry(
        kind: Kind(rawValue: $0.int(0)) ?? .everything, subject: $0.int64(1), change: $0.change(2))
    }
  }

  func nodeChanges(after start: Int64, tree: Int64) throws -> NodeChanges {
    let end = try revision(tree: tree)
    // A revision that lies ahead is from before a restore.
    guard
      try start == end || start < end && reaches(start, tree: tree) && !connection.hasFirstFormat()
    else {
      return NodeChanges(changes: [NodeChange(.replaced, id: nil)], revision: end)
    }
    guard start < end else { return NodeChanges(changes: [], revision: end) }
    let changes = try connection.all(
      """
      SELECT change, nullif(node, ''), children FROM journal
      WHERE tree = ? AND revision > ? AND (change NOTNULL OR node ISNULL AND subject NOTNULL)
      """, tree, start
    ) { row in
      // An entry from before the upgrade has only a key.
      let kind = row.change(0) ?? .replaced
      let ids: [NodeID?] =
        row.isNull(2) ? [row.optionalString(1).map { NodeID($0) }] : PackedIDs.unpack(row.bytes(2))
      return ids.map { NodeChange(kind, id: $0) }
    }
    return NodeChanges(changes: changes.flatMap { $0 }, revision: end)
  }

  /// The nodes that are known to have come in a listing, and not to have been placed by anyone since.
  func loadedIDs(tree: Int64) throws -> Set<NodeID> {
    var ids: Set<NodeID> = []
    try connection.each(
      "SELECT kind, node, children FROM journal WHERE tree = ? ORDER BY revision", tree
    ) { row in
      if row.int(0) == Kind.reshaped.rawValue { ids.remove(NodeID(row.string(1))) }
      ids.formUnion(PackedIDs.unpack(row.bytes(2)))
    }
    return ids
  }

  private func reaches(_ revision: Int64, tree: Int64) throws -> Bool {
    try connection.integer("SELECT min(revision) FROM journal WHERE tree = ?", tree) &- 1
      <= revision
  }
}

extension Statement {
  fileprivate func change(_ column: Int32) -> NodeChange.Kind? {
    let kinds = NodeChange.Kind.stored
    return !isNull(column) && kinds.indices.contains(int(column)) ? kinds[int(column)] : nil
  }
}

extension RepositoryProvider {
  var journal: Journal { Journal(connection: connection) }
}
