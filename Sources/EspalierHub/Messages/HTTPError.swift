#if Hub
  import EspalierHTTP

  /// A refusal, with a code for programs and a message for people.
  struct HTTPError: Error {
    static let stopping: HTTPError = HTTPError(
      503, "stopping", "the hub is stopping", retryAfter: 1)
    static let overloaded: HTTPError = HTTPError(
      503, "busy", "the hub is taking in too many large requests", retryAfter: 5)

    let status: Int
    private let code: String
    private let message: String
    private var headers: [String: String]

    init(
      _ status: Int, _ code: String, _ message: String, retryAfter: Int? = nil,
      headers: [String: String] = [:]
    ) {
      self.status = status
      self.code = code
      self.message = message
      self.headers = headers
      self.headers["Retry-After"] = retryAfter.map(String.init)
    }

    static func bodyTooLarge(limit: Int) -> HTTPError {
      HTTPError(
        413, "bodyTooLarge", "a request's body may have \(limit) bytes, also once it is unpacked")
    }

    var response: HTTPResponse {
      HTTPResponse(
        json: HubAPI.Refusal(error: code, message: message), status: status, headers: headers)
    }
  }
#endif
