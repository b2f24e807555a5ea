#if Hub
  import EspalierBase
  import EspalierHubCore
  import EspalierReplication

  /// A tree's base, log and members, for the length of a read or an attempt.
  final class PostgresTree: HubTree, HeadedLog {
    let connection: PostgresConnection
    private(set) var head: LogHead
    let key: Int64
    let name: String
    let origin: String
    private let baseBytes: Int
    private var logBytes: Int64
    private let owner: PostgresOwner

    /// Reads a row of `PostgresOwner.find`.
    init(_ row: Rows.Row, of owner: PostgresOwner) {
      self.owner = owner
      connection = owner.connection
      head = LogHead(row)
      key = row.int64(4)
      name = row.string(5)
      origin = row.string(6)
      baseBytes = Int(row.int64(7))
      logBytes = row.int64(8)
    }

    var bytes: Int { baseBytes + Int(logBytes) }

    func manifest() throws -> BaseManifest {
      BaseManifest(
        hashes: try connection.run(
          "SELECT hash FROM espalier.chunk WHERE tree = $1 ORDER BY number", key
        )
        .map { $0.string(0) }, bytes: baseBytes)
    }

    func chunk(_ number: Int) throws -> String? {
      try connection.run(
        "SELECT text FROM espalier.chunk WHERE tree = $1 AND number = $2", key, Int64(number)
      ).first?.optionalString(0)
    }

    func missingChunk() throws -> Int? {
      try connection.run(
        "SELECT number FROM espalier.chunk WHERE tree = $1 AND text ISNULL ORDER BY number LIMIT 1",
        key
      ).first.map { Int($0.int64(0)) }
    }

    func add(chunk text: String, number: Int) throws {
      let slot = try connection.run(
        "SELECT hash, text NOTNULL FROM espalier.chunk WHERE tree = $1 AND number = $2", key,
        Int64(number)
      ).first
      try BaseManifest.check(chunk: text, hash: slot?.string(0) ?? "")
      guard slot?.int64(1) == 0 else { return }
      try connection.queue(
        "UPDATE espalier.chunk SET text = $3 WHERE tree = $1 AND number = $2", key, Int64(number),
        text)
      let arrived = try connection.run(
        "UPDATE espalier.tree SET arrived_bytes = arrived_bytes + $2 WHERE key = $1 RETURNING arrived_bytes",
        key, Int64(text.utf8.count))
      try BaseManifest.check(arrived: arrived.first?.int64(0) ?? 0, stated: baseBytes)
    }

    func roles() throws -> [TreeMember] {
      try connection.run(
        "SELECT name, role FROM espalier.member WHERE tree = $1 ORDER BY name", key
      )
      .map { TreeMember(user: $0.string(0), role: TreeRole(rawValue: $0.string(1))) }
    }

    func role(of user: String) throws -> TreeRole? {
      try connection.run(
        "SELECT role FROM espalier.member WHERE tree = $1 AND account = $2", key, Key(user)
      )
      .first.map { TreeRole(rawValue: $0.string(0)) }
    }

    func set(_ role: TreeRole?, of user: String) throws {
      owner.noteChange(of: name)
      try connection.queue(
        "DELETE FROM espalier.member WHERE tree = $1 AND account = $2", key, Key(user))
      guard let role else { return }
      try connection.queue(
        "INSERT INTO espalier.member (tree, account, name, role) VALUES ($1, $2, $3, $4)", key,
        Key(user), user, role.rawValue)
    }

    /// Visits the entries after `sequence`. One may have a megabyte, so a page is also cut off by its size.
    func scan(after sequence: Int64, while body: (Int64, TreeChange) throws -> Bool) throws {
      try page(after: sequence) {
        try connection.run(
          """
          SELECT sequence, node, field, value, order_key, stamp, stamps FROM (
            SELECT *, sum(bytes) OVER (ORDER BY sequence) - bytes AS before FROM (
              SELECT * FROM espalier.tree_change WHERE tree = $1 AND sequence > $2
              ORDER BY sequence LIMIT 1024) AS page) AS sized
          WHERE before <= $3 ORDER BY sequence
          """, key, $0, Int64(SyncFormat.batchBytes))
      } while: { row in
        try body(
          row.int64(0),
          TreeChange(
            node: NodeID(row.string(1)), field: TreeChange.Field(stored: row.string(2)),
            value: row.optionalString(3), order: OrderKey(row.integers(4)), stamp: row.int64(5),
            stamps: row.integers(6)))
      }
    }

    func merge(_ changes: [TreeChange]) throws {
      let slots = changes.map { Key($0.node.text, $0.slot) }
      var rivals = try rivals(of: changes, in: slots)
      var winners: [Key: (sequence: Int64, change: TreeChange)] = [:]
      for (slot, change) in zip(slots, changes)
      where rivals[slot].map({ change.beats($0.change) }) ?? true {
        logBytes += Int64(change.bytes) - (rivals[slot]?.bytes ?? 0)
        rivals[slot] = (change, Int64(change.bytes))
        winners[slot] = (head.advance(in: owner.run), change)
      }
      guard !winners.isEmpty else { return }
      let taken = winners.values.map(\.change)
      try connection.queue(
        """
        INSERT INTO espalier.tree_change (tree, slot, sequence, stamp, bytes, node, field, value, order_key, stamps)
        SELECT $1, * FROM unnest($2, $3, $4, $5, $6, $7, $8, $9, $10)
        ON CONFLICT (tree, slot) DO UPDATE SET (sequence, stamp, bytes, value, order_key, stamps) = (
          excluded.sequence, excluded.stamp, excluded.bytes, excluded.value, excluded.order_key, excluded.stamps)
        """, key, Array(winners.keys), winners.values.map(\.sequence), taken.map(\.stamp),
        taken.map { Int64($0.bytes) }, taken.map(\.node.text), taken.map(\.field.name),
        taken.map(\.value),
        taken.map { Integers(list: $0.order.parts) }, taken.map { Integers(list: $0.stamps) })
      try LogHead.queueEndedRuns(of: [head], on: connection)
      try connection.queue(
        "UPDATE espalier.tree SET log_bytes = $2, run = $3, last_sequence = $4 WHERE key = $1", key,
        logBytes, head.end.run, head.end.sequence)
      head.markSaved()
      owner.noteChange(of: name)
    }

    /// The stored entries that some changes compete with. A value matters only at a tie, and only as
    /// far as it takes to compare it, so the rest is left behind.
    private func rivals(of changes: [TreeChange], in slots: [Key]) throws -> [Key: (
      change: TreeChange, bytes: Int64
    )] {
      var longest: [Key: Int64] = [:]
      for (slot, change) in zip(slots, changes) {
        longest[slot] = max(longest[slot] ?? 0, Int64(change.value?.utf8.count ?? 0))
      }
      let rows = try connection.run(
        """
        SELECT old.* FROM unnest($2, $3) AS wanted (slot, length), LATERAL (
          SELECT slot, substring(value FOR wanted.length::integer + 4), order_key, stamp, bytes
          FROM espalier.tree_change WHERE tree = $1 AND slot = wanted.slot LIMIT 1) AS old
        """, key, Array(longest.keys), Array(longest.values))
      var rivals: [Key: (change: TreeChange, bytes: Int64)] = [:]
      for row in rows {
        let change = TreeChange(
          node: .anchor, field: .name, value: row.optionalString(1),
          order: OrderKey(row.integers(2)),
          stamp: row.int64(3))
        rivals[row.key(0)] = (change, row.int64(4))
      }
      return rivals
    }
  }
#endif
