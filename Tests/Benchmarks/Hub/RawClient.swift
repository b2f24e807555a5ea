import Foundation

/// A bare connection to the hub, light enough for thousands to share the machine with it.
final class RawClient {
  let descriptor: Int32
  let user: Int

  private let token: String
  private var received: [UInt8] = []

  /// Connects to a hub on loopback, as one of its users, by default with the token that it has made.
  init(of hub: HubProcess, user: Int, token: String? = nil) throws {
    self.user = user
    self.token = token ?? hub.tokens[user]
    #if os(Linux)
      descriptor = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
    #else
      descriptor = socket(AF_INET, SOCK_STREAM, 0)
    #endif
    var address = sockaddr_in()
    address.sin_family = sa_family_t(AF_INET)
    address.sin_port = UInt16(hub.url.port ?? 0).bigEndian
    address.sin_addr.s_addr = INADDR_LOOPBACK.bigEndian
    let status = withUnsafeBytes(of: address) {
      connect(
        descriptor, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
    }
    guard status == 0 else {
      throw BenchmarkError("cannot connect to the hub: \(String(cString: strerror(errno)))")
    }
  }

  deinit {
    close(descriptor)
  }

  /// Sends a request. `line` is its method and its path.
  func send(_ line: String, body: String = "") throws {
    let text =
      "\(line) HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer \(token)\r\nContent-Length: \(body.utf8.count)\r\n\r\n\(body)"
    guard write(descriptor, text, text.utf8.count) == text.utf8.count else {
      throw BenchmarkError("cannot write to the hub")
    }
  }

  /// Reads once, and returns the response if that completes it.
  func receive() throws -> String? {
    let count = withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 4_096) { chunk in
      let count = read(descriptor, chunk.baseAddress, chunk.count)
      received += chunk.prefix(max(count, 0))
      return count
    }
    guard count > 0 else { throw BenchmarkError("the hub closed a connection") }
    guard received.suffix(2).elementsEqual("}\n".utf8) else { return nil }
    defer { received = [] }
    return String(decoding: received, as: UTF8.self)
  }

  /// Throws if the hub has answered or closed any of the clients.
  static func requireSilence(of clients: [RawClient]) throws {
    guard ready(among: clients, within: 0).isEmpty else {
      throw BenchmarkError("some devices did not keep waiting")
    }
  }

  /// Returns the indexes of the clients that have something to read within `timeout` milliseconds.
  static func ready(among clients: [RawClient], within timeout: Int32) -> [Int] {
    var watches = clients.map { pollfd(fd: $0.descriptor, events: Int16(POLLIN), revents: 0) }
    poll(&watches, nfds_t(watches.count), timeout)
    return watches.indices.filter { watches[$0].revents != 0 }
  }
}
