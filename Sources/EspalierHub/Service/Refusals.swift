#if Hub
  import Espalier
  import EspalierCommandLine

  extension HTTPError {
    static let noToken: HTTPError = HTTPError(
      401, "noToken", "send a token, as the header Authorization: Bearer TOKEN",
      headers: ["WWW-Authenticate": "Bearer"])
    static let badToken: HTTPError = HTTPError(
      401, "badToken",
      "the token is unknown or revoked, or has expired; ask the hub's operator for a new one",
      headers: ["WWW-Authenticate": #"Bearer error="invalid_token""#])

    static func pastShare(of connections: Int) -> HTTPError {
      HTTPError(
        429, "tooManyConnections",
        "one user may keep \(connections) connections open; close some, or ask the hub's operator to allow more",
        retryAfter: 5)
    }

    init(_ error: any Error) {
      if let refusal = error as? HTTPError {
        self = refusal
        return
      }
      switch (error as? EspalierError)?.code {
      case .invalidInput?, .limitExceeded?: self.init(400, "badRequest", "\(error)")
      case .unauthorized?: self = .badToken
      case .newerFormat?: self.init(400, "unknownVersion", "\(error)")
      case .wouldLose?: self.init(409, "wouldLose", "\(error)")
      case .quotaExceeded?: self.init(507, "quotaExceeded", "\(error)")
      case .busy?: self.init(503, "busy", "the hub's store is busy", retryAfter: 1)
      case .unreachable?:
        self.init(503, "unavailable", "the hub cannot reach its database", retryAfter: 1)
      default: self.init(500, "storeFailed", "the hub cannot use its store; its log has the cause")
      }
    }
  }

  extension HTTPExchange {
    /// Answers with a refusal. The cause of a fault of the hub's own goes to the log, and not to the client.
    func refuse(for error: any Error) {
      let refusal = HTTPError(error)
      if refusal.status >= 500, refusal.status != 507, !(error is HTTPError) {
        note(fault: Advice.message(for: error))
      }
      respond(refusal.response)
    }

    func refusingOnError(_ work: () throws -> Void) {
      do { try work() } catch { refuse(for: error) }
    }
  }
#endif
