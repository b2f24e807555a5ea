import Foundation

/// A browser on a pseudo-terminal of 80 by 24.
final class BrowserProcess {
  private(set) var id: pid_t = 0
  private var terminal: Int32 = 0
  private var start: ContinuousClock.Instant = .now

  /// Starts the command on a new terminal.
  init(_ words: [String]) throws {
    var far: Int32 = 0
    guard openpty(&terminal, &far, nil, nil, nil) == 0, let name = ttyname(far) else {
      throw BenchmarkError("cannot open a pseudo-terminal")
    }
    defer { close(far) }
    let path = String(cString: name)
    start = .now
    id = try Shell.spawn(words, input: path, output: path, inOwnSession: true)
  }

  deinit {
    kill(id, SIGKILL)
    waitpid(id, nil, 0)
    close(terminal)
  }

  /// Types keys, and returns the time to the next frame. With no keys, it counts from the start.
  func timeToFrame(after keys: String) throws -> Duration {
    if !keys.isEmpty { start = .now }
    _ = write(terminal, keys, keys.utf8.count)
    var text: [UInt8] = []
    var chunk: [UInt8] = [UInt8](repeating: 0, count: 1 << 14)
    while !text.suffix(6).elementsEqual("?2026l".utf8) {
      var watch = pollfd(fd: terminal, events: Int16(POLLIN), revents: 0)
      let count = poll(&watch, 1, 10_000) == 1 ? read(terminal, &chunk, chunk.count) : 0
      guard count > 0 else { throw BenchmarkError("the browser drew no frame") }
      text += chunk.prefix(count)
    }
    return start.duration(to: .now)
  }
}
