#if Hub
  import EspalierBase
  import EspalierHubCore
  import EspalierReplication

  /// The reads that go across owners.
  extension PostgresHubStorage {
    package func digests(of users: [String]) throws -> [ListingDigest] {
      try using { try $0.digests(of: users) }
    }

    package func listing(of user: String, since revision: Int64) throws -> (
      entries: [ListedTree], digest: ListingDigest
    ) {
      try inSnapshot { connection in
        let trees = try connection.queue(
          """
          SELECT (SELECT name FROM espalier.account WHERE key = owner), name, revision, instance, run, last_sequence,
            role, roles_revision, (SELECT body FROM espalier.tree_entry WHERE tree = listed.key AND node = $3 LIMIT 1)
          FROM (
            SELECT *, 'owner'::bytea AS role FROM espalier.tree WHERE owner = $1
            UNION ALL
            SELECT tree.*, role FROM espalier.member JOIN espalier.tree ON key = member.tree WHERE account = $1
          ) AS listed WHERE is_whole AND revision > $2
          """, Key(user), revision, Blob(bytes: NodeKey.top.bytes))
        let endings = try connection.queue(
          "SELECT account, id, revision, cause, stamp FROM espalier.ending WHERE account = $1 AND revision > $2",
          PlainText(hashOfName(user)), revision)
        let digest = try connection.digests(of: [user])[0]
        return (
          try trees.map { try ListedTree($0, of: user) } + endings.map { Ending($0).listed }, digest
        )
      }
    }

    package func endings() throws -> [Ending] {
      try using {
        try $0.run("SELECT account, id, revision, cause, stamp FROM espalier.ending").map(
          Ending.init)
      }
    }

    package func users(withMarksIn tree: String) throws -> [String] {
      try using {
        try $0.run(
          "SELECT name FROM espalier.profile JOIN espalier.account ON account.key = account WHERE tree = $1",
          tree
        ).map { $0.string(0) }
      }
    }

    package func address(ofInvitation hash: String) throws -> TreeAddress? {
      try using {
        try $0.run(
          """
          SELECT account.name, tree.name FROM espalier.invitation JOIN espalier.tree ON tree.key = invitation.tree
          JOIN espalier.account ON account.key = owner WHERE hash = $1
          """, PlainText(hash)
        ).first.map { TreeAddress(owner: $0.string(0), name: $0.string(1)) }
      }
    }
  }

  extension PostgresConnection {
    fileprivate func digests(of users: [String]) throws -> [ListingDigest] {
      try run(
        """
        SELECT found.* FROM unnest($1, $2) WITH ORDINALITY AS wanted (key, hash, position), LATERAL (
          SELECT count(*), sum(revision & $3)::bigint FROM (
            SELECT revision FROM espalier.tree WHERE owner = wanted.key AND is_whole
            UNION ALL
            SELECT (SELECT revision FROM espalier.tree WHERE key = member.tree) FROM espalier.member
            WHERE account = wanted.key
            UNION ALL
            SELECT revision FROM espalier.ending WHERE account = wanted.hash) AS listed) AS found
        ORDER BY position
        """, users.map { Key($0) }, users.map { PlainText(hashOfName($0)) }, ListingDigest.mask
      ).map { ListingDigest(count: $0.int64(0), sum: $0.int64(1)) }
    }
  }

  extension ListedTree {
    fileprivate init(_ row: Rows.Row, of user: String) throws {
      let address = TreeAddress(owner: row.string(0), name: row.string(1))
      self.init(tree: address.name(for: user), revision: row.int64(2))
      instance = row.string(3)
      cursor = Cursor(run: row.int64(4), sequence: row.int64(5)).description
      role = TreeRole(rawValue: row.string(6))
      rolesRevision = row.int64(7)
      title = try NodeLog.title(in: [LogRow(node: .top, body: row.blob(8))])
    }
  }

  extension Ending {
    fileprivate init(_ row: Rows.Row) {
      self.init(
        account: row.string(0), id: row.string(1), revision: row.int64(2), cause: row.string(3),
        stamp: row.int64(4))
    }
  }
#endif
