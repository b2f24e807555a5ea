import EspalierSQLite

/// The roles that an owner has set from this store in one tree.
///
/// A hub that goes back in time gives members their old roles again. So whenever its revision of the roles is not
/// the confirmed one, it is sent these as limits, before anything else.
struct RoleLimits {
  private static let scope: SQL = "user = ?1 AND tree = ?2 AND instance = ?3"

  private let connection: Connection
  private let user: String
  private let tree: String
  private let instance: String

  init(of tree: String, instance: String, user: String, on connection: Connection) {
    self.connection = connection
    self.user = user
    self.tree = TreeAddress(tree: tree, user: user).name(for: user)
    self.instance = instance
  }

  /// Whether a user has any limits in this store.
  static func exist(of user: String, on connection: Connection) throws -> Bool {
    try connection.integer("SELECT EXISTS (SELECT 1 FROM role_limit WHERE user = ?)", user) == 1
  }

  func all() throws -> [RoleLimit] {
    try connection.all(
      "SELECT member, role, revision FROM role_limit WHERE \(Self.scope)", user, tree, instance
    ) {
      RoleLimit(
        user: $0.string(0), role: $0.optionalString(1).map(TreeRole.init), revision: $0.int64(2))
    }
  }

  /// The revision of the hub's roles that is known to keep the limits, or nil if there are none.
  func confirmedRevision() throws -> Int64? {
    try connection.first(
      "SELECT confirmed FROM role_limit WHERE \(Self.scope) LIMIT 1", user, tree, instance
    ) { $0.int64(0) }
  }

  func add(_ limit: RoleLimit) throws {
    try connection.execute(
      """
      INSERT OR REPLACE INTO role_limit (user, tree, instance, member, role, revision, confirmed)
      VALUES (?, ?, ?, ?, ?, ?, 0)
      """, user, tree, instance, limit.user, limit.role?.rawValue, limit.revision)
  }

  func confirm(at revision: Int64) throws {
    try connection.execute(
      "UPDATE role_limit SET confirmed = ?4 WHERE \(Self.scope)", user, tree, instance, revision)
  }
}
