import Espalier
import EspalierHubCore
import EspalierSQLite

extension TreeLogRepository: OwnedTrees {
  package func tree(named name: String) throws -> (any HubTree)? { try find(name) }

  package func trees() throws -> [any HubTree] { try all() }

  package func uploads() throws -> [any HubTree] { try partial() }

  package func beginUpload(named name: String, base: BaseManifest, instance: String) throws
    -> any HubTree
  {
    try create(name, base: base, instance: instance)
  }

  package func complete(_ upload: any HubTree) throws {
    try complete(key: upload.key, name: upload.name)
  }

  package func remove(_ tree: any HubTree) throws {
    try remove(key: tree.key)
  }

  package func knows(user: String) throws -> Bool {
    try connection.integer(
      """
      SELECT EXISTS (SELECT 1 FROM token WHERE user = ?1) OR EXISTS (SELECT 1 FROM tree_log WHERE owner = ?1)
        OR EXISTS (SELECT 1 FROM tree_member WHERE user = ?1)
        OR EXISTS (SELECT 1 FROM user CROSS JOIN profile ON profile.user = user.key WHERE name = ?1)
      """, user) == 1
  }

  package func hasEnding(_ id: String, of user: String) throws -> Bool {
    try connection.integer(
      "SELECT count(*) FROM ending WHERE account = ? AND id = ?", hashOfName(user), id) == 1
  }

  package func removeEnding(_ id: String, of user: String) throws {
    try connection.execute("DELETE FROM ending WHERE account = ? AND id = ?", hashOfName(user), id)
  }
}

extension StoredTreeLog: HubTree {
  package func roles() throws -> [TreeMember] {
    try members().compactMap { user, role in role.map { TreeMember(user: user, role: $0) } }
  }

  package func grant(of user: String) throws -> Grant? {
    try connection.first(
      "SELECT role, revision FROM tree_member WHERE log = ? AND user = ? AND role NOTNULL", key,
      user, decode: Grant.init)
  }

  package func set(_ grant: Grant?, of user: String) throws {
    guard let grant else { return try remove(member: user) }
    try connection.execute(
      "INSERT OR REPLACE INTO tree_member (log, user, role, revision) VALUES (?, ?, ?, ?)", key,
      user,
      grant.role.rawValue, grant.revision)
  }

  package func invitations() throws -> [Invitation] {
    try connection.all(
      "SELECT role, revision, hash, expires, inviter, guest FROM invitation WHERE log = ?", key
    ) {
      Invitation(
        hash: $0.string(2), grant: Grant($0), expires: $0.int64(3), inviter: $0.string(4),
        guest: $0.optionalString(5))
    }
  }

  package func save(_ invitation: Invitation) throws {
    try connection.execute(
      """
      INSERT OR REPLACE INTO invitation (log, hash, role, revision, expires, inviter, guest)
      VALUES (?, ?, ?, ?, ?, ?, ?)
      """, key, invitation.hash, invitation.grant.role.rawValue, invitation.grant.revision,
      invitation.expires,
      invitation.inviter, invitation.guest)
  }

  package func removeInvitation(hash: String) throws {
    try connection.execute("DELETE FROM invitation WHERE hash = ?", hash)
  }
}

extension Grant {
  fileprivate init(_ row: Statement) {
    self.init(TreeRole(rawValue: row.string(0)), revision: row.int64(1))
  }
}
