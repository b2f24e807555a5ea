import EspalierSystem

extension Database {
  /// How long work may go on after a suspension or a close, before it is interrupted.
  private static let grace: Duration = .milliseconds(100)
  private static let patience: Duration = .seconds(5)

  /// Lets go of the file, and leaves all commits in it.
  func shut(as state: Gate.State) throws {
    try letGo(as: state)
    try foldLog()
  }

  package func close() throws {
    try shut(as: .closed)
  }

  /// Suspends or closes the store, and returns once none of its connections has the file open.
  func letGo(as state: Gate.State) throws {
    gate.set(state)
    defer { if state == .closed { watcher.endSignals() } }
    let start = ContinuousClock.now
    dropIdleConnections()
    while !gate.hasNoConnections, !gate.isOpen {
      let waited = start.duration(to: .now)
      guard waited < Self.patience else {
        throw EspalierError(
          .busy,
          "\(file.name) is still held by a closure that was passed to it; let that return first")
      }
      if waited > Self.grace { gate.interruptAll() }
      usleep(1_000)
      dropIdleConnections()
    }
  }

  func resume() throws {
    gate.set(.open)
    try gate.requireOpen()
    watcher.resume()
    watcher.poke()
  }

  /// Runs work as `offload` does, but tries again after a suspension that has refused or interrupted it.
  func offloadOnceResumed<Value: Sendable>(
    patiently: Bool = false, _ work: @escaping @Sendable () throws -> Value
  )
    async throws -> Value
  {
    while true {
      do { return try await offload(patiently: patiently, work) } catch let error as EspalierError
        where error.code == .suspended
      {
        try await gate.waitWhileSuspended()
      }
    }
  }
}
