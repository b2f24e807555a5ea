import Dispatch
import EspalierSQLite

/// Holds a snapshot between calls, as an open outline does.
protocol SnapshotHolder: AnyObject, Sendable {
  /// The signals that are sent when the snapshot is behind the store.
  var signals: Signals { get }

  /// Sends a signal if one is due, and keeps the snapshot from holding the log back.
  ///
  /// - Parameter commitsSince: Since when there have been commits without a pause, if there are any.
  /// - Returns: False if it was in use, and should be visited again.
  func inspect(commitsSince: ContinuousClock.Instant?) -> Bool

  func letGoIfIdle()
}

/// Tells a store's open outlines, and any sync that is watching, that something has been committed.
/// Those that listen hear at once. A tick catches what the system doesn't report, and slows down while
/// nothing is written. Its lock guards
/// some of its state, and its queue the rest.
final class CommitWatcher: @unchecked Sendable {
  private struct Watched {
    weak var holder: (any SnapshotHolder)?
    let hasListeners: () -> Bool
  }

  /// The milliseconds between two ticks after a write.
  private static let shortestPause: Int = 50
  /// The most between two ticks where the system can't report writes.
  private static let longestBlindPause: Int = 250
  /// How many ticks still visit the outlines after a commit. Outlines take turns at letting go of the log, so
  /// they are visited a few more times.
  private static let settlingTicks: Int = 3

  private let file: StoreFile
  private let gate: Gate
  private let queue: DispatchQueue = DispatchQueue(label: "Espalier.CommitWatcher")
  private let commits: Signals = Signals()

  // Guarded by the lock.
  private let lock: RecursiveLock = RecursiveLock()
  private var watched: [Watched] = []
  private var timer: (any DispatchSourceTimer)?
  private var isPoked: Bool = false
  private var isPaused: Bool = false

  // Confined to the queue.
  private var connection: Connection?
  private var dataVersion: Int64?
  private var notifier: FileNotifier?
  /// Counts the writes to the log, so that each ends the looks that the one before it began.
  private var writes: Int = 0
  private var visitsOwed: Int = 0
  private var pauseLength: Int = shortestPause
  private var commitsSince: ContinuousClock.Instant?

  init(file: StoreFile, gate: Gate) {
    self.file = file
    self.gate = gate
  }

  deinit {
    timer?.cancel()
  }

  func watch(_ holder: some SnapshotHolder) {
    lock.withLock {
      watched.removeAll { $0.holder == nil }
      watched.append(
        Watched(holder: holder) { [weak signals = holder.signals] in signals?.hasListeners ?? false
        })
      if file.options.tuning.watchesForCommits { startTicking() }
    }
  }

  func commitSignals() -> AsyncStream<Void> {
    lock.withLock {
      defer { poke() }
      startTicking()
      return commits.stream()
    }
  }

  /// Visits the outlines now, if anyone is waiting to hear.
  func poke() {
    lock.withLock {
      guard !isPoked, hasListeners else { return }
      isPoked = true
      queue.async { [weak self] in self?.visit() }
    }
  }

  /// Stops watching. Once it returns, no visit is under way, and no outline that is idle holds a snapshot.
  func pause() {
    queue.sync {
      let outlines = lock.withLock {
        timer?.cancel()
        let isWatching = file.options.tuning.watchesForCommits && !watched.isEmpty
        timer = nil
        isPaused = isWatching || commits.hasListeners
        return watched
      }
      disconnect()
      for outline in outlines { outline.holder?.letGoIfIdle() }
    }
  }

  func resume() {
    lock.withLock {
      if isPaused { startTicking() }
    }
  }

  func endSignals() {
    commits.end()
    for outline in lock.withLock({ watched }) { outline.holder?.signals.end() }
  }

  private var hasListeners: Bool {
    lock.withLock { commits.hasListeners || watched.contains { $0.hasListeners() } }
  }

  private func startTicking() {
    isPaused = !gate.isOpen
    guard timer == nil, !isPaused else { return }
    let timer = DispatchSource.makeTimerSource(queue: queue)
    timer.setEventHandler { [weak self] in self?.visit() }
    timer.schedule(deadline: .now() + .milliseconds(Self.shortestPause))
    timer.activate()
    self.timer = timer
  }

  private func scheduleTick(inMilliseconds length: Int) {
    pauseLength = length
    lock.withLock {
      timer?.schedule(deadline: .now() + .milliseconds(length), leeway: .milliseconds(length / 5))
    }
  }

  /// Looks for a commit, with growing pauses. A commit shows only some time after its last write, once that is
  /// on the disk.
  private func look(afterWrite write: Int, inMicroseconds delay: Int) {
    queue.asyncAfter(deadline: .now() + .microseconds(delay)) { [weak self] in
      guard let self, write == writes, let connection else { return }
      if (try? connection.integer("PRAGMA data_version")) != dataVersion {
        visit()
      } else if delay < 10_000 {
        look(afterWrite: write, inMicroseconds: delay * 3 / 2)
      }
    }
  }

  /// Closes the connection, and forgets its version. Each connection counts versions afresh, so the next
  /// could give the same number after a commit.
  private func disconnect() {
    connection = nil
    notifier = nil
    dataVersion = nil
  }

  private func noteWrite() {
    writes &+= 1
    if pauseLength > Self.shortestPause { scheduleTick(inMilliseconds: Self.shortestPause) }
    if hasListeners { look(afterWrite: writes, inMicroseconds: 100) }
  }

  private func visit() {
    let (outlines, wasPoked, isIdle) = lock.withLock {
      defer { isPoked = false }
      watched.removeAll { $0.holder == nil }
      if watched.isEmpty, !commits.hasListeners {
        timer?.cancel()
        timer = nil
      }
      return (watched, isPoked, timer == nil)
    }
    guard !isIdle else { return disconnect() }
    // If the store can't be read, the outlines are visited, and pass that on to their listeners.
    let version = try? poll()
    let hasCommits = version == nil || version != dataVersion
    dataVersion = version
    commitsSince = hasCommits ? commitsSince ?? .now : nil
    defer { awaitNextWrite() }
    if hasCommits {
      visitsOwed = Self.settlingTicks
      commits.send()
    }
    guard visitsOwed > 0 || wasPoked else { return }
    let missed = outlines.count { $0.holder?.inspect(commitsSince: commitsSince) == false }
    visitsOwed = max(visitsOwed - 1, missed > 0 ? 1 : 0)
  }

  /// Schedules the next tick, and has the system report writes before it.
  ///
  /// While the ticks are at their fastest and nobody listens, it does without those reports. Each page that a
  /// commit writes would wake the queue, which slows a run of commits by a quarter.
  private func awaitNextWrite() {
    let isBusy = visitsOwed > 0
    if isBusy, !hasListeners {
      notifier = nil
    } else if notifier == nil {
      // The log exists for as long as the connection does.
      notifier = FileNotifier(store: file.path, queue: queue) { [weak self] in self?.noteWrite() }
    }
    let longest = notifier == nil ? Self.longestBlindPause : FileNotifier.longestPause
    scheduleTick(inMilliseconds: isBusy ? Self.shortestPause : min(2 * pauseLength, longest))
  }

  /// Returns a number that changes with every commit.
  private func poll() throws -> Int64 {
    if connection?.seal?.isCurrent == false { disconnect() }
    let connection = try connection ?? file.connect()
    self.connection = connection
    try connection.verifyFile()
    // Done here, the copying holds up no outline, and leaves them only the restart.
    if file.isWritable, try file.logSize() > StoreFile.logLimit { try connection.checkpoint() }
    return try connection.integer("PRAGMA data_version")
  }
}
