#if Hub
  import Espalier
  import EspalierFormats
  import EspalierHTTP
  import Foundation

  struct HTTPRequest: Sendable {
    let method: String
    let path: String
    /// As it was sent.
    let query: String
    let authorization: String?
    let body: Data

    func queryItems() throws -> [String: String] {
      var items: [String: String] = [:]
      for item in query.split(separator: "&") {
        let parts = item.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
          .compactMap { $0.replacing("+", with: " ").removingPercentEncoding }
        guard parts.count == 2, items.updateValue(parts[1], forKey: parts[0]) == nil else {
          throw HTTPError(400, "badRequest", "the query is malformed, or gives a name twice")
        }
      }
      return items
    }
  }

  struct HTTPResponse: Sendable {
    static let commonHeaders: [String: String] = [
      "Content-Type": "application/json", "Cache-Control": "no-store",
    ]

    private(set) var status: Int
    let headers: [String: String]
    private(set) var body: Data

    init(json value: some Encodable, status: Int = 200, headers: [String: String] = [:]) {
      let encoder = JSONEncoder()
      encoder.outputFormatting = [.withoutEscapingSlashes, .sortedKeys]
      (self.status, self.headers) = (status, headers)
      do { body = try encoder.encode(value) } catch {
        self.status = 500
        body = Data(#"{"error":"encodingFailed","message":"the hub cannot write its answer"}"#.utf8)
      }
      body.append(0x0A)
    }

    init(_ response: SyncResponse) {
      var text = ByteBuffer()
      text.append(json: response)
      text.append("\n")
      (status, headers, body) = (200, [:], Data(buffer: text.bytes))
    }

    init(_ response: TreeResponse) {
      let status =
        switch response.error {
        case nil: 200
        case .readOnly: 403
        case .origin: 409
        case .quota: 507
        default: 404
        }
      self.init(json: response, status: status)
    }

    var reason: String {
      switch status {
      case 200: "OK"
      case 400: "Bad Request"
      case 401: "Unauthorized"
      case 403: "Forbidden"
      case 404: "Not Found"
      case 405: "Method Not Allowed"
      case 408: "Request Timeout"
      case 409: "Conflict"
      case 413: "Content Too Large"
      case 429: "Too Many Requests"
      case 503: "Service Unavailable"
      case 507: "Insufficient Storage"
      default: "Error"
      }
    }

    /// The whole message, for a connection that libevent has no request for.
    var lastWords: Data {
      let lines = headers.merging(Self.commonHeaders) { own, _ in own }.map { "\($0): \($1)\r\n" }
      let head =
        "HTTP/1.1 \(status) \(reason)\r\n\(lines.joined())Content-Length: \(body.count)\r\nConnection: close\r\n\r\n"
      return Data(head.utf8) + body
    }
  }

  /// A refusal, with a code for programs and a message for people.
  struct HTTPError: Error {
    static let stopping: HTTPError = HTTPError(
      503, "stopping", "the hub is stopping", headers: ["Retry-After": "1"])

    let status: Int
    private let code: String
    private let message: String
    private let headers: [String: String]

    init(_ status: Int, _ code: String, _ message: String, headers: [String: String] = [:]) {
      (self.status, self.code, self.message, self.headers) = (status, code, message, headers)
    }

    var response: HTTPResponse {
      HTTPResponse(
        json: HubAPI.Refusal(error: code, message: message), status: status, headers: headers)
    }
  }
#endif
