import EspalierSQLite

/// Says whether a store's file may be used now, and knows which connections still have it open.
final class Gate: Sendable {
  enum State { case open, suspended, closed }

  private struct Admitted {
    weak var connection: Connection?
  }

  private let name: String
  private let state: Locked<State> = Locked(.open)
  private let admitted: Locked<[ObjectIdentifier: Admitted]> = Locked([:])
  private let stateChanges: Signals = Signals()

  init(name: String) {
    self.name = name
  }

  var isOpen: Bool { state.withLock { $0 == .open } }
  var hasNoConnections: Bool { admitted.withLock { $0.isEmpty } }

  /// Changes the state, unless the gate is closed, which is final.
  func set(_ new: State) {
    state.withLock { if $0 != .closed { $0 = new } }
    stateChanges.send()
  }

  func requireOpen() throws {
    switch state.withLock({ $0 }) {
    case .open: return
    case .suspended: throw EspalierError.suspended(name)
    case .closed: throw EspalierError(.closed, "\(name) was closed; open it again")
    }
  }

  /// Registers a connection, and then throws unless the gate is open. In that order, a connection is either
  /// refused or waited for.
  func admit(_ connection: Connection) throws {
    let key = ObjectIdentifier(connection)
    connection.supervise(
      isAbandoned: { [self] in !isOpen },
      didClose: { [self] in admitted.withLock { $0[key] = nil } })
    admitted.withLock { $0[key] = Admitted(connection: connection) }
    try requireOpen()
  }

  func interruptAll() {
    for entry in admitted.withLock({ Array($0.values) }) { entry.connection?.interrupt() }
  }

  func waitWhileSuspended() async throws {
    var changes = stateChanges.stream().makeAsyncIterator()
    while state.withLock({ $0 == .suspended }) {
      guard await changes.next() != nil else { throw CancellationError() }
    }
  }
}
