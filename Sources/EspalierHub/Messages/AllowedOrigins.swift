#if Hub
  import Espalier

  /// The web pages that a browser may let call the hub, by their origins.
  struct AllowedOrigins: Sendable {
    private var origins: Set<String> = []

    /// Takes an origin as a person may write it, and returns whether it is one. `*` stands for any.
    mutating func insert(_ text: String) -> Bool {
      let pattern =
        #/([a-z][a-z0-9+.-]*)://([a-z0-9._-]+|\[[0-9a-f:.]+\])(?::([1-9][0-9]{0,4}))?/?/#
      if text == "*" {
        origins.insert(text)
      } else if let (_, scheme, host, port) = text.lowercased().wholeMatch(of: pattern)?.output {
        // A browser leaves out the usual port.
        let isUsual = port == nil || port == ["http": "80", "https": "443"][scheme]
        origins.insert("\(scheme)://\(host)" + (isUsual ? "" : ":\(port ?? "")"))
      } else {
        return false
      }
      return true
    }

    /// Lets a page read the response, whether it is a refusal or not.
    func label(_ response: inout HTTPResponse, for request: HTTPRequest) {
      guard let allowed = request.headers[.origin].flatMap(match) else { return }
      response.headers["Access-Control-Allow-Origin"] = allowed
      response.headers["Access-Control-Expose-Headers"] = "Retry-After"
      response.headers["Vary"] = "Origin"
    }

    /// The answer, if the request is a browser's asking whether it may send another.
    func preflight(_ request: HTTPRequest, methods: [String]) throws -> HTTPResponse? {
      guard request.method == "OPTIONS", let origin = request.headers[.origin],
        request.headers[.requestedMethod] != nil
      else { return nil }
      guard match(origin) != nil else {
        throw HTTPError(
          403, "wrongOrigin",
          "pages from \(quoted(origin)) may not call this hub; its operator can let them with --allow-origin"
        )
      }
      return HTTPResponse(headers: [
        "Access-Control-Allow-Methods": methods.joined(separator: ", "),
        "Access-Control-Allow-Headers": "Authorization, Content-Type, Content-Encoding",
        "Access-Control-Max-Age": "7200",
      ])
    }

    private func match(_ origin: String) -> String? {
      [origin, "*"].first(where: origins.contains)
    }
  }
#endif
