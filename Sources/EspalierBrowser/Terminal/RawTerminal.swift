import EspalierSystem

/// A terminal in the state that a full-screen program needs, until it is closed or the process ends.
final class RawTerminal {
  /// Switches to the second screen, with no cursor or wrapping, and with reports of the mouse and of pastes.
  private static let enter: StaticString =
    "\u{1B}[?1049h\u{1B}[?25l\u{1B}[?7l\u{1B}[?1000h\u{1B}[?1006h\u{1B}[?2004h"
  private static let leave: StaticString =
    "\u{1B}[?2004l\u{1B}[?1006l\u{1B}[?1000l\u{1B}[0m\u{1B}[?7h\u{1B}[?25h\u{1B}[?1049l"
  /// The signals that restore the terminal and kill the process. Those that ask it to end are the caller's.
  private static let fatalSignals: [Int32] = [
    SIGALRM, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGSEGV, SIGBUS,
  ]
  private static let otherSignals: [Int32] = [SIGTSTP, SIGCONT, SIGWINCH]

  // Signal handlers can reach nothing but globals. These are set before any handler is.
  private nonisolated(unsafe) static var descriptor: Int32 = -1
  private nonisolated(unsafe) static var original: termios = termios()
  private nonisolated(unsafe) static var isRaw: sig_atomic_t = 0
  private nonisolated(unsafe) static var bell: Int32 = -1

  let descriptor: Int32

  /// Takes over the terminal. Signals that need no instant action are written to `bell`, as their numbers.
  init(descriptor: Int32, bell: Int32) throws {
    self.descriptor = descriptor
    Self.descriptor = descriptor
    Self.bell = bell
    // In the background this stops the process, until the terminal is its own and in a known state.
    guard tcdrain(descriptor) == 0, tcgetattr(descriptor, &Self.original) == 0 else {
      throw TerminalFailure.system("cannot use the terminal")
    }
    var signals = sigset_t()
    sigemptyset(&signals)
    for number in Self.fatalSignals + Self.otherSignals {
      sigaddset(&signals, number)
      signal(number) { RawTerminal.handle($0) }
    }
    pthread_sigmask(SIG_UNBLOCK, &signals, nil)
    try resume()
  }

  var size: Size {
    var window = winsize()
    guard ioctl(descriptor, UInt(TIOCGWINSZ), &window) == 0, window.ws_col > 0, window.ws_row > 0
    else { return Size(columns: 80, lines: 24) }
    return Size(columns: Int(window.ws_col), lines: Int(window.ws_row))
  }

  func restore() {
    Self.restore()
  }

  func close() {
    restore()
    for number in Self.fatalSignals + Self.otherSignals { signal(number, SIG_DFL) }
  }

  /// Stops the process until the shell lets it go on. It returns at once if there is no shell to do that.
  func suspend() {
    restore()
    signal(SIGTSTP, SIG_DFL)
    raise(SIGTSTP)
    signal(SIGTSTP) { RawTerminal.handle($0) }
  }

  /// Stops the process while it is in the background. Returns false once `stop` is readable, which
  /// a call on the terminal would not: it would stop the process again.
  static func awaitForeground(on descriptor: Int32, until stop: Int32) throws -> Bool {
    // A process that no shell looks after can't be stopped. It goes on, to an error.
    for _ in 0..<100 {
      guard try readable(among: [stop], waiting: 0) == [] else { return false }
      guard ![getpgrp(), -1].contains(tcgetpgrp(descriptor)) else { break }
      raise(SIGTTOU)
    }
    return true
  }

  /// Makes the terminal raw. Ctrl-C and Ctrl-Z stay signals, so that they work while an action takes long.
  func resume() throws {
    var raw = Self.original
    raw.c_lflag &= ~tcflag_t(ECHO | ICANON | IEXTEN)
    raw.c_iflag &= ~tcflag_t(IXON | ICRNL)
    withUnsafeMutableBytes(of: &raw.c_cc) {
      $0[Int(VMIN)] = 1
      $0[Int(VTIME)] = 0
    }
    while tcsetattr(descriptor, TCSANOW, &raw) != 0 {
      guard errno == EINTR else { throw TerminalFailure.system("cannot use the terminal") }
    }
    guard Self.isRaw == 0 else { return }
    Self.isRaw = 1
    try send(Self.enter.description)
  }

  func send(_ text: String) throws {
    var rest: ArraySlice<UInt8> = Array(text.utf8)[...]
    while !rest.isEmpty {
      let count = rest.withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
      guard count >= 0 || errno == EINTR else {
        throw TerminalFailure.system("cannot write to the terminal")
      }
      rest = rest.dropFirst(max(count, 0))
    }
  }

  /// Reads what has been typed. There must be some input.
  func receive() throws -> ArraySlice<UInt8> {
    var bytes = [UInt8](repeating: 0, count: 4_096)
    let count = read(descriptor, &bytes, bytes.count)
    guard count > 0 || (count < 0 && errno == EINTR) else {
      throw TerminalFailure(description: "the terminal has gone")
    }
    return bytes.prefix(max(count, 0))
  }

  private static func handle(_ number: Int32) {
    let saved = errno
    defer { errno = saved }
    if number == SIGTSTP || number == SIGCONT || number == SIGWINCH {
      var byte = UInt8(truncatingIfNeeded: number)
      _ = write(bell, &byte, 1)
    } else {
      restore()
      signal(number, SIG_DFL)
      raise(number)
    }
  }

  /// Puts the terminal back, and is safe in a signal handler. If that fails, the terminal has gone anyway.
  private static func restore() {
    guard isRaw == 1 else { return }
    isRaw = 0
    _ = write(descriptor, leave.utf8Start, leave.utf8CodeUnitCount)
    // Mouse reports that are still on their way would land at the shell's prompt.
    tcsetattr(descriptor, TCSAFLUSH, &original)
  }
}
