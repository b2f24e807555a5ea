import EspalierBase

/// Carries one exchange over a transport, and gets what it can past a peer's limits.
package struct SyncRun<Transport: SyncTransport> {
  private let transport: Transport
  private var exchange: SyncExchange

  package init(_ exchange: SyncExchange, through transport: Transport) {
    (self.exchange, self.transport) = (exchange, transport)
  }

  package mutating func run() async throws -> SyncSummary {
    if try await refusalOfExchange() != nil {
      try await offerInParts()
      if let refusal = try await refusal(of: nil) { throw refusal }
    }
    return exchange.summary
  }

  /// A peer refuses a whole request that would pass its quota, and sends nothing back. So this first
  /// offers nothing, and then halves the lanes until each is taken, or refused alone. One that is
  /// taken may make room for another.
  private mutating func offerInParts() async throws {
    if let refusal = try await refusal(of: []) { throw refusal }
    var waiting = try await exchange.replica.offload { [exchange] in try exchange.unsentLanes() }
    while !waiting.isEmpty {
      var parts = [waiting[...]]
      var refused: [Lane] = []
      var cause: EspalierError?
      while let part = parts.popLast() {
        guard let refusal = try await refusal(of: Set(part)) else { continue }
        if part.count > 1 {
          parts += [part.dropFirst(part.count / 2), part.prefix(part.count / 2)]
        } else {
          (refused, cause) = (refused + part, cause ?? refusal)
        }
      }
      if let cause, refused.count == waiting.count {
        let trees = listed(Set(refused.map(\.tree.text)).sorted())
        throw EspalierError(cause.code, "all was synced but some marks of \(trees): \(cause)")
      }
      waiting = refused
    }
  }

  private mutating func refusal(of lanes: Set<Lane>?) async throws -> EspalierError? {
    try await update { try $0.offer(lanes) }
    return try await refusalOfExchange()
  }

  /// Takes the exchange to its end, or returns the peer's refusal for its quota.
  private mutating func refusalOfExchange() async throws -> EspalierError? {
    while let request = exchange.request {
      try Task.checkCancellation()
      let response: SyncResponse
      do {
        response = try await transport.response(to: request)
      } catch let error as EspalierError where error.code == .quotaExceeded {
        return error
      } catch let error as EspalierError
        where error.code == .batchTooLarge && request.changes.count > 1
      {
        try await update { try $0.halveBatch() }
        continue
      }
      try await update { try $0.receive(response) }
    }
    return nil
  }

  private mutating func update(_ step: @escaping @Sendable (inout SyncExchange) throws -> Void)
    async throws
  {
    exchange = try await exchange.replica.offload { [exchange] in
      var next = exchange
      try step(&next)
      return next
    }
  }
}
