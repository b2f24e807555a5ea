#if Hub
  import Espalier
  import EspalierHTTP
  import EspalierHubCore
  import Foundation

  extension HubService {
    func serveTree(_ exchange: HTTPExchange) throws {
      let (user, tokenHash) = try authenticate(exchange)
      var request = try EspalierError.locating("this is not a request for \(exchange.request.path)")
      {
        try Self.decode(exchange.request)
      }
      try require(request.user, toBe: user)
      let changes = request.changes ?? []
      guard changes.count <= limits.batchChanges, (try? SyncFormat.check(batch: changes)) != nil
      else {
        throw HTTPError(
          413, "batchTooLarge",
          "a request may hold \(counted(limits.batchChanges, "change")), with \(SyncFormat.batchBytes) bytes of ids, names and values; send fewer"
        )
      }
      request.limit = min(request.limit ?? .max, limits.batchChanges)
      try request.check()
      if request.action == .wait {
        return try admit(
          WaitingRoom.Waiter(
            exchange: exchange, user: user, tokenHash: tokenHash,
            cursor: SyncFormat.required(request.cursor, "cursor"),
            deadline: .now + .seconds(min(HubAPI.usualWait, limits.waitSeconds)), request: request))
      }
      guard request.writes else {
        return exchange.respond(HTTPResponse(try storage.answer(pull: request)))
      }
      let address = request.address
      writers.trees.submit(request, size: changes.count + exchange.request.body.count / 1_000) {
        [self] result in
        switch result {
        case .failure(let error): refuse(exchange, for: error)
        case .success(let response):
          // The writer is kept from long encodings.
          workers.run(weight: 100 * (response.changes?.count ?? 0)) {
            exchange.respond(HTTPResponse(response))
          }
          if response.error == nil, response.chunk == nil { recheck(room.audience(of: address)) }
        }
      }
    }

    private static func decode(_ http: HTTPRequest) throws -> TreeRequest {
      struct Header: Decodable { let version: Int }
      do {
        let request = try JSONDecoder().decode(TreeRequest.self, from: http.body)
        guard HubAPI.path(of: request.action) == http.path else {
          throw EspalierError(.invalidInput, "its action is \(quoted(request.action.rawValue))")
        }
        return request
      } catch {
        // Another version's request may look malformed.
        try (try? JSONDecoder().decode(Header.self, from: http.body)).map {
          try SyncFormat.check(version: $0.version)
        }
        throw (error as? DecodingError).map { EspalierError(.invalidInput, $0.cause) } ?? error
      }
    }
  }

  extension DecodingError {
    fileprivate var cause: String {
      func path(_ keys: [any CodingKey]) -> String {
        quoted(keys.map { $0.intValue.map(String.init) ?? $0.stringValue }.joined(separator: "."))
      }
      return switch self {
      case .keyNotFound(let key, let context): "\(path(context.codingPath + [key])) is missing"
      case .typeMismatch(_, let context), .valueNotFound(_, let context),
        .dataCorrupted(let context):
        context.codingPath.isEmpty
          ? "it is not a whole JSON object" : "\(path(context.codingPath)) has a wrong value"
      @unknown default: "it is malformed"
      }
    }
  }
#endif
