import EspalierSQLite

/// Whom a hub's store lets in: its tokens, and the roles in the trees that it keeps.
struct Grants {
  private struct Membership: Hashable {
    let owner: ExactText
    let tree: ExactText
    let user: ExactText
  }

  private let tokenHashes: Set<String>
  private let roles: [Membership: String]

  init(on connection: Connection) throws {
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
      return (Membership(owner: owner, tree: tree, user: ExactText(row.string(2))), row.string(3))
    }
    roles = Dictionary(members) { first, _ in first }
  }

  /// Deletes the tokens that later grants lack, or with nil all of them, and returns their number.
  func removeTokens(missingFrom later: Grants?, on connection: Connection) throws -> Int {
    let revoked = tokenHashes.subtracting(later?.tokenHashes ?? [])
    for hash in revoked { try connection.execute("DELETE FROM token WHERE hash = ?", hash) }
    return revoked.count
  }

  /// Takes away or lowers each role that later grants lack or have lowered, and returns their number.
  func reduceRoles(to later: Grants, on connection: Connection) throws -> Int {
    let member: SQL = "user = ? AND log IN (SELECT key FROM tree_log WHERE owner = ? AND name = ?)"
    let reader = TreeRole.reader.rawValue
    let reduced = roles.filter { membership, role in
      later.roles[membership].map { $0 == reader && role != reader } ?? true
    }
    for membership in reduced.keys {
      let change: SQL =
        later.roles[membership] == nil
        ? "DELETE FROM tree_member" : "UPDATE tree_member SET role = 'reader'"
      try connection.execute(
        "\(change) WHERE \(member)", membership.user, membership.owner, membership.tree)
    }
    return reduced.count
  }
}
