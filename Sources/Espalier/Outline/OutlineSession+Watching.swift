extension OutlineSession: SnapshotHolder {
  /// The size of the write-ahead log past which a pin is worth giving up.
  private static let logPressure: Int = 2 * StoreFile.logLimit
  /// How long an outline may put off a refresh while the log grows past that.
  private static let grace: Duration = .milliseconds(250)

  func letGoIfIdle() {
    lock.withLockIfFree { letGo() }
  }

  func inspect(commitsSince: ContinuousClock.Instant?) -> Bool {
    let isDue = lock.withLockIfFree {
      // The refresh that this asks for will meet the same error, and can throw it.
      (try? inspectStore(commitsSince: commitsSince)) ?? true
    }
    if isDue == true, database.gate.isOpen { signals.send() }
    return isDue != nil
  }

  private func inspectStore(commitsSince: ContinuousClock.Instant?) throws -> Bool {
    let isPressed = try commitsSince != nil && database.file.logSize() > Self.logPressure
    guard try behindSince == nil && advanceIfUntouched() else {
      let since = behindSince ?? .now
      behindSince = since
      if isPressed, since.duration(to: .now) > Self.grace { pinned?.unpin() }
      return true
    }
    // While others write without a pause, any pin at all keeps the log from starting again. An
    // outline that is up to date can do without one until it is next used.
    if isPressed, commitsSince?.duration(to: .now) ?? .zero > Self.grace { pinned?.unpin() }
    if commitsSince == nil { try restartLogIfLong() }
    return loads != loader?.states ?? [:]
  }
}
