import Foundation

/// A TCP socket on loopback that gives up on a silent peer.
final class Socket: Sendable {
  struct Failed: Error {}

  private let descriptor: Int32

  private init(descriptor: Int32) throws {
    guard descriptor >= 0 else { throw Failed() }
    self.descriptor = descriptor
    var limit = timeval(tv_sec: 20, tv_usec: 0)
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &limit, socklen_t(MemoryLayout<timeval>.size))
  }

  convenience init(connectingTo port: Int) throws {
    try self.init(port: port, connect)
  }

  static func listening() throws -> Socket {
    try Socket(port: 0) { bind($0, $1, $2) | listen($0, 16) }
  }

  private convenience init(
    port: Int, _ attach: (Int32, UnsafePointer<sockaddr>, socklen_t) -> Int32
  ) throws {
    #if canImport(Glibc)
      let kind = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
    #else
      let kind = SOCK_STREAM
    #endif
    try self.init(descriptor: socket(AF_INET, kind, 0))
    var address = sockaddr_in()
    address.sin_family = sa_family_t(AF_INET)
    address.sin_port = UInt16(port).bigEndian
    address.sin_addr.s_addr = INADDR_LOOPBACK.bigEndian
    let status = withUnsafePointer(to: address) {
      $0.withMemoryRebound(to: sockaddr.self, capacity: 1) { attach(descriptor, $0, 16) }
    }
    guard status == 0 else { throw Failed() }
  }

  deinit {
    close(descriptor)
  }

  var port: Int {
    var address = sockaddr()
    var size = socklen_t(16)
    getsockname(descriptor, &address, &size)
    return Int(unsafeBitCast(address, to: sockaddr_in.self).sin_port.bigEndian)
  }

  func accepted() throws -> Socket {
    try Socket(descriptor: accept(descriptor, nil, nil))
  }

  func send(_ text: String) {
    _ = sendto(descriptor, text, text.utf8.count, Int32(MSG_NOSIGNAL), nil, 0)
  }

  /// What arrives until it ends with some text, or the peer closes.
  func receive(through end: String = "}\n") -> String {
    var bytes = [UInt8]()
    var chunk = [UInt8](repeating: 0, count: 1 << 16)
    while !bytes.reversed().starts(with: end.utf8.reversed()) {
      let count = read(descriptor, &chunk, chunk.count)
      guard count > 0 || (count < 0 && errno == EINTR) else { break }
      bytes += chunk.prefix(max(count, 0))
    }
    return String(decoding: bytes, as: UTF8.self)
  }

  func shutDown() {
    shutdown(descriptor, Int32(SHUT_RDWR))
  }
}
