#if Hub
  import EspalierReplication

  /// The end of a user's or a tree's log.
  ///
  /// A *run* is one writer's commits, each made on a database that still had the one before. So if a
  /// run has come to some entry of a log, the log up to there is the same wherever that is on record.
  struct LogHead {
    /// How many runs of a log are kept. A peer whose cursor is from an older one starts over.
    private static let runsKept: Int64 = 10_000

    private let log: Key
    private(set) var salt: Int64
    /// The end as the database has it.
    private var saved: Cursor
    private(set) var end: Cursor

    /// Reads the columns `salt`, `run` and `last_sequence`, which follow the log's key.
    init(_ row: Rows.Row) {
      log = row.key(0)
      salt = row.int64(1)
      saved = Cursor(run: row.int64(2), sequence: row.int64(3))
      end = saved
    }

    init(emptyLog log: Key) {
      self.log = log
      salt = 0
      saved = .start
      end = .start
    }

    var isSaved: Bool { end == saved }

    func cursor(at sequence: Int64) -> Cursor {
      sequence == 0 ? .start : Cursor(run: end.run, sequence: sequence)
    }

    func fits(_ cursor: Cursor, on connection: PostgresConnection) throws -> Bool {
      guard cursor.sequence > 0, cursor.sequence <= end.sequence else { return cursor == .start }
      if cursor.run == end.run { return true }
      if cursor.run == saved.run { return cursor.sequence <= saved.sequence }
      return try !connection.run(
        "SELECT FROM espalier.run WHERE log = $1 AND id = $2 AND last_sequence >= $3", log,
        cursor.run, cursor.sequence
      ).isEmpty
    }

    /// Moves the end on by one entry, and returns that entry's number.
    mutating func advance(in run: Int64) -> Int64 {
      end = Cursor(run: run ^ salt, sequence: end.sequence + 1)
      return end.sequence
    }

    /// Takes a new salt and drops the earlier runs, so that no cursor from before fits. The caller stores the salt.
    mutating func startOver(in run: Int64, on connection: PostgresConnection) throws {
      try connection.queue("DELETE FROM espalier.run WHERE log = $1", log)
      salt = .random(in: 1..<1 << 62)
      saved = .start
      if end != .start { end = Cursor(run: run ^ salt, sequence: end.sequence) }
    }

    mutating func markSaved() {
      saved = end
    }

    /// Records the runs that another has taken over from. The caller stores the new ends.
    static func queueEndedRuns(of heads: [LogHead], on connection: PostgresConnection) throws {
      let ended = heads.filter { $0.saved != .start && $0.saved.run != $0.end.run }
      guard !ended.isEmpty else { return }
      try connection.queue(
        """
        INSERT INTO espalier.run (log, id, last_sequence) SELECT * FROM unnest($1, $2, $3)
        ON CONFLICT (log, id) DO UPDATE SET last_sequence = excluded.last_sequence
        """, ended.map(\.log), ended.map(\.saved.run), ended.map(\.saved.sequence))
      for head in ended where head.saved.sequence > runsKept && Int.random(in: 0..<1_000) == 0 {
        try connection.queue(
          """
          DELETE FROM espalier.run WHERE log = $1 AND last_sequence <= (
            SELECT last_sequence FROM espalier.run WHERE log = $1 ORDER BY 1 DESC OFFSET $2 LIMIT 1)
          """, head.log, runsKept)
      }
    }
  }

  /// A log whose numbering is that of its head.
  protocol HeadedLog: NumberedLog {
    var head: LogHead { get }
    var connection: PostgresConnection { get }
  }

  extension HeadedLog {
    func lastSequence() -> Int64 { head.end.sequence }
    func cursor(at sequence: Int64) -> Cursor { head.cursor(at: sequence) }
    func fits(_ cursor: Cursor) throws -> Bool { try head.fits(cursor, on: connection) }

    /// Visits the rows after `sequence` a page at a time. The first column of a row is its number.
    func page(
      after sequence: Int64, by next: (Int64) throws -> Rows, while body: (Rows.Row) throws -> Bool
    ) throws {
      var position = sequence
      while position < head.end.sequence {
        let rows = try next(position)
        guard let last = rows.last, try rows.allSatisfy(body) else { return }
        position = last.int64(0)
      }
    }
  }
#endif
