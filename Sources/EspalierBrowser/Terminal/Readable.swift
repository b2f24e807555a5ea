import EspalierSystem

/// Waits until some descriptors have input, and returns those: none once the time has passed, and nil after a
/// signal. It uses `select`, since `poll` on macOS doesn't support devices such as /dev/tty.
func readable(among descriptors: [Int32], waiting milliseconds: Int32?) throws -> [Int32]? {
  let end = (descriptors.max() ?? 0) + 1
  guard end <= FD_SETSIZE else { throw TerminalFailure(description: "too many files are open") }
  // Swift imports no FD_SET. On a little-endian machine the words' bits follow those of the bytes.
  var set = fd_set()
  withUnsafeMutableBytes(of: &set) { bits in
    for descriptor in descriptors { bits[Int(descriptor / 8)] |= 1 << (descriptor % 8) }
  }
  var limit = timeval(tv_sec: 0, tv_usec: suseconds_t(milliseconds ?? 0) * 1_000)
  let count =
    milliseconds == nil ? select(end, &set, nil, nil, nil) : select(end, &set, nil, nil, &limit)
  guard count >= 0 else {
    if errno == EINTR { return nil }
    throw TerminalFailure.system("cannot wait for keys")
  }
  return withUnsafeBytes(of: set) { bits in
    descriptors.filter { bits[Int($0 / 8)] >> ($0 % 8) & 1 == 1 }
  }
}
