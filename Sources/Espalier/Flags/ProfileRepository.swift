import EspalierSQLite

/// One user's state in one tree.
struct Profile: Equatable {
  let key: Int64
  let user: Int64
  let tree: Int64

  func set(_ flag: Flag) -> MarkSet {
    MarkSet(profile: key, flag: flag)
  }
}

struct ProfileRepository {
  let connection: Connection

  func find(user name: String, tree: Int64) throws -> Profile? {
    try connection.first(
      """
      SELECT profile.key, user.key FROM user JOIN profile ON profile.user = user.key
      WHERE user.name = ? AND profile.tree = ?
      """, name, tree
    ) { Profile(key: $0.int64(0), user: $0.int64(1), tree: tree) }
  }

  func find(user: String, treeNamed name: String) throws -> Profile? {
    try connection.trees.find(name).flatMap { try find(user: user, tree: $0.key) }
  }

  func findOrCreate(user name: String, tree: Int64) throws -> Profile {
    if let profile = try find(user: name, tree: tree) { return profile }
    let user = try findOrCreateUser(named: name)
    try connection.execute("INSERT INTO profile (tree, user) VALUES (?, ?)", tree, user)
    return Profile(key: connection.lastInsertedKey, user: user, tree: tree)
  }

  /// The key of the user with a name, or 0 if there is none.
  func userKey(named name: String) throws -> Int64 {
    try connection.integer("SELECT key FROM user WHERE name = ?", name)
  }

  func findOrCreateUser(named name: String) throws -> Int64 {
    let key = try userKey(named: name)
    guard key == 0 else { return key }
    try Limits.checkIdentifier("the user's name", bytes: name.utf8.count)
    try connection.execute("INSERT INTO user (name) VALUES (?)", name)
    return connection.lastInsertedKey
  }

  func all(tree: Int64) throws -> [Profile] {
    try connection.all("SELECT key, user FROM profile WHERE tree = ?", tree) {
      Profile(key: $0.int64(0), user: $0.int64(1), tree: tree)
    }
  }

  func all(user: Int64) throws -> [Profile] {
    try connection.all("SELECT key, tree FROM profile WHERE user = ?", user) {
      Profile(key: $0.int64(0), user: user, tree: $0.int64(1))
    }
  }

  func settings(of profile: Profile) throws -> OutlineSettings {
    try connection.first(
      "SELECT expansion, selection, max_level FROM profile WHERE key = ?", profile.key
    ) { row in
      guard
        let expansion: ExpansionPolicy = .allCases.first(where: { $0.description == row.string(0) }
        ),
        let selection: SelectionMode = .allCases.first(where: { $0.description == row.string(1) }),
        row.isNull(2) || row.int(2) > 0
      else { throw EspalierError.damaged("a user's settings are unknown") }
      return OutlineSettings(
        expansion: expansion, selection: selection, maxLevel: row.isNull(2) ? nil : row.int(2))
    } ?? OutlineSettings()
  }

  @discardableResult
  func updateSettings(of profile: Profile, _ update: (inout OutlineSettings) -> Void) throws
    -> OutlineSettings
  {
    var settings = try settings(of: profile)
    update(&settings)
    if let level = settings.maxLevel, level < 1 {
      throw EspalierError(
        .invalidInput, "the max level cannot be \(level); the top nodes are at level 1")
    }
    try connection.execute(
      "UPDATE profile SET expansion = ?, selection = ?, max_level = ? WHERE key = ?",
      settings.expansion.description, settings.selection.description, settings.maxLevel, profile.key
    )
    return settings
  }

  func syncedFlags(of profile: Profile) throws -> SyncedFlags {
    guard try !connection.hasFirstFormat() else { return .all }
    return SyncedFlags(
      rawValue: Int(
        try connection.integer("SELECT ~unsynced FROM profile WHERE key = ?", profile.key)))
  }

  func save(_ flags: SyncedFlags, of profile: Profile) throws {
    try connection.execute(
      "UPDATE profile SET unsynced = ? WHERE key = ?", SyncedFlags.all.subtracting(flags).rawValue,
      profile.key)
  }

  func bookmark(user: String, tree: Int64) throws -> NodeID? {
    try connection.first(
      "SELECT bookmark FROM profile WHERE key = ? AND bookmark NOTNULL",
      find(user: user, tree: tree)?.key ?? 0
    ) { NodeID($0.string(0)) }
  }

  func setBookmark(_ id: NodeID?, of profile: Profile) throws {
    try connection.execute("UPDATE profile SET bookmark = ? WHERE key = ?", id, profile.key)
  }

  func userNames() throws -> [String] {
    try connection.all("SELECT name FROM user ORDER BY name") { $0.string(0) }
  }

  /// Removes a user, and returns the trees that the user had a profile in, or nil if there is no such user.
  func removeUser(named name: String) throws -> [Int64]? {
    let user = try userKey(named: name)
    guard user != 0 else { return nil }
    for profile in try all(user: user) { try connection.views.removeAll(of: profile) }
    for table in ["tally", "mark", "collected"] as [SQL] {
      try connection.execute(
        "DELETE FROM \(table) WHERE profile IN (SELECT key FROM profile WHERE user = ?)", user)
    }
    try ChangeLog.removeAll(of: user, on: connection)
    let trees = try all(user: user).map(\.tree)
    try connection.execute("DELETE FROM profile WHERE user = ?", user)
    try connection.execute("DELETE FROM user WHERE key = ?", user)
    return trees
  }

  /// Removes a profile with its marks, and returns the newest stamp among them.
  @discardableResult
  func remove(_ profile: Profile) throws -> Int64 {
    let newest = try connection.integer(
      "SELECT max(value) >> 1 FROM mark WHERE profile = ?", profile.key)
    try connection.marks.removeLogged(of: profile)
    try connection.views.removeAll(of: profile)
    for table in ["tally", "mark"] as [SQL] {
      try connection.execute("DELETE FROM \(table) WHERE profile = ?", profile.key)
    }
    try connection.execute("DELETE FROM profile WHERE key = ?", profile.key)
    return newest
  }

  func userName(of profile: Profile) throws -> String {
    try connection.first("SELECT name FROM user WHERE key = ?", profile.user) { $0.string(0) } ?? ""
  }
}

extension RepositoryProvider {
  var profiles: ProfileRepository { ProfileRepository(connection: connection) }
}
