#if Hub
  import EspalierBase

  /// The way to one database. It keeps idle connections for reuse, so it has at most as many as there
  /// are threads that use it at once.
  final class PostgresDatabase: Sendable {
    private struct State {
      var idle: [PostgresConnection] = []
      /// After a connection has been refused, others are not tried for a moment.
      var refusal: (error: PostgresError, until: ContinuousClock.Instant)?
      var losses: Int = 0
    }

    let url: PostgresURL
    private let isReadOnly: Bool
    private let state: Locked<State> = Locked(State())

    init(url: PostgresURL, isReadOnly: Bool = false) {
      (self.url, self.isReadOnly) = (url, isReadOnly)
    }

    /// How often a connection has broken while it was in use.
    var losses: Int { state.withLock { $0.losses } }

    /// Lends a connection. If `body` throws, any transaction that it began is undone.
    func using<Value>(patience: Duration?, _ body: (PostgresConnection) throws -> Value) throws
      -> Value
    {
      do {
        let connection = try borrow()
        connection.patience = patience
        defer { giveBack(connection) }
        do { return try body(connection) } catch {
          connection.rollBack()
          throw error
        }
      } catch let error as PostgresError {
        throw error.translated(for: url)
      }
    }

    private func borrow() throws -> PostgresConnection {
      while let connection = state.withLock({ $0.idle.popLast() }) {
        if connection.isAlive { return connection }
      }
      if let refusal = state.withLock({ $0.refusal }), refusal.until > .now { throw refusal.error }
      do { return try PostgresConnection(to: url, isReadOnly: isReadOnly) } catch let error
        as PostgresError
      {
        state.withLock { $0.refusal = (error, .now + .milliseconds(200)) }
        throw error
      }
    }

    /// When one has broken, the idle ones probably lead to the same dead or demoted server.
    private func giveBack(_ connection: PostgresConnection) {
      state.withLock { state in
        guard connection.isBroken else { return state.idle.append(connection) }
        (state.idle, state.losses) = ([], state.losses + 1)
      }
    }
  }
#endif
