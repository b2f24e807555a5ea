#if Hub
  import Foundation

  /// A request that awaits its response. Any thread may answer it, and the first answer counts.
  /// Its lock guards the entry, the unpacked bytes and the answer.
  final class HTTPExchange: @unchecked Sendable {
    private static let codings: Set<Substring> = [
      "gzip", "x-gzip", "deflate", "br", "zstd", "compress",
    ]

    let request: HTTPRequest
    let seat: ConnectionShares.Seat

    private let loop: EventLoop
    private let requestBytes: RequestBytes
    /// The connection, which only the loop's thread may use.
    private let connection: HTTPConnection
    private let lock: NSLock = NSLock()
    private var entry: RequestLog.Entry
    private var unpackedBytes: Int = 0
    private var hasAnswer: Bool = false

    init(_ request: HTTPRequest, on connection: HTTPConnection, of server: HTTPServer) {
      self.request = request
      self.connection = connection
      loop = server.loop
      requestBytes = server.requestBytes
      seat = connection.seat
      entry = RequestLog.Entry(peer: connection.peer, method: request.method)
    }

    var isAnswered: Bool { lock.withLock { hasAnswer } }

    /// What its body counts for among the bytes of requests.
    var heldBytes: Int { request.body.count + lock.withLock { unpackedBytes } }

    /// Notes the route for the log. It must be a known one, since any other path might hold a token.
    func note(route: String) { lock.withLock { entry.route = route } }
    func note(user: String) { lock.withLock { entry.user = user } }
    func note(fault: String) { lock.withLock { entry.fault = fault } }

    /// The body, unpacked if need be. What it unpacks to counts among the bytes of requests until the answer.
    func unpackedBody(limit: Int) throws -> [UInt8] {
      // Some clients put a character set in this header, where it means nothing.
      let codings = request.list(.contentEncoding).filter(Self.codings.contains)
      guard let coding = codings.first else { return request.body }
      guard codings.count == 1, coding.hasSuffix("gzip") else {
        throw HTTPError(
          415, "unknownEncoding", "a body may be plain, or packed once with gzip",
          headers: ["Accept-Encoding": "gzip"])
      }
      let body = try Gzip.unpack(request.body, limit: limit)
      guard lock.withLock({ requestBytes.take(body.count, adding: &unpackedBytes) }) else {
        throw HTTPError.overloaded
      }
      return body
    }

    func respond(_ answer: HTTPResponse) {
      let first = lock.withLock {
        defer { hasAnswer = true }
        requestBytes.giveBack(&unpackedBytes)
        return hasAnswer ? nil : entry
      }
      guard let entry = first else { return }
      var response = answer
      response.pack(for: request)
      loop.post { [response] in self.connection.send(response, to: self.request, logging: entry) }
    }

    /// Has the connection freed as soon as the client hangs up, for a request that may take long.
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
