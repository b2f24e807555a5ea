#if Hub
  import EspalierBase
  import EspalierHubCore
  import EspalierReplication

  /// A tree's roles and invitations.
  extension PostgresTree {
    func reviseRoles() throws -> Int64 {
      rolesRevision = try connection.run(
        """
        UPDATE espalier.tree SET revision = greatest(revision + 1, $2), roles_revision = greatest(revision + 1, $2)
        WHERE key = $1 RETURNING revision
        """, key, WallClock.microsecondsSince1970())[0].int64(0)
      return rolesRevision
    }

    func roles() throws -> [TreeMember] {
      try connection.run(
        "SELECT name, role FROM espalier.member WHERE tree = $1 ORDER BY name", key
      )
      .map { TreeMember(user: $0.string(0), role: TreeRole(rawValue: $0.string(1))) }
    }

    func grant(of user: String) throws -> Grant? {
      try connection.run(
        "SELECT role, revision FROM espalier.member WHERE tree = $1 AND account = $2", key,
        Key(user)
      ).first.map(Grant.init)
    }

    func set(_ grant: Grant?, of user: String) throws {
      try connection.queue(
        "DELETE FROM espalier.member WHERE tree = $1 AND account = $2", key, Key(user))
      guard let grant else { return }
      try connection.queue(
        "INSERT INTO espalier.member (tree, account, name, role, revision) VALUES ($1, $2, $3, $4, $5)",
        key, Key(user), user, grant.role.rawValue, grant.revision)
    }

    func invitations() throws -> [Invitation] {
      try connection.run(
        "SELECT role, revision, hash, expires, inviter, guest FROM espalier.invitation WHERE tree = $1",
        key
      ).map {
        Invitation(
          hash: $0.string(2), grant: Grant($0), expires: $0.int64(3), inviter: $0.string(4),
          guest: $0.optionalString(5))
      }
    }

    func save(_ invitation: Invitation) throws {
      try connection.queue(
        """
        INSERT INTO espalier.invitation (tree, hash, role, revision, expires, inviter, guest)
        VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (hash) DO UPDATE SET guest = excluded.guest
        """, key, PlainText(invitation.hash), invitation.grant.role.rawValue,
        invitation.grant.revision, invitation.expires, invitation.inviter, invitation.guest)
    }

    func removeInvitation(hash: String) throws {
      try connection.queue("DELETE FROM espalier.invitation WHERE hash = $1", PlainText(hash))
    }
  }

  extension Grant {
    fileprivate init(_ row: Rows.Row) {
      self.init(TreeRole(rawValue: row.string(0)), revision: row.int64(1))
    }
  }
#endif
