import Espalier
import EspalierFormats
import EspalierSystem

/// Messages for the person at the keyboard, on standard error.
package enum Terminal {
  package static var showsProgress: Bool { isCapable(STDERR_FILENO) }
  static var isWatched: Bool { isatty(STDERR_FILENO) == 1 }

  package static func allowsColor(on descriptor: Int32) -> Bool {
    isCapable(descriptor) && ThisProcess.environment("NO_COLOR") == nil
  }

  package static func note(_ message: String) {
    show("\(ThisProcess.name): \(message)")
  }

  /// Says which nodes some aliases were taken for.
  package static func note(aliases: [(alias: String, id: NodeID)]) {
    let shown = aliases.prefix(5).map { "\(quoted($0.alias)) is an alias of \(quoted($0.id))" }
    let more = aliases.count - shown.count
    note(shown.joined(separator: ", ") + (more > 0 ? ", and \(more) more are aliases" : ""))
  }

  /// Writes a line that belongs to the last note.
  package static func show(_ message: String) {
    var line = ByteBuffer()
    line.append(escaping: Secrets.hidden(in: message))
    line.append(UInt8(ascii: "\n"))
    // There is nowhere left to report a failure of standard error.
    _ = write(line.bytes, to: STDERR_FILENO)
  }

  package static func clearStatus() {
    if showsProgress { status("") }
  }

  /// Replaces the cursor's line.
  package static func status(_ text: String) {
    _ = ("\r\u{1B}[K" + text).withBytes { write($0, to: STDERR_FILENO) }
  }

  /// Writes all the bytes, and returns 0 or the `errno` that stopped it.
  package static func write(_ bytes: Bytes, to descriptor: Int32) -> Int32 {
    var rest = bytes
    while !rest.isEmpty {
      let count = systemWrite(descriptor, rest)
      if count >= 0 {
        rest = rest.part(count..<rest.count)
      } else if errno == EAGAIN {
        var ready = pollfd(fd: descriptor, events: Int16(POLLOUT), revents: 0)
        poll(&ready, 1, -1)
      } else if errno != EINTR {
        return errno
      }
    }
    return 0
  }

  private static func isCapable(_ descriptor: Int32) -> Bool {
    isatty(descriptor) == 1 && ThisProcess.environment("TERM") != "dumb"
  }
}

private func systemWrite(_ descriptor: Int32, _ bytes: Bytes) -> Int {
  write(descriptor, bytes.baseAddress, bytes.count)
}
