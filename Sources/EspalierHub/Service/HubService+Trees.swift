#if Hub
  import Espalier
  import EspalierHTTP
  import EspalierHubCore
  import Foundation

  extension HubService {
    func serveTree(_ exchange: HTTPExchange, for caller: Gatekeeper.Caller) throws {
      let body = Data(try exchange.unpackedBody(limit: limits.bodyBytes))
      let path = exchange.request.path
      var request = try EspalierError.locating("this is not a request for \(path)") {
        try Self.decode(body, at: path)
      }
      try caller.require(toBe: request.user)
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
      // A wait with an empty cursor is answered at once, as any other read is.
      if request.action == .wait,
        case let cursor = try SyncFormat.required(request.cursor, "cursor"), !cursor.isEmpty
      {
        let seconds = min(HubAPI.usualWait, limits.waitSeconds)
        return try room.admit(
          Waiter(exchange, of: caller, cursor: cursor, seconds: seconds, request: request))
      }
      guard request.writes else {
        let response = try storage.answer(pull: request)
        if response.changes?.isEmpty != true { try caller.requireToken(in: storage) }
        return send(response, in: exchange)
      }
      if request.action == .accept {
        let hash = Invitation.hash(code: try SyncFormat.required(request.code, "code"))
        guard let address = try storage.address(ofInvitation: hash) else {
          return send(TreeResponse(refusing: request, for: .invitation), in: exchange)
        }
        request.tree = address.description
      } else if let refusal = try storage.refusal(ofStrangers: request) {
        // A stranger must not get as far as the owner's lock.
        return send(refusal, in: exchange)
      }
      let count = changes.count
      writers.trees.submit(request, of: caller, size: count + body.count / 1_000) { [self] result in
        exchange.refusingOnError {
          let response = try result.get()
          // The writer is kept from long encodings.
          work(on: exchange, weight: 100 * (response.changes?.count ?? 0)) {
            self.send(response, in: exchange, offered: count)
          }
        }
      }
    }

    private func send(_ response: TreeResponse, in exchange: HTTPExchange, offered: Int = 0) {
      let isTaken = response.more == false && response.restarted == false
      metrics.addChanges(received: isTaken ? offered : 0, sent: response.changes?.count ?? 0)
      exchange.respond(HTTPResponse(response))
    }

    private static func decode(_ body: Data, at path: String) throws -> TreeRequest {
      struct Header: Decodable { let version: Int }
      do {
        let request = try JSONDecoder().decode(TreeRequest.self, from: body)
        guard HubAPI.path(of: request.action) == path else {
          throw EspalierError(.invalidInput, "its action is \(quoted(request.action.rawValue))")
        }
        return request
      } catch {
        // Another version's request may look malformed.
        try (try? JSONDecoder().decode(Header.self, from: body)).map {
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
