#if Hub
  import Espalier
  import EspalierCommandLine
  import EspalierFormats
  import Foundation

  /// Logs each request on standard error. A reader that falls behind loses lines, and never holds up the hub.
  final class RequestLog: Sendable {
    struct Entry {
      let start: ContinuousClock.Instant = .now
      let peer: String
      let method: String
      var route: String = "-"
      var user: String?
      var fault: String?
    }

    private typealias Line = (entry: Entry, status: Int, date: Date, duration: Duration)

    private static let capacity: Int = 50_000

    private let queue: DispatchQueue = DispatchQueue(label: "Hub.Log")
    private let pending: Locked<(lines: [Line], dropped: Int)> = Locked(([], 0))

    func add(_ entry: Entry, status: Int) {
      let line: Line = (entry, status, Date(), entry.start.duration(to: .now))
      let isFirst = pending.withLock {
        if $0.lines.count < Self.capacity { $0.lines.append(line) } else { $0.dropped += 1 }
        return $0.lines.count == 1
      }
      // The short delay lets a busy hub write many lines at once.
      if isFirst { queue.asyncAfter(deadline: .now() + .milliseconds(10)) { self.flush() } }
    }

    /// Writes what is left, unless that takes over a second.
    func finish() {
      let done = DispatchGroup()
      queue.async(group: done) { self.flush() }
      _ = done.wait(timeout: .now() + 1)
    }

    private func flush() {
      let (lines, dropped) = pending.withLock { pending in
        defer { pending = ([], 0) }
        return pending
      }
      let style = Date.ISO8601FormatStyle(includingFractionalSeconds: true)
      var text = ByteBuffer()
      for (entry, status, date, duration) in lines {
        let tenths = Int(duration / .microseconds(100))
        text.append(
          "\(style.format(date)) \(entry.peer) \(entry.method) \(entry.route) \(status) \(tenths / 10).\(tenths % 10)ms"
        )
        for case (let name, let value?) in [("user", entry.user), ("fault", entry.fault)] {
          text.append(" \(name)=")
          text.append(jsonString: value)
        }
        text.append("\n")
      }
      if dropped > 0 {
        text.append("\(dropped) lines were dropped, because the log was not being read\n")
      }
      var escaped = ByteBuffer(capacity: text.count)
      escaped.append(escapingJSON: text.bytes)
      // There is nowhere left to report a failure of standard error.
      _ = Terminal.write(escaped.bytes, to: STDERR_FILENO)
    }
  }
#endif
