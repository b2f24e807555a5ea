import EspalierSQLite

/// Whom a hub's store lets in: its tokens and invitations, and the roles in the trees that it keeps.
struct Grants {
  private struct Membership: Hashable {
    let owner: ExactText
    let tree: ExactText
    let user: ExactText
  }

  private let tokenHashes: Set<String>
  private let roles: [Membership: TreeRole]
  private var openInvitations: Set<String> = []
  private(set) var revocations: [(hash: String, isUser: Bool, time: Int64)] = []

  init(on connection: Connection) throws {
    if try connection.hasThirdFormat() {
      openInvitations = Set(
        try connection.all("SELECT hash FROM invitation WHERE guest ISNULL") { $0.string(0) })
      revocations = try connection.all("SELECT hash, is_user, time FROM revocation") {
        ($0.string(0), $0.bool(1), $0.int64(2))
      }
    }
    tokenHashes = Set(try connection.all("SELECT hash FROM token") { $0.string(0) })
    guard try !connection.hasFirstFormat() else {
      roles = [:]
      return
    }
    let members = try connection.all(
      """
      SELECT owner, name, user, role FROM tree_log JOIN tree_member ON log = key
      WHERE owner <> '' AND is_whole
      """
    ) { row in
      let owner = ExactText(row.string(0))
      let tree = ExactText(row.string(1))
      let membership = Membership(owner: owner, tree: tree, user: ExactText(row.string(2)))
      return (membership, TreeRole(rawValue: row.string(3)))
    }
    roles = Dictionary(members) { first, _ in first }
  }

  /// Deletes the tokens and invitations that later grants lack, or with nil all of them, and takes over their
  /// revocations. Returns the number of those tokens.
  func removeTokens(missingFrom later: Grants?, on connection: Connection) throws -> Int {
    let revoked = tokenHashes.subtracting(later?.tokenHashes ?? [])
    for hash in revoked { try connection.execute("DELETE FROM token WHERE hash = ?", hash) }
    for hash in openInvitations.subtracting(later?.openInvitations ?? []) {
      try connection.execute("DELETE FROM invitation WHERE hash = ?", hash)
    }
    for (hash, isUser, time) in later?.revocations ?? [] {
      try connection.addRevocation(hash: hash, isUser: isUser, time: time)
    }
    return revoked.count
  }

  /// Takes away or lowers each role that later grants lack or have lowered, and returns their number.
  func reduceRoles(to later: Grants, on connection: Connection) throws -> Int {
    let member: SQL =
      "user = ?1 AND log IN (SELECT key FROM tree_log WHERE owner = ?2 AND name = ?3)"
    let reduced = roles.filter { membership, role in role.exceeds(later.roles[membership]) }
    for membership in reduced.keys {
      let role = later.roles[membership]
      let change: SQL =
        role == nil
        ? "DELETE FROM tree_member WHERE ?4 ISNULL AND" : "UPDATE tree_member SET role = ?4 WHERE"
      try connection.execute(
        "\(change) \(member)", membership.user, membership.owner, membership.tree, role?.rawValue)
    }
    return reduced.count
  }
}

extension Connection {
  package func addRevocation(hash: String, isUser: Bool, time: Int64) throws {
    try execute(
      "INSERT OR REPLACE INTO revocation (hash, is_user, time) VALUES (?, ?, ?)", hash, isUser, time
    )
  }

  /// Removes those of a user's tokens whose hash starts so, and returns their number. Signed ones are revoked.
  @discardableResult
  package func removeTokens(of user: String, hashPrefix: String = "") throws -> Int {
    let tokens = try all(
      "DELETE FROM token WHERE user = ?1 AND substr(hash, 1, length(?2)) = ?2 RETURNING hash, expires, is_signed",
      user, hashPrefix
    ) { (hash: $0.string(0), expires: $0.int64(1), isSigned: $0.bool(2)) }
    for token in tokens where token.isSigned {
      try addRevocation(hash: token.hash, isUser: false, time: token.expires)
    }
    return tokens.count
  }
}
