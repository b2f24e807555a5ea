import EspalierBase

/// Carries one exchange over a transport, and gets what it can past a peer's limits.
package struct SyncRun<Transport: SyncTransport> {
  private let transport: Transport
  private var exchange: SyncExchange

  package init(_ exchange: SyncExchange, through transport: Transport) {
    self.exchange = exchange
    self.transport = transport
  }

  package mutating func run() async throws -> SyncSummary {
    if try await refusalOfExchange() != nil {
      try await offerInParts()
      if let refusal = try await refusal(of: nil) { throw refusal }
    }
    return exchange.summary
  }

  /// A peer refuses a whole request that would pass its quota, and sends nothing back. So this first
  /// offers nothing, and then the lanes in turn: twice as many after a success, and one after a
  /// refusal. A lane that is taken may make room for another.
  private mutating func offerInParts() async throws {
    if let refusal = try await refusal(of: LogPart()) { throw refusal }
    var waiting = try await exchange.replica.offload { [exchange] in try exchange.unsentLanes() }
    while !waiting.isEmpty {
      var rest = waiting[...]
      var count = 1
      var refused: [LogPart] = []
      var cause: EspalierError?
      while !rest.isEmpty {
        let lanes = rest.prefix(count)
        let refusal = try await refusal(of: lanes.reduce(into: LogPart()) { $0.formUnion($1) })
        if let refusal, lanes.count == 1 {
          refused += lanes
          cause = cause ?? refusal
        }
        if refusal == nil || lanes.count == 1 { rest = rest.dropFirst(count) }
        count = refusal == nil ? 2 * count : 1
      }
      if let cause, refused.count == waiting.count {
        let trees = listed(Set(refused.flatMap(\.lanes).map(\.tree.text)).sorted())
        throw EspalierError(cause.code, "all was synced but some marks of \(trees): \(cause)")
      }
      waiting = refused
    }
  }

  private mutating func refusal(of part: LogPart?) async throws -> EspalierError? {
    try await update { try $0.offer(part) }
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
