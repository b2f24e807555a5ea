import Espalier
import EspalierSystem

/// Reads single keys from the person at the terminal.
package struct Keyboard {
  /// Fails unless standard input and standard error are a terminal that this process has in front.
  package init?() {
    guard isatty(STDIN_FILENO) == 1, isatty(STDERR_FILENO) == 1,
      [getpgrp(), -1].contains(tcgetpgrp(STDIN_FILENO))
    else { return nil }
  }

  /// Waits for one of some keys, in either case. It is nil for Escape, Ctrl-C and the end of the input.
  ///
  /// Ctrl-C is read as a key, so that the terminal is always put back as it was.
  package func key(among keys: String) throws -> Character? {
    var original = termios()
    guard tcgetattr(STDIN_FILENO, &original) == 0 else { throw Failure("cannot use the terminal") }
    var raw = original
    raw.c_lflag &= ~tcflag_t(ECHO | ICANON | ISIG)
    withUnsafeMutableBytes(of: &raw.c_cc) {
      $0[Int(VMIN)] = 1
      $0[Int(VTIME)] = 0
    }
    guard tcsetattr(STDIN_FILENO, TCSANOW, &raw) == 0 else {
      throw Failure("cannot use the terminal")
    }
    defer { tcsetattr(STDIN_FILENO, TCSANOW, &original) }
    var byte: UInt8 = 0
    while read(STDIN_FILENO, &byte, 1) == 1, ![3, 4, 27].contains(byte) {
      let key = Character(Unicode.Scalar(byte == 0x0D ? 0x0A : byte.asciiLowercased))
      if keys.contains(key) { return key }
    }
    return nil
  }
}
