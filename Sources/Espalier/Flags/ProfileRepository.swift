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

  func findOrCreate(user name: String, tree: Int64) throws -> Profile {
    if let profile: Profile = try find(user: name, tree: tree) { return profile }
    try Limits.checkIdentifier("the user's name", bytes: name.utf8.count)
    try connection.execute("INSERT INTO user (name) VALUES (?) ON CONFLICT DO NOTHING", name)
    let user: Int64 = try connection.integer("SELECT key FROM user WHERE name = ?", name)
    try connection.execute("INSERT INTO profile (tree, user) VALUES (?, ?)", tree, user)
    return Profile(key: connection.lastInsertedKey, user: user, tree: tree)
  }

  func all(tree: Int64) throws -> [Profile] {
    try connection.all("SELECT key, user FROM profile WHERE tree = ?", tree) {
      Profile(key: $0.int64(0), user: $0.int64(1), tree: tree)
    }
  }

  func userName(of profile: Profile) throws -> String {
    try connection.first("SELECT name FROM user WHERE key = ?", profile.user) { $0.string(0) } ?? ""
  }
}
