#if Hub
  import CPostgres
  import EspalierSystem

  /// One connection, for one thread at a time. Statements are queued, and go in one round trip.
  ///
  /// It keeps no prepared statement or setting from one transaction to the next, so a pooler may stand
  /// between it and the server.
  final class PostgresConnection {
    /// A URL's own settings take their place.
    private static let defaults: [(String, String)] = [
      ("fallback_application_name", "espalier-hub"), ("connect_timeout", "5"),
      ("keepalives_idle", "5"), ("keepalives_interval", "2"), ("keepalives_count", "3"),
    ]

    /// How long the server may stay silent, or nil for ever.
    var patience: Duration?
    private(set) var isBroken: Bool = false

    private let handle: OpaquePointer
    private var queued: [Rows] = []
    private var notifications: [String] = []
    private var isListening: Bool = false

    init(to url: PostgresURL, isReadOnly: Bool) throws {
      let settings =
        Self.defaults + (isReadOnly ? [] : [("target_session_attrs", "read-write")]) + [
          ("dbname", url.text), ("client_encoding", "UTF8"),
        ]
      let texts = [settings.map(\.0), settings.map(\.1)].map {
        $0.map { UnsafePointer(strdup($0)) } + [nil]
      }
      defer { for text in texts.joined() { free(UnsafeMutablePointer(mutating: text)) } }
      let connection = PQconnectdbParams(texts[0], texts[1], 1)
      guard let connection, PQstatus(connection) == CONNECTION_OK,
        PQsetnonblocking(connection, 1) == 0
      else {
        defer { PQfinish(connection) }
        throw PostgresError(connection: connection)
      }
      handle = connection
      // Whatever matters comes back as the error of a statement too.
      PQsetNoticeProcessor(handle, { _, _ in }, nil)
    }

    deinit {
      PQfinish(handle)
    }

    var socket: Int32 { PQsocket(handle) }

    /// Whether it is still open after lying idle, as far as can be told without a round trip.
    var isAlive: Bool {
      var watch = pollfd(fd: socket, events: Int16(POLLIN), revents: 0)
      while !isBroken, poll(&watch, 1, 0) > 0 { isBroken = PQconsumeInput(handle) != 1 }
      return !isBroken
    }

    /// The rows are there after the next flush.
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
      for rows in statements {
        while let result = try nextResult() {
          PQclear(rows.result)
          rows.result = result
          guard PQresultStatus(result) == PGRES_FATAL_ERROR else { continue }
          failure = failure ?? PostgresError(result: result)
        }
        if let failure, failure.endsConnection { try fail(failure) }
      }
      PQclear(try nextResult())
      try require(PQexitPipelineMode(handle))
      collectNotifications()
      try failure.map(fail)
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

    /// Through a pooler, a connection that never listened may get some too.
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
      try bytes.withUnsafeBytes { buffer in
        let start = buffer.baseAddress?.assumingMemoryBound(to: CChar.self)
        try require(
          PQsendQueryParams(
            handle, UnsafeRawPointer(statement.utf8Start).assumingMemoryBound(to: CChar.self),
            Int32(parameters.count), parameters.map { type(of: $0).type },
            zip(parameters, ranges).map { $0.isNull ? nil : start?.advanced(by: $1.lowerBound) },
            ranges.map { Int32($0.count) }, ranges.map { _ in 1 }, 1))
      }
      let rows = Rows()
      queued.append(rows)
      return rows
    }

    /// libpq's own wait would have no end if the server froze.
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
