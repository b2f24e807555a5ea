#if Hub
  import Foundation

  struct HTTPRequest: Sendable {
    /// The headers that the hub heeds.
    enum Header: String {
      case authorization, expect, host, origin
      case acceptEncoding = "accept-encoding"
      case contentEncoding = "content-encoding"
      case transferEncoding = "transfer-encoding"
      case requestedMethod = "access-control-request-method"
    }

    var method: String = "-"
    var path: String = ""
    /// The query as it was sent, still escaped.
    var query: String = ""
    /// The headers' values. Those of a repeated header are joined by commas.
    var headers: [Header: String] = [:]
    /// The body as it was sent, so perhaps packed.
    var body: [UInt8] = []
    var keepsAlive: Bool = false

    var acceptsGzip: Bool {
      list(.acceptEncoding).contains { coding in
        let parts = coding.split(separator: ";q=")
        return parts.first == "gzip" && parts.dropFirst().first.flatMap { Double($0) } != 0
      }
    }

    /// A header's items, in lower case and without spaces.
    func list(_ header: Header) -> [Substring] {
      headers[header]?.lowercased().filter { !$0.isWhitespace }.split(separator: ",") ?? []
    }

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
#endif
