#if Hub
  import Espalier
  import Foundation

  extension HTTPError {
    static let noToken: HTTPError = HTTPError(
      401, "noToken", "send a token, as the header Authorization: Bearer TOKEN",
      headers: ["WWW-Authenticate": "Bearer"])
    static let badToken: HTTPError = HTTPError(
      401, "badToken",
      "the token is unknown or revoked; make a new one with `espalier-hub token create`",
      headers: ["WWW-Authenticate": #"Bearer error="invalid_token""#])

    init(_ error: any Error) {
      if let refusal: HTTPError = error as? HTTPError {
        self = refusal
        return
      }
      switch (error as? EspalierError)?.code {
      case .invalidInput?, .limitExceeded?: self.init(400, "badRequest", "\(error)")
      case .newerFormat?: self.init(400, "unknownVersion", "\(error)")
      case .quotaExceeded?: self.init(507, "quotaExceeded", "\(error)")
      case .busy?: self.init(503, "busy", "the hub's store is busy", headers: ["Retry-After": "1"])
      default: self.init(500, "storeFailed", "the hub cannot use its store; its log has the cause")
      }
    }
  }

  extension SyncRequest {
    private struct Versioned: Decodable {
      let version: Int
    }

    init(body: Data) throws {
      do {
        self = try JSONDecoder().decode(SyncRequest.self, from: body)
      } catch {
        // Another version's request may well look malformed.
        if let versioned: Versioned = try? JSONDecoder().decode(Versioned.self, from: body) {
          try SyncFormat.check(version: versioned.version)
        }
        throw HTTPError(400, "badRequest", "this is not a sync request: \(Self.describe(error))")
      }
    }

    private static func describe(_ error: any Error) -> String {
      func place(_ path: [any CodingKey]) -> String {
        path.isEmpty
          ? "the body"
          : quoted(
            path.map { $0.intValue.map(String.init) ?? $0.stringValue }.joined(separator: "."))
      }
      return switch error as? DecodingError {
      case .keyNotFound(let key, let context): "\(place(context.codingPath + [key])) is missing"
      case .typeMismatch(_, let context), .valueNotFound(_, let context):
        "\(place(context.codingPath)) has the wrong type"
      case nil: "\(error)"
      default: "the body is not valid JSON, or is cut off"
      }
    }
  }
#endif
