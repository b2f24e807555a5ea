#if Hub
  import Espalier
  import EspalierHTTP
  import EspalierHubCore
  import Foundation

  extension HubService {
    func revokeToken(_ exchange: HTTPExchange, of caller: Gatekeeper.Caller) {
      writers.perform(for: exchange) { relay in
        try relay.revokeToken(hash: caller.tokenHash, of: caller.user.text)
        exchange.respond(HTTPResponse(accountOf: caller))
      }
    }

    func deleteAccount(_ exchange: HTTPExchange, of caller: Gatekeeper.Caller) throws {
      let body = Data(try exchange.unpackedBody(limit: 1 << 10))
      guard let deletion = try? JSONDecoder().decode(HubAPI.Deletion.self, from: body) else {
        throw HTTPError(400, "badRequest", #"the body must be {} or {"force":true}"#)
      }
      writers.perform(for: exchange) { [force = deletion.force == true] relay in
        try relay.deleteAccount(of: caller.user.text, tokenHash: caller.tokenHash, force: force)
        exchange.respond(HTTPResponse(accountOf: caller))
      }
    }
  }

  extension HTTPResponse {
    init(accountOf caller: Gatekeeper.Caller) {
      let expires = caller.expires.map { Timestamp(millisecondsSince1970: $0).description }
      self.init(json: HubAPI.Account(user: caller.user.text, expires: expires))
    }
  }
#endif
