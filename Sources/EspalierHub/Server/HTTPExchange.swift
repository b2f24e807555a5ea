#if Hub
  import Foundation

  /// A request that awaits its response. Any thread may answer it, and the first answer counts.
  /// Its lock guards the entry and the answer.
  final class HTTPExchange: @unchecked Sendable {
    let request: HTTPRequest

    private let loop: EventLoop
    /// Confined to the loop.
    private let connection: HTTPConnection
    private let lock: NSLock = NSLock()
    private var entry: RequestLog.Entry
    private var hasAnswer: Bool = false

    init(_ request: HTTPRequest, on connection: HTTPConnection, loop: EventLoop) {
      (self.request, self.connection, self.loop) = (request, connection, loop)
      entry = RequestLog.Entry(peer: connection.peer, method: request.method)
    }

    var isAnswered: Bool { lock.withLock { hasAnswer } }

    /// Only a known route is logged, since any other path might hold a token.
    func note(route: String) { lock.withLock { entry.route = route } }
    func note(user: String) { lock.withLock { entry.user = user } }
    func note(fault: String) { lock.withLock { entry.fault = fault } }

    func respond(_ response: HTTPResponse) {
      let first = lock.withLock {
        defer { hasAnswer = true }
        return hasAnswer ? nil : entry
      }
      guard let entry = first else { return }
      loop.post { self.connection.send(response, logging: entry) }
    }

    /// For a request that may take long: frees its connection as soon as the client hangs up.
    func endIfAbandoned() {
      loop.post { [self] in
        guard !isAnswered else { return }
        connection.onHangUp {
          self.respond(
            HTTPError(499, "abandoned", "the client closed its side of the connection").response)
        }
      }
    }
  }
#endif
