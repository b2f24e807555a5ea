import Dispatch
import EspalierSQLite

/// Visits a store's open outlines in the background when something has been committed: at once if
/// it was through this store, and within one tick if it was elsewhere.
final class CommitWatcher: @unchecked Sendable {
  private struct Watched {
    weak var session: OutlineSession?
    let hasListeners: () -> Bool
  }

  private static let tick: DispatchTimeInterval = .milliseconds(50)
  /// Outlines take turns at letting go of the log, so they are visited a few more times.
  private static let settlingTicks: Int = 3

  private let file: StoreFile
  private let queue: DispatchQueue = DispatchQueue(label: "Espalier.CommitWatcher")

  // Guarded by the lock.
  private let lock: RecursiveLock = RecursiveLock()
  private var watched: [Watched] = []
  private var timer: (any DispatchSourceTimer)?
  private var isPoked: Bool = false

  // Confined to the queue.
  private var connection: Connection?
  private var dataVersion: Int64?
  private var visitsOwed: Int = 0
  private var commitsSince: ContinuousClock.Instant?

  init(file: StoreFile) {
    self.file = file
  }

  deinit {
    timer?.cancel()
  }

  func watch(_ session: OutlineSession) {
    guard file.options.watchesForCommits else { return }
    lock.withLock {
      watched.append(
        Watched(session: session) { [weak signals = session.signals] in
          signals?.hasListeners ?? false
        })
      guard timer == nil else { return }
      let timer: any DispatchSourceTimer = DispatchSource.makeTimerSource(queue: queue)
      timer.setEventHandler { [weak self] in self?.visit() }
      timer.schedule(deadline: .now() + Self.tick, repeating: Self.tick, leeway: .milliseconds(10))
      timer.activate()
      self.timer = timer
    }
  }

  /// Visits now, if anyone is waiting to hear.
  func poke() {
    lock.withLock {
      guard !isPoked, watched.contains(where: { $0.hasListeners() }) else { return }
      isPoked = true
      queue.async { [weak self] in self?.visit() }
    }
  }

  private func visit() {
    let (outlines, wasPoked): ([Watched], Bool) = lock.withLock {
      defer { isPoked = false }
      watched.removeAll { $0.session == nil }
      if watched.isEmpty {
        timer?.cancel()
        timer = nil
      }
      return (watched, isPoked)
    }
    guard !outlines.isEmpty else {
      connection = nil
      return
    }
    // If the store can't be read, the outlines are visited, and pass that on to their listeners.
    let version: Int64? = try? poll()
    let hasCommits: Bool = version == nil || version != dataVersion
    dataVersion = version
    commitsSince = hasCommits ? commitsSince ?? .now : nil
    if hasCommits { visitsOwed = Self.settlingTicks }
    guard visitsOwed > 0 || wasPoked else { return }
    let missed: Int = outlines.count { $0.session?.inspect(commitsSince: commitsSince) == false }
    visitsOwed = max(visitsOwed - 1, missed > 0 ? 1 : 0)
  }

  /// Returns a number that changes with every commit.
  private func poll() throws -> Int64 {
    let connection: Connection = try connection ?? file.connect()
    self.connection = connection
    // Done here, the copying holds up no outline, and leaves them only the restart.
    if file.isWritable, try file.logSize() > StoreFile.logLimit { try connection.checkpoint() }
    return try connection.integer("PRAGMA data_version")
  }
}
