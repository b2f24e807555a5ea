#if Hub
  import EspalierBase
  import EspalierHubCore
  import EspalierReplication

  /// One user's log, for the length of a read or an attempt. What it merges stays in its account until
  /// a query needs it in the database.
  final class PostgresLog: HubLog, HeadedLog {
    /// The most marks that are held before they are written, so that a copy needs little memory.
    private static let heldMarks: Int = 4_000

    let connection: PostgresConnection
    private(set) var account: Account
    /// Whether it has written, after taking the savepoint `attempt`.
    private(set) var hasSavepoint: Bool = false
    private let run: Int64

    init(_ account: Account, on connection: PostgresConnection, run: Int64 = 0) {
      self.account = account
      self.connection = connection
      self.run = run
    }

    var head: LogHead { account.head }

    func scan(after sequence: Int64, while body: (Int64, Change) throws -> Bool) throws {
      try save()
      try page(after: sequence) {
        try connection.run(
          """
          SELECT sequence, (SELECT tree FROM espalier.profile WHERE key = mark.profile), node, flag, reach, value
          FROM espalier.mark WHERE account = $1 AND sequence > $2 ORDER BY sequence LIMIT 1024
          """, account.key, $0)
      } while: { row in
        try body(
          row.int64(0),
          Change(
            tree: row.string(1), node: NodeID(row.string(2)),
            flag: row.int64(3) == 0 ? .open : .selected,
            reach: row.int64(4) == 0 ? .own : .below, value: MarkValue(rawValue: row.int64(5))))
      }
    }

    func skipEntry() {
      _ = account.head.advance(in: run)
    }

    func merge(_ changes: [Change]) throws -> MergeOutcome {
      try StampClock.check(
        received: changes.lazy.map(\.value.stamp).max() ?? 0, now: WallClock.millisecondsSince1970()
      )
      var accounts = [account]
      try connection.lookUp([changes], for: &accounts)
      account = accounts.removeLast()
      for change in changes { account.merge(change, in: run) }
      if account.marks.count > Self.heldMarks { try save() }
      return MergeOutcome()
    }

    func removeTree(named name: String) throws -> Int64 {
      try save()
      try takeSavepoint()
      let profile = Key(account.name, name)
      let marks = try connection.queue(
        """
        WITH gone AS (DELETE FROM espalier.mark WHERE profile = $1 RETURNING value)
        SELECT max(value) >> 1 FROM gone
        """, profile)
      guard
        try !connection.run("DELETE FROM espalier.profile WHERE key = $1 RETURNING 1", profile)
          .isEmpty
      else { return 0 }
      account.markSaved()
      account.profileCount -= 1
      skipEntry()
      return marks[0].int64(0)
    }

    func treeCount() -> Int { Int(account.profileCount) }

    func markCount() throws -> Int {
      try save()
      let rows = try connection.run(
        "SELECT count(*) FROM espalier.mark WHERE account = $1", account.key)
      return Int(rows[0].int64(0))
    }

    func trees() throws -> [TreeUsage] {
      try save()
      return try connection.run(
        """
        SELECT tree, open, selected, (
          SELECT true FROM espalier.mark
          WHERE mark.profile = profile.key AND (node <> '' OR value & 1 = 1) ORDER BY flag, slot LIMIT 1)
        FROM espalier.profile WHERE account = $1 ORDER BY number DESC
        """, account.key
      ).map { row in
        TreeUsage(
          name: row.string(0),
          clearingMarks: [1, 2].map { MarkValue(rawValue: row.int64($0)) }.count {
            $0 != .absent && !$0.isOn
          },
          hasOtherMarks: !row.isNull(3))
      }
    }

    private func save() throws {
      guard !head.isSaved else { return }
      try takeSavepoint()
      try connection.queueSave(of: [account])
      account.markSaved()
    }

    private func takeSavepoint() throws {
      if !hasSavepoint { try connection.queue("SAVEPOINT attempt") }
      hasSavepoint = true
    }
  }
#endif
