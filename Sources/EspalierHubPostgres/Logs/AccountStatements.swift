#if Hub
  import EspalierBase
  import EspalierReplication

  /// The statements that lock, read and write any number of accounts at once.
  extension PostgresConnection {
    /// Queues the locking of accounts, in one order for all hubs, and makes those that are new.
    func queueLock(of accounts: [Account]) throws -> Rows {
      let sorted = accounts.sorted { $0.key < $1.key }
      let keys = sorted.map(\.key)
      try queue(
        "INSERT INTO espalier.account (key, name) SELECT * FROM unnest($1, $2) ON CONFLICT DO NOTHING",
        keys, sorted.map(\.name))
      return try queue(
        """
        SELECT key, salt, run, last_sequence, profiles FROM espalier.account WHERE key = ANY ($1)
        ORDER BY key FOR NO KEY UPDATE
        """, keys)
    }

    /// Queues a query that has a row for each token, with its user and its end, or nulls if it is no good.
    func queueHolders(ofTokenHashes hashes: [String]) throws -> Rows {
      try queue(
        """
        SELECT found.* FROM unnest($1) WITH ORDINALITY AS wanted (hash, position)
        LEFT JOIN LATERAL (
          SELECT account, expires FROM espalier.token
          WHERE hash = wanted.hash AND (expires ISNULL OR expires > $2) LIMIT 1) AS found ON true
        ORDER BY position
        """, hashes.map(PlainText.init), WallClock.millisecondsSince1970())
    }

    /// Drops an account with its marks, roles and invitations, and returns whether it had any.
    func remove(_ account: Account) throws -> Bool {
      try queue("DELETE FROM espalier.account WHERE key = $1", account.key)
      try queue("DELETE FROM espalier.run WHERE log = $1", account.key)
      try queue("DELETE FROM espalier.profile WHERE account = $1", account.key)
      try queue("DELETE FROM espalier.mark WHERE account = $1", account.key)
      try queue("DELETE FROM espalier.invitation WHERE $1 IN (inviter, guest)", account.name)
      let roles = try run("DELETE FROM espalier.member WHERE account = $1 RETURNING 1", account.key)
      return account.profileCount > 0 || !roles.isEmpty
    }

    /// Flushes, and tells each account of the marks that its changes compete with.
    func lookUp(_ changes: [[Change]], for accounts: inout [Account]) throws {
      var wanted: [(account: Int, place: Account.Place, profile: Key, slot: Key)] = []
      for (index, account) in accounts.enumerated() {
        var profiles: [ExactText: Key] = [:]
        for place in changes[index].lazy.map(Account.Place.init) where account.marks[place] == nil {
          let profile = profiles[place.tree] ?? Key(account.name, place.tree.text)
          profiles[place.tree] = profile
          wanted.append(
            (index, place, profile, Key(place.node.text, place.reach == .own ? "" : "below")))
        }
      }
      guard !wanted.isEmpty else { return try flush() }
      // Subqueries keep to the indexes, whatever the planner believes of the tables' sizes.
      let rows = try run(
        """
        SELECT profile.*, (
          SELECT value FROM espalier.mark
          WHERE (profile, flag, slot) = (wanted.profile, wanted.flag, wanted.slot))
        FROM unnest($1, $2, $3) WITH ORDINALITY AS wanted (profile, flag, slot, position)
        LEFT JOIN LATERAL (
          SELECT number, open, selected FROM espalier.profile WHERE key = wanted.profile LIMIT 1
        ) AS profile ON true
        ORDER BY position
        """, wanted.map(\.profile), wanted.map { Int64($0.place.flag.rawValue) }, wanted.map(\.slot)
      )
      for ((index, place, profile, slot), row) in zip(wanted, rows) {
        accounts[index].marks[place] = Account.Mark(
          profile: profile, slot: slot, value: MarkValue(rawValue: row.int64(3)))
        guard !row.isNull(0), accounts[index].profiles[place.tree] == nil else { continue }
        accounts[index].profiles[place.tree] = Account.Profile(
          key: profile, number: row.int64(0), tree: place.tree.text,
          wholes: [1, 2].map { MarkValue(rawValue: row.int64($0)) }, isSaved: true)
      }
    }

    /// Queues the writing of all that the accounts have merged.
    func queueSave(of all: [Account]) throws {
      let accounts = all.filter { !$0.head.isSaved }
      guard !accounts.isEmpty else { return }
      try LogHead.queueEndedRuns(of: accounts.map(\.head), on: self)
      try queue(
        """
        UPDATE espalier.account SET run = new.run, last_sequence = new.sequence, profiles = new.profiles
        FROM unnest($1, $2, $3, $4) AS new (key, run, sequence, profiles) 
        WHERE account.key = new.key AND account.key = ANY ($1)
        """, accounts.map(\.key), accounts.map(\.head.end.run), accounts.map(\.head.end.sequence),
        accounts.map(\.profileCount))
      try queueMarks(of: accounts)
      try queueProfiles(of: accounts)
    }

    private func queueMarks(of accounts: [Account]) throws {
      let rows = accounts.flatMap { account in
        account.marks.filter { $1.sequence != nil }.map {
          (account: account.key, place: $0, mark: $1)
        }
      }
      try queue(
        """
        INSERT INTO espalier.mark (profile, slot, account, sequence, value, flag, reach, node)
        SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8)
        ON CONFLICT (profile, flag, slot) DO UPDATE SET sequence = excluded.sequence, value = excluded.value
        """, rows.map { $0.mark.profile }, rows.map { $0.mark.slot }, rows.map { $0.account },
        rows.map { $0.mark.sequence }, rows.map { $0.mark.value.rawValue },
        rows.map { Int64($0.place.flag.rawValue) }, rows.map { Int64($0.place.reach.rawValue) },
        rows.map { $0.place.node.text })
    }

    private func queueProfiles(of accounts: [Account]) throws {
      let rows = accounts.flatMap { account in
        account.profiles.values.filter { !$0.isSaved }.map { (account: account.key, profile: $0) }
      }
      guard !rows.isEmpty else { return }
      let profiles = rows.map { $0.profile }
      try queue(
        """
        INSERT INTO espalier.profile (key, account, number, tree, open, selected)
        SELECT * FROM unnest($1, $2, $3, $4, $5, $6)
        ON CONFLICT (key) DO UPDATE SET open = excluded.open, selected = excluded.selected
        """, profiles.map(\.key), rows.map { $0.account }, profiles.map(\.number),
        profiles.map(\.tree),
        profiles.map(\.wholes[0].rawValue), profiles.map(\.wholes[1].rawValue))
      for profile in profiles {
        for flag in profile.flagsToCollect {
          try queue(
            "DELETE FROM espalier.mark WHERE profile = $1 AND flag = $2 AND value >> 1 < $3",
            profile.key, Int64(flag.rawValue), profile.wholes[flag.rawValue].stamp)
        }
      }
    }
  }
#endif
