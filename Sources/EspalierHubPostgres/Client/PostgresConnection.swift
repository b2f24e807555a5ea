#if Hub
  import CPostgres
  import EspalierSystem

  /// One connection, for one thread at a time. Statements are queued, and go in one round trip.
  ///
  /// A pooler may give each transaction to another session. So only if the server answers it directly
  /// does it keep prepared statements and settings, which spare the server half its work.
  final class PostgresConnection {
    /// The statement that keeps every other to its indexes, since a plan made for an empty table must still
    /// be good when that has grown. Its parameter says whether that holds only for this transaction.
    private static let planning: StaticString = """
      SELECT set_config(name, 'off', $1::boolean), set_config('plan_cache_mode', 'force_generic_plan', $1::boolean)
      FROM unnest('{enable_seqscan,enable_bitmapscan,enable_hashjoin,enable_mergejoin,jit}'::text[]) AS name
      """

    /// How long the server may stay silent, or nil for ever. The server gives up on a statement a second
    /// sooner: a session that waits for a lock doesn't notice that its client has gone, and would stay.
    var patience: Duration? = .seconds(5)
    private(set) var isBroken: Bool = false

    private let handle: OpaquePointer
    /// What the session's own `statement_timeout` was set for.
    private var sessionPatience: Duration?
    /// The results that the next flush will fill, each with its statement if it is that of preparing one.
    private var queued: [(rows: Rows, prepared: UnsafePointer<UInt8>?)] = []
    /// The names of the prepared statements, by the address of their text. It is nil behind a pooler.
    private var preparedNames: [UnsafePointer<UInt8>: String]?
    private var notifications: [String] = []
    private var isListening: Bool = false

    /// Connects to the database. `usualPatience` is the `patience` that most of its uses will have.
    init(to url: PostgresURL, isReadOnly: Bool, usualPatience: Duration? = nil) throws {
      handle = try ConnectionSettings(url: url, isReadOnly: isReadOnly).connect()
      // Whatever matters comes back as the error of a statement too.
      PQsetNoticeProcessor(handle, { _, _ in }, nil)
      // A pooler makes up the process id that it tells its clients.
      guard try sessionID() == PQbackendPID(handle) else { return }
      try queue(Self.planning, PlainText("false"))
      if let usualPatience { try queueTimeout(for: usualPatience, isLocal: false) }
      try flush()
      sessionPatience = usualPatience
      preparedNames = [:]
    }

    deinit {
      PQfinish(handle)
    }

    var socket: Int32 { PQsocket(handle) }

    var isPooled: Bool { preparedNames == nil }

    /// The process that serves it on the server just now.
    func sessionID() throws -> Int64 {
      try run("SELECT pg_backend_pid()")[0].int64(0)
    }

    /// Whether it is still open after lying idle, as far as can be told without a round trip.
    var isAlive: Bool {
      var watch = pollfd(fd: socket, events: Int16(POLLIN), revents: 0)
      while !isBroken, poll(&watch, 1, 0) > 0 { isBroken = PQconsumeInput(handle) != 1 }
      return !isBroken
    }

    /// Queues a statement. Its rows are there after the next flush.
    @discardableResult
    func queue(_ statement: StaticString, _ parameters: any Parameter...) throws -> Rows {
      try queue(statement, parameters)
    }

    /// Queues a statement, and flushes.
    @discardableResult
    func run(_ statement: StaticString, _ parameters: any Parameter...) throws -> Rows {
      let rows = try queue(statement, parameters)
      try flush()
      return rows
    }

    /// Runs several statements of our own, which have no parameters.
    func run(script: String) throws {
      try flush()
      try require(PQsendQuery(handle, script))
      var failure: PostgresError?
      while let result = try nextResult() {
        if PQresultStatus(result) == PGRES_FATAL_ERROR { failure = PostgresError(result: result) }
        PQclear(result)
      }
      try failure.map(fail)
    }

    /// Sends what is queued, and throws the first error. The server skips the statements after that.
    func flush() throws {
      guard !queued.isEmpty else { return }
      let statements = queued
      queued = []
      try require(PQpipelineSync(handle))
      var failure: PostgresError?
      for (rows, prepared) in statements {
        while let result = try nextResult() {
          PQclear(rows.result)
          rows.result = result
          guard PQresultStatus(result) == PGRES_FATAL_ERROR else { continue }
          failure = failure ?? PostgresError(result: result)
        }
        if let prepared, failure != nil { preparedNames?[prepared] = nil }
        if let failure, failure.endsConnection { try fail(failure) }
      }
      PQclear(try nextResult())
      try require(PQexitPipelineMode(handle))
      collectNotifications()
      try failure.map(fail)
    }

    func queue(begin statement: StaticString) throws {
      try queue(statement)
      try queueSettings()
    }

    /// Queues the settings that the session lacks. They hold until the transaction ends, which without a
    /// `BEGIN` is at the next flush.
    func queueSettings() throws {
      if isPooled { try queue(Self.planning, PlainText("true")) }
      guard let patience, patience != sessionPatience else { return }
      try queueTimeout(for: patience, isLocal: true)
    }

    /// Ends any transaction. If that fails, the connection is not used again, which ends it too.
    func rollBack() {
      guard !isBroken else { return }
      // What is still queued may fail too, which is no news.
      try? flush()
      isBroken = isBroken || (try? run("ROLLBACK")) == nil
    }

    func listen(with statement: StaticString) throws {
      isListening = true
      try run(statement)
    }

    /// The payloads that have come since the last call.
    func takeNotifications() throws -> [String] {
      guard isAlive else { throw PostgresError(connection: handle) }
      collectNotifications()
      defer { notifications = [] }
      return notifications
    }

    private func queueTimeout(for patience: Duration, isLocal: Bool) throws {
      try queue(
        "SELECT set_config('statement_timeout', $1, $2::boolean)",
        PlainText("\(patience.components.seconds - 1)s"), PlainText("\(isLocal)"))
    }

    /// Takes in notifications, and drops them unless it listens. A pooler may pass them to any connection.
    private func collectNotifications() {
      while let notification = PQnotifies(handle) {
        if isListening { notifications.append(String(cString: notification.pointee.extra)) }
        PQfreemem(notification)
      }
    }

    private func queue(_ statement: StaticString, _ parameters: [any Parameter]) throws -> Rows {
      if queued.isEmpty { try require(PQenterPipelineMode(handle)) }
      // The first byte gives even an empty value an address.
      var bytes: [UInt8] = [0]
      let ranges = parameters.map { parameter in
        let start = bytes.count
        parameter.append(to: &bytes)
        return start..<bytes.count
      }
      let text = UnsafeRawPointer(statement.utf8Start).assumingMemoryBound(to: CChar.self)
      let count = Int32(parameters.count)
      let types = parameters.map { type(of: $0).type }
      if let names = preparedNames, names[statement.utf8Start] == nil {
        let name = String(Int(bitPattern: text))
        try require(PQsendPrepare(handle, name, text, count, types))
        preparedNames?[statement.utf8Start] = name
        queued.append((Rows(), statement.utf8Start))
      }
      try bytes.withUnsafeBytes { buffer in
        let start = buffer.baseAddress?.assumingMemoryBound(to: CChar.self)
        let values = zip(parameters, ranges).map {
          $0.isNull ? nil : start?.advanced(by: $1.lowerBound)
        }
        let lengths = ranges.map { Int32($0.count) }
        let binary = ranges.map { _ in Int32(1) }
        try require(
          preparedNames?[statement.utf8Start].map {
            PQsendQueryPrepared(handle, $0, count, values, lengths, binary, 1)
          }
            ?? PQsendQueryParams(handle, text, count, types, values, lengths, binary, 1))
      }
      let rows = Rows()
      queued.append((rows, nil))
      return rows
    }

    /// Waits for the next result within `patience`. libpq's own wait would not end if the server froze.
    private func nextResult() throws -> OpaquePointer? {
      while PQisBusy(handle) == 1 {
        let unsent = PQflush(handle)
        try require(unsent < 0 ? 0 : 1)
        guard PQisBusy(handle) == 1 else { break }
        var watch = pollfd(
          fd: socket, events: Int16(unsent > 0 ? POLLIN | POLLOUT : POLLIN), revents: 0)
        if poll(&watch, 1, patience.map { Int32($0 / .milliseconds(1)) } ?? -1) == 0 {
          try fail(PostgresError("it has not answered for \(patience?.components.seconds ?? 0) s"))
        }
        try require(PQconsumeInput(handle))
      }
      return PQgetResult(handle)
    }

    private func require(_ status: Int32) throws {
      if status != 1 { try fail(PostgresError(connection: handle)) }
    }

    private func fail(_ error: PostgresError) throws {
      isBroken = isBroken || error.endsConnection
      throw error
    }
  }
#endif
