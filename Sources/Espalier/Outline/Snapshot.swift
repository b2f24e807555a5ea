import EspalierSQLite

/// Which outline: names, not keys, since the tree, the user and the root may come and go.
struct OutlineScope {
  let tree: String
  let user: String
  let root: NodeID?
}

/// An outline's rows at one moment, held still on a connection of its own.
final class Snapshot {
  /// Everything that tells one moment from another, for one outline.
  struct Version: Equatable {
    var tree: TreeRecord?
    var profile: Profile?
    /// The key of the root node, or of the anchor. Nil if there is none, and so no rows.
    var root: Int64?
    /// The end of the user's change log.
    var sequence: Int64 = 0
    /// The end of the journal.
    var revision: Int64 = 0
  }

  let connection: Connection
  let scope: OutlineScope
  var version: Version = Version()
  private let database: Database
  private var pin: Pin?
  private var places: SiblingPlaces = SiblingPlaces()

  /// The newest snapshot. With `writing`, it also holds the write lock, in an open transaction.
  init(scope: OutlineScope, database: Database, writing: Bool = false) throws {
    self.scope = scope
    self.database = database
    connection = try database.borrow()
    if writing { try connection.execute("BEGIN IMMEDIATE") }
    try moveToNewest()
  }

  deinit {
    pin = nil
    database.giveBack(connection)
  }

  func reader(_ flag: Flag) -> FlagReader {
    FlagReader(
      connection: connection, set: MarkSet(profile: version.profile?.key ?? 0, flag: flag),
      places: places)
  }

  /// The newest snapshot of the same outline.
  func successor(writing: Bool = false) throws -> Snapshot {
    let next: Snapshot = try Snapshot(scope: scope, database: database, writing: writing)
    if next.version.revision == version.revision { next.places = places }
    return next
  }

  /// Nil if there are no rows to locate.
  func locator() throws -> RowLocator? {
    try version.root.map { try RowLocator(open: reader(.open), root: $0) }
  }

  func key(of id: NodeID) throws -> Int64? {
    try version.tree.flatMap {
      try NodeRepository(connection: connection).key(of: id, tree: $0.key)
    }
  }

  /// Lets go of the write-ahead log, folds it into the database, and pins the newest snapshot.
  func checkpoint() throws {
    pin = nil
    try connection.checkpoint()
    try moveToNewest()
  }

  /// Makes sure that the tree and the user exist. The write lock must be held.
  func createProfile() throws {
    guard version.profile == nil else { return }
    let tree: TreeRecord = try TreeRepository(connection: connection).findOrCreate(scope.tree)
    _ = try ProfileRepository(connection: connection).findOrCreate(user: scope.user, tree: tree.key)
    try reloadVersion()
  }

  private func reloadVersion() throws {
    var version: Version = Version()
    version.tree = try TreeRepository(connection: connection).find(scope.tree)
    version.revision = try Journal(connection: connection).revision()
    if let tree: TreeRecord = version.tree {
      version.profile = try ProfileRepository(connection: connection).find(
        user: scope.user, tree: tree.key)
      version.root =
        try scope.root.map {
          try NodeRepository(connection: connection).key(of: $0, tree: tree.key)
        }
        ?? tree.anchor
    }
    version.sequence =
      try version.profile.map { try ChangeLog.end(of: $0.user, on: connection) } ?? 0
    if version.revision != self.version.revision { places = SiblingPlaces() }
    self.version = version
  }

  private func moveToNewest() throws {
    pin = try Pin(connection)
    try reloadVersion()
  }
}
