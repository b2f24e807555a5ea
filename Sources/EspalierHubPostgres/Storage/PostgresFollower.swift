#if Hub
  import Dispatch
  import EspalierBase
  import EspalierHubCore
  import EspalierSystem

  /// Listens for other writers' announcements, on a connection and a thread of its own.
  final class PostgresFollower: Follower {
    /// How soon it notices that it was stopped. It asks the database nothing meanwhile.
    private static let tick: Int32 = 200
    /// How long a test of the connection waits, and how often it looks for news if that has failed.
    private static let testTime: Duration = .seconds(1)

    private let database: PostgresDatabase
    private let url: PostgresURL
    private let ownSender: UInt64
    private let warn: @Sendable (String) -> Void
    private let hear: Locked<(@Sendable (HubNews) -> Void)?>

    init(
      of database: PostgresDatabase, at url: PostgresURL, ignoring ownSender: UInt64,
      warn: @escaping @Sendable (String) -> Void, _ hear: @escaping @Sendable (HubNews) -> Void
    ) {
      (self.database, self.url, self.ownSender) = (database, url, ownSender)
      (self.warn, self.hear) = (warn, Locked(hear))
      DispatchQueue(label: "Hub.Follower").async { self.follow() }
    }

    func stop() {
      hear.withLock { $0 = nil }
    }

    private var isStopped: Bool { hear.withLock { $0 == nil } }

    private func tell(_ news: HubNews) {
      hear.withLock { $0?(news) }
    }

    private func follow() {
      var isLost = false
      while !isStopped {
        do {
          let connection = try PostgresConnection(to: url, isReadOnly: false)

          try connection.listen(with: "LISTEN espalier")
          if isLost { warn("hears of other hubs' changes again") }
          isLost = false
          try listen(on: connection)
        } catch {
          if !isLost {
            warn(
              "cannot hear of other hubs' changes, so waits are checked every second: \((error as? PostgresError)?.message ?? "\(error)")"
            )
          }
          isLost = true
          poll(nil, 0, Int32(Self.testTime / .milliseconds(1)))
          // While the whole database is down, the waits are left to wait.
          if (try? database.using(patience: .seconds(5)) { try $0.run("SELECT") }) != nil {
            tell(.anything)
          }
        }
      }
    }

    /// Returns when another connection has broken, since this one may lead to a server that has frozen
    /// and been replaced.
    private func listen(on connection: PostgresConnection) throws {
      let losses = database.losses
      tell(.anything)
      // A transaction pooler takes LISTEN and then delivers nothing, which only a test can tell.
      let test = Announcement(sender: .random(in: 1...UInt64.max), .changed([]))
      try database.using(patience: .seconds(5)) {
        try test.queue(on: $0)
        try $0.flush()
      }
      var nextLook: ContinuousClock.Instant? = .now + Self.testTime
      var hasWarned = false
      while !isStopped, database.losses == losses {
        for announcement in try connection.takeNotifications().map(Announcement.init(payload:)) {
          if announcement.sender == test.sender {
            nextLook = nil
          } else if announcement.sender != ownSender {
            tell(announcement.news)
          }
        }
        if let due = nextLook, due <= .now {
          if !hasWarned {
            warn(
              "notifications don't arrive, as behind a transaction pooler, so waits are checked every second; name the server itself with --notify-db"
            )
          }
          (nextLook, hasWarned) = (.now + Self.testTime, true)
          tell(.anything)
        }
        var watch = pollfd(fd: connection.socket, events: Int16(POLLIN), revents: 0)
        poll(&watch, 1, Self.tick)
      }
    }
  }
#endif
