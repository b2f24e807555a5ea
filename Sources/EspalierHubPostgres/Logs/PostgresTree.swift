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
    let instance: String
    var rolesRevision: Int64
    var size: LogSize
    var arrivedCount: Int
    var newestStamp: Int64
    private let owner: PostgresOwner

    /// Reads a row of `PostgresOwner.find`.
    init(_ row: Rows.Row, of owner: PostgresOwner) {
      self.owner = owner
      connection = owner.connection
      head = LogHead(row)
      key = row.int64(4)
      name = row.string(5)
      origin = row.string(6)
      size = LogSize(text: Int(row.int64(7)), total: Int(row.int64(8)))
      arrivedCount = Int(row.int64(9))
      newestStamp = row.int64(10)
      instance = row.string(11)
      rolesRevision = row.int64(12)
    }

    func manifest() throws -> BaseManifest {
      let rows = try connection.run(
        "SELECT end_rank FROM espalier.chunk WHERE tree = $1 ORDER BY number", key)
      return BaseManifest(origin: origin, ends: rows.map { Int($0.int64(0)) })
    }

    func pieces(holding ranks: ClosedRange<Int>) throws -> [BasePiece] {
      try connection.run(
        """
        SELECT first_rank, body FROM espalier.base_piece WHERE tree = $1 AND first_rank <= $3
          AND first_rank >= (SELECT max(first_rank) FROM espalier.base_piece WHERE tree = $1 AND first_rank <= $2)
        ORDER BY first_rank
        """, key, Int64(ranks.lowerBound), Int64(ranks.upperBound)
      ).map { BasePiece(firstRank: Int($0.int64(0)), bytes: $0.blob(1)) }
    }

    func write(_ pieces: [BasePiece]) throws {
      guard !pieces.isEmpty else { return }
      try connection.queue(
        """
        INSERT INTO espalier.base_piece (tree, first_rank, body) SELECT $1, * FROM unnest($2, $3)
        ON CONFLICT (tree, first_rank) DO UPDATE SET body = excluded.body
        """, key, pieces.map { Int64($0.firstRank) }, pieces.map { Blob(bytes: $0.bytes) })
    }

    /// Visits the rows after `sequence`. One may have a megabyte, so a page is also cut off by its size.
    func scan(after sequence: Int64, while body: (Int64, TreeChange) throws -> Bool) throws {
      try page(after: sequence) {
        try connection.run(
          """
          SELECT sequence, node, body FROM (
            SELECT *, sum(octet_length(body)) OVER (ORDER BY sequence) - octet_length(body) AS before FROM (
              SELECT * FROM espalier.tree_entry WHERE tree = $1 AND sequence > $2
              ORDER BY sequence LIMIT 2048) AS page) AS sized
          WHERE before <= $3 ORDER BY sequence
          """, key, $0, Int64(SyncFormat.batchBytes))
      } while: { row in
        let found = try LogRow(row)
        return try body(found.sequence, TreeChange(node: found.node, body: found.body))
      }
    }

    func rows(of keys: [NodeKey]) throws -> [LogRow] {
      try connection.run(
        """
        SELECT found.* FROM unnest($2) AS wanted (node), LATERAL (
          SELECT sequence, node, body FROM espalier.tree_entry WHERE tree = $1 AND node = wanted.node OFFSET 0
        ) AS found
        """, key, keys.map { Blob(bytes: $0.bytes) }
      ).map(LogRow.init)
    }

    func nextSequence() -> Int64 {
      head.advance(in: owner.run)
    }

    func write(changed: [LogRow], added: [LogRow]) throws {
      if !changed.isEmpty {
        try connection.queue(
          "DELETE FROM espalier.tree_entry WHERE tree = $1 AND sequence = ANY ($2)", key,
          changed.map(\.sequence))
      }
      guard case let rows = changed.filter({ !$0.body.isEmpty }) + added, !rows.isEmpty else {
        return
      }
      try connection.queue(
        "INSERT INTO espalier.tree_entry (tree, sequence, node, body) SELECT $1, * FROM unnest($2, $3, $4)",
        key,
        rows.map(\.sequence), rows.map { Blob(bytes: $0.node.bytes) },
        rows.map { Blob(bytes: $0.body) })
    }

    func renumber() throws {
      try head.startOver(in: owner.run, on: connection)
      try connection.queue("UPDATE espalier.tree SET salt = $2 WHERE key = $1", key, head.salt)
    }

    /// Does nothing, since only PostgreSQL's own vacuum reaches the rows that have been replaced.
    func didForget() {}

    func save() throws {
      try LogHead.queueEndedRuns(of: [head], on: connection)
      try connection.queue(
        """
        UPDATE espalier.tree SET text_bytes = $2, log_bytes = $3, base_nodes = $4, newest_stamp = $5, run = $6,
          last_sequence = $7, revision = greatest(revision + 1, $8)
        WHERE key = $1
        """, key, Int64(size.text), Int64(size.total), Int64(arrivedCount), newestStamp,
        head.end.run,
        head.end.sequence, WallClock.microsecondsSince1970())
      head.markSaved()
    }
  }

  extension LogRow {
    fileprivate init(_ row: Rows.Row) throws {
      try self.init(
        sequence: row.int64(0), node: row.blob(1).withUnsafeBufferPointer(NodeKey.init(bytes:)),
        body: row.blob(2))
    }
  }
#endif
