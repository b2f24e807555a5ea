#if Hub
  import CEspalierServer
  import Espalier
  import EspalierFormats
  import Foundation

  struct HTTPResponse: Sendable {
    /// The largest body that is never packed. One that fits a packet gains nothing by it.
    private static let largestPlain: Int = 1_400

    private(set) var status: Int = 200
    var headers: [String: String] = [:]
    private(set) var body: [UInt8] = []
    private var type: String = "application/json"

    init(json value: some Encodable, status: Int = 200, headers: [String: String] = [:]) {
      let encoder = JSONEncoder()
      encoder.outputFormatting = [.withoutEscapingSlashes, .sortedKeys]
      self.status = status
      self.headers = headers
      do { body = Array(try encoder.encode(value)) } catch {
        self.status = 500
        body = Array(
          #"{"error":"encodingFailed","message":"the hub cannot write its answer"}"#.utf8)
      }
      body.append(0x0A)
    }

    init(text: String, type: String) {
      body = Array(text.utf8)
      self.type = type
    }

    /// Creates a response without content.
    init(headers: [String: String]) {
      status = 204
      self.headers = headers
    }

    init(_ response: SyncResponse) {
      var text = ByteBuffer()
      text.append(json: response)
      text.append("\n")
      body = Array(text.bytes)
    }

    init(_ response: TreeResponse) {
      let status =
        switch response.error {
        case nil: 200
        case .readOnly: 403
        case .origin, .replaced, .roles: 409
        case .deleted: 410
        case .quota: 507
        default: 404
        }
      self.init(json: response, status: status)
    }

    /// Packs a large body, if the request allows it.
    mutating func pack(for request: HTTPRequest) {
      guard body.count > Self.largestPlain, request.acceptsGzip, let packed = Gzip.pack(body) else {
        return
      }
      body = packed
      headers["Content-Encoding"] = "gzip"
    }

    /// The whole message, as it goes to the client.
    func bytes(for request: HTTPRequest, date: String) -> [UInt8] {
      var head = "HTTP/1.1 \(status) \(reason)\r\nDate: \(date)\r\nCache-Control: no-store\r\n"
      head += request.keepsAlive ? "Connection: keep-alive\r\n" : "Connection: close\r\n"
      if status != 204 { head += "Content-Type: \(type)\r\nContent-Length: \(body.count)\r\n" }
      for (name, value) in headers { head += "\(name): \(value)\r\n" }
      head += "\r\n"
      return Array(head.utf8) + (request.method == "HEAD" ? [] : body)
    }

    private var reason: String {
      status == 499
        ? "Client Closed Request" : String(cString: http_status_str(http_status(UInt32(status))))
    }
  }
#endif
