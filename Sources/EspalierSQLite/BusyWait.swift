import CSQLite

/// Waits for a lock in short, uneven pauses. SQLite's own timeout backs off to 100 ms, which lets
/// a busy writer starve the ones that have waited longest.
final class BusyWait {
  let timeout: Duration
  private var deadline: ContinuousClock.Instant?

  init(timeout: Duration) {
    self.timeout = timeout
  }

  /// The connection must keep this object alive.
  func install(on connection: OpaquePointer) {
    sqlite3_busy_handler(
      connection,
      { context, attempt in
        guard let context: UnsafeMutableRawPointer = context else { return 0 }
        let wait: BusyWait = Unmanaged<BusyWait>.fromOpaque(context).takeUnretainedValue()
        return wait.pause(attempt: attempt) ? 1 : 0
      }, Unmanaged.passUnretained(self).toOpaque())
  }

  /// Sleeps briefly, or returns false once the timeout has passed since attempt 0.
  func pause(attempt: Int32) -> Bool {
    let now: ContinuousClock.Instant = .now
    if attempt == 0 { deadline = now + timeout }
    guard let deadline: ContinuousClock.Instant = deadline, now < deadline else { return false }
    sqlite3_sleep(Int32.random(in: 1...4))
    return true
  }
}
