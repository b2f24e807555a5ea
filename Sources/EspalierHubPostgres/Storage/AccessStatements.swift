#if Hub
  import EspalierBase
  import EspalierHubCore

  /// The statements that write tokens, revocations and endings.
  extension PostgresConnection {
    func add(_ token: TokenRecord) throws {
      try queue(
        "DELETE FROM espalier.token WHERE account = $1 AND is_signed AND expires <= $2", token.user,
        token.created)
      try run(
        """
        INSERT INTO espalier.token (hash, account, label, created, expires, is_signed)
        VALUES ($1, $2, $3, $4, $5, $6 = 1) ON CONFLICT DO NOTHING
        """, PlainText(token.hash), token.user, token.label, token.created, token.expires,
        Int64(token.isSigned ? 1 : 0))
    }

    func removeTokens(of user: String, hashPrefix: String) throws -> Int {
      let tokens = try run(
        "DELETE FROM espalier.token WHERE account = $1 AND starts_with(hash, $2) RETURNING hash, expires, is_signed",
        user, PlainText(hashPrefix))
      try queue(
        """
        DELETE FROM espalier.revocation WHERE hash IN (
          SELECT hash FROM espalier.revocation WHERE NOT is_user AND time <= $1 FOR UPDATE SKIP LOCKED)
        """, WallClock.millisecondsSince1970())
      for token in tokens where token.int64(2) == 1 {
        try add(Revocation(hash: token.string(0), isUser: false, time: token.int64(1)))
      }
      return tokens.count
    }

    func add(_ revocation: Revocation) throws {
      try queue(
        """
        INSERT INTO espalier.revocation (hash, is_user, time) VALUES ($1, $2 = 1, $3)
        ON CONFLICT (hash) DO UPDATE SET time = excluded.time
        """, PlainText(revocation.hash), Int64(revocation.isUser ? 1 : 0), revocation.time)
    }

    func revocation(hash: String) throws -> Revocation? {
      try run(
        "SELECT hash, is_user, time FROM espalier.revocation WHERE hash = $1", PlainText(hash)
      )
      .first.map(Revocation.init)
    }

    func add(_ ending: Ending) throws {
      let account = PlainText(ending.account)
      try queue(
        """
        INSERT INTO espalier.ending (account, id, revision, cause, stamp) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (account, id) DO UPDATE SET revision = $3, cause = $4, stamp = $5
        """, account, PlainText(ending.id), ending.revision, PlainText(ending.cause.rawValue),
        ending.stamp)
      try queue(
        """
        DELETE FROM espalier.ending WHERE account = $1 AND id IN (
          SELECT id FROM espalier.ending WHERE account = $1 ORDER BY revision DESC OFFSET $2)
        """, account, Int64(Ending.limit))
    }
  }

  extension Revocation {
    init(_ row: Rows.Row) {
      self.init(hash: row.string(0), isUser: row.int64(1) == 1, time: row.int64(2))
    }
  }
#endif
