#if Hub
  import Dispatch
  import EspalierBase

  /// The way to one database. It connects when it is first used, and keeps idle connections for reuse.
  final class PostgresDatabase: Sendable {
    private struct State {
      var idle: [PostgresConnection] = []
      /// The last refusal of a connection, and until when no other is tried.
      var refusal: (error: PostgresError, until: ContinuousClock.Instant)?
      var losses: Int = 0
      var isSetUp: Bool = false
    }

    /// The most connections that it keeps. With the one that listens, a hub has eight.
    private static let connectionLimit: Int = 7

    let url: PostgresURL
    private let isReadOnly: Bool
    private let usualPatience: Duration?
    private let setUp: @Sendable (PostgresConnection) throws -> Void
    private let state: Locked<State> = Locked(State())
    private let vacancies: DispatchSemaphore = DispatchSemaphore(value: connectionLimit)

    /// Prepares to connect. `setUp` is run before each use, until it has succeeded once.
    init(
      url: PostgresURL, isReadOnly: Bool = false, usualPatience: Duration? = nil,
      setUp: @escaping @Sendable (PostgresConnection) throws -> Void = { _ in }
    ) {
      self.url = url
      self.isReadOnly = isReadOnly
      self.usualPatience = usualPatience
      self.setUp = setUp
    }

    /// How often a connection has broken while it was in use.
    var losses: Int { state.withLock { $0.losses } }

    /// Lends a connection. If `body` throws, any transaction that it began is undone.
    func using<Value>(patience: Duration? = nil, _ body: (PostgresConnection) throws -> Value)
      throws -> Value
    {
      vacancies.wait()
      defer { vacancies.signal() }
      do {
        let connection = try borrow()
        defer { giveBack(connection) }
        do {
          try setUpIfNeeded(on: connection)
          connection.patience = patience ?? usualPatience
          return try body(connection)
        } catch {
          connection.rollBack()
          throw error
        }
      } catch let error as PostgresError {
        throw error.translated(for: url)
      }
    }

    private func setUpIfNeeded(on connection: PostgresConnection) throws {
      guard !state.withLock({ $0.isSetUp }) else { return }
      connection.patience = usualPatience ?? .seconds(60)
      try setUp(connection)
      state.withLock { $0.isSetUp = true }
    }

    private func borrow() throws -> PostgresConnection {
      while let connection = state.withLock({ $0.idle.popLast() }) {
        if connection.isAlive { return connection }
      }
      if let refusal = state.withLock({ $0.refusal }), refusal.until > .now { throw refusal.error }
      do {
        return try PostgresConnection(to: url, isReadOnly: isReadOnly, usualPatience: usualPatience)
      } catch let error as PostgresError {
        state.withLock { $0.refusal = (error, .now + .milliseconds(200)) }
        throw error
      }
    }

    /// Keeps a connection for reuse. If it has broken, drops the idle ones, which probably lead to the same
    /// dead or demoted server.
    private func giveBack(_ connection: PostgresConnection) {
      state.withLock { state in
        guard connection.isBroken else { return state.idle.append(connection) }
        state.idle = []
        state.losses += 1
      }
    }
  }
#endif
