import Dispatch
import EspalierHubCore
import EspalierSQLite

/// Looks four times a second for other connections' writes to the file. The queue guards the connection.
final class FileFollower: Follower, @unchecked Sendable {
  private let queue: DispatchQueue
  private let timer: any DispatchSourceTimer
  private var look: (() -> Void)?

  init(_ connection: Connection, on queue: DispatchQueue, _ hear: @escaping (HubNews) -> Void) {
    self.queue = queue
    timer = DispatchSource.makeTimerSource(queue: queue)
    // If the store can't be read, those who look into it next will meet the error and report it.
    func version() -> Int64? {
      guard (try? connection.verifyFile()) != nil else { return nil }
      return try? connection.integer("PRAGMA data_version")
    }
    var known = queue.sync(execute: version)
    look = {
      // A reader may have kept the last commit from wiping the log. A failure is tried again at the next look.
      if connection.hasForgotten { try? connection.wipeLog() }
      let found = version()
      if found == nil || found != known { hear(.anything) }
      known = found
    }
    timer.setEventHandler { [weak self] in self?.look?() }
    timer.schedule(deadline: .now() + .milliseconds(250), repeating: .milliseconds(250))
    timer.activate()
  }

  /// Stops looking, and lets go of the connection now. The timer would do so only later, and keep the file open.
  func stop() {
    timer.cancel()
    queue.sync { look = nil }
  }
}
