import EspalierSQLite

/// The runs of one log.
struct RunRepository {
  /// The statements for the table that holds them.
  private final class Table: Sendable {
    static let ofUsers: Table = Table("run", owner: "user")
    static let ofTrees: Table = Table("tree_run", owner: "log")

    let find: SQL
    let prune: SQL
    let removeAll: SQL
    let start: SQL

    init(_ table: SQL, owner: SQL) {
      let runs: SQL = "FROM \(table) WHERE \(owner) = ?1"
      find = "SELECT id \(runs) AND first_sequence <= ?2 ORDER BY first_sequence DESC LIMIT 1"
      prune = """
        DELETE \(runs) AND first_sequence > 1 AND first_sequence <= (
          SELECT first_sequence \(runs) ORDER BY first_sequence DESC LIMIT 1 OFFSET ?2)
        """
      removeAll = "DELETE \(runs)"
      start = "INSERT OR REPLACE INTO \(table) (\(owner), first_sequence, id) VALUES (?, ?, ?)"
    }
  }

  /// How many runs are kept. A peer whose cursor is in an older one starts over.
  private static let runsKept: Int = 10_000

  private let connection: Connection
  private let table: Table
  private let owner: Int64

  init(connection: Connection, user: Int64) {
    self.connection = connection
    table = .ofUsers
    owner = user
  }

  init(connection: Connection, treeLog: Int64) {
    self.connection = connection
    table = .ofTrees
    owner = treeLog
  }

  func cursor(at sequence: Int64) throws -> Cursor {
    Cursor(run: try connection.integer(table.find, owner, sequence), sequence: sequence)
  }

  /// Records that the entries after `oldEnd`, through `newEnd`, were just written. The run goes on
  /// if the log ended where this store, since it was opened, last left it.
  func extend(from oldEnd: Int64, to newEnd: Int64, ends: Locked<[Int64: Cursor]>) throws {
    let left = ends.withLock { $0[owner] }
    var run = left?.run ?? 0
    if try left != cursor(at: oldEnd) {
      run = try start(at: oldEnd &+ 1)
      if run % 128 == 0 { try prune(keeping: Self.runsKept) }
    }
    ends.withLock { $0[owner] = Cursor(run: run, sequence: newEnd) }
  }

  /// Makes all but the newest runs one, with a new id. No cursor from before fits it, and later ones can.
  func prune(keeping count: Int) throws {
    let before = connection.totalChanges
    try connection.execute(table.prune, owner, count)
    if connection.totalChanges != before { try start(at: 1) }
  }

  /// Replaces all the runs with a new one, so that no earlier cursor fits.
  func replaceAll() throws {
    try removeAll()
    try start(at: 1)
  }

  func removeAll() throws {
    try connection.execute(table.removeAll, owner)
  }

  @discardableResult
  private func start(at sequence: Int64) throws -> Int64 {
    let run = Int64.random(in: 1...Int64.max)
    try connection.execute(table.start, owner, sequence, run)
    return run
  }
}
