#if Hub
  import Dispatch
  import EspalierBase
  import EspalierHubCore
  import EspalierSystem

  /// Listens for other writers' announcements, on a connection and a thread of its own.
  final class PostgresFollower: Follower {
    /// The milliseconds within which it notices a stop. It asks the database nothing meanwhile.
    private static let tick: Int32 = 200
    /// How long a test of the connection waits, and how often it looks for news if that has failed.
    private static let testTime: Duration = .seconds(1)
    private static let deafness: String =
      "notifications don't arrive, as behind a transaction pooler, so waits are checked every second; name the server itself with --notify-db"

    private let database: PostgresDatabase
    private let url: PostgresURL
    private let ownSender: UInt64
    private let warn: @Sendable (String) -> Void
    private let hear: Locked<(@Sendable (HubNews) -> Void)?>

    init(
      of database: PostgresDatabase, at url: PostgresURL, ignoring ownSender: UInt64,
      warn: @escaping @Sendable (String) -> Void, _ hear: @escaping @Sendable (HubNews) -> Void
    ) {
      self.database = database
      self.url = url
      self.ownSender = ownSender
      self.warn = warn
      self.hear = Locked(hear)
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
          guard try keepsItsSession(connection) else { break }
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
          lookAfterPause()
        }
      }
      if !isStopped { warn(Self.deafness) }
      while !isStopped { lookAfterPause() }
    }

    /// Has the waits looked at in a second. While the whole database is down, they are left to wait.
    private func lookAfterPause() {
      poll(nil, 0, Int32(Self.testTime / .milliseconds(1)))
      if (try? database.using { try $0.run("SELECT") }) != nil { tell(.anything) }
    }

    /// Whether a connection has one of the server's sessions to itself. A transaction pooler would take
    /// a `LISTEN`, and leave it on a session that it then lends to other programs.
    ///
    /// A pooler doesn't say which kind it is. But that kind soon gives the connection another session,
    /// or gives the same one to a second connection.
    private func keepsItsSession(_ connection: PostgresConnection) throws -> Bool {
      guard connection.isPooled else { return true }
      let pool = url.text == database.url.text ? database : PostgresDatabase(url: url)
      return try pool.using(patience: .seconds(5)) { second in
        let session = try connection.sessionID()
        return try (0..<20).allSatisfy { _ in
          try connection.sessionID() == session && second.sessionID() != session
            && connection.sessionID() == session
        }
      }
    }

    /// Passes announcements on until it is stopped or another connection breaks, since this one may then lead
    /// to a server that has frozen and been replaced.
    private func listen(on connection: PostgresConnection) throws {
      let losses = database.losses
      tell(.anything)
      // The URL may name another database than the hub's, which only a test can tell.
      let test = Announcement(sender: .random(in: 1...UInt64.max), .changed([]))
      try database.using {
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
          if !hasWarned { warn(Self.deafness) }
          nextLook = .now + Self.testTime
          hasWarned = true
          tell(.anything)
        }
        var watch = pollfd(fd: connection.socket, events: Int16(POLLIN), revents: 0)
        poll(&watch, 1, Self.tick)
      }
    }
  }
#endif
