import CSQLite

/// Waits for a lock in short, uneven pauses. SQLite's own timeout backs off to 100 ms, which lets
/// a busy writer starve the ones that have waited longest.
final class BusyWait {
  /// Hears how long the wait has lasted, before each pause. It returns false to give up.
  var observer: (@Sendable (Duration) -> Bool)?
  /// Says, before each pause, whether the connection's owner wants the wait to end.
  var isAbandoned: @Sendable () -> Bool = { false }
  private let timeout: Duration
  private var start: ContinuousClock.Instant = .now

  init(timeout: Duration) {
    self.timeout = timeout
  }

  /// Makes this the busy handler of a connection, which must keep it alive.
  func install(on connection: OpaquePointer) {
    sqlite3_busy_handler(
      connection,
      { context, attempt in
        guard let context else { return 0 }
        let wait = Unmanaged<BusyWait>.fromOpaque(context).takeUnretainedValue()
        return wait.pause(attempt: attempt) ? 1 : 0
      }, Unmanaged.passUnretained(self).toOpaque())
  }

  /// Retries `body` for the length of the timeout, where SQLite itself would not wait.
  func retrying(_ body: () throws -> Void) throws {
    let began = ContinuousClock.now
    while true {
      do { return try body() } catch let error as SQLiteError where error.kind == .busy {
        guard pause(since: began) else { throw error }
      }
    }
  }

  private func pause(attempt: Int32) -> Bool {
    if attempt == 0 { start = .now }
    return pause(since: start)
  }

  /// Sleeps briefly, or returns false if the wait is over.
  private func pause(since began: ContinuousClock.Instant) -> Bool {
    let waited = began.duration(to: .now)
    guard waited < timeout, !isAbandoned(), observer?(waited) ?? true else { return false }
    sqlite3_sleep(Int32.random(in: 1...4))
    return true
  }
}
