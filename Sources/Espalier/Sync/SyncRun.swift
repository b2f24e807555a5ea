/// Carries one exchange over a transport, and gets what it can past a peer's limits.
struct SyncRun<Transport: SyncTransport> {
  let database: Database
  let transport: Transport
  var exchange: SyncExchange

  mutating func run() async throws -> SyncSummary {
    if try await refusalOfExchange() != nil {
      try await offerSetBySet()
      try await update { try $0.offer(nil) }
      if let refusal = try await refusalOfExchange() { throw refusal }
    }
    return exchange.summary
  }

  /// A peer refuses a whole request that would pass its quota, and sends nothing back. So this first
  /// offers nothing, and then each flag of each tree alone. One of them may make room for another.
  private mutating func offerSetBySet() async throws {
    try await update { try $0.offer(MarkSet(profile: 0, flag: .open)) }
    if let refusal = try await refusalOfExchange() { throw refusal }
    var waiting = try await database.offload { [exchange] in try exchange.unsentSets() }
    while !waiting.isEmpty {
      var refused: [(set: MarkSet, tree: String)] = []
      var cause: EspalierError?
      for lane in waiting {
        try await update { try $0.offer(lane.set) }
        guard let refusal = try await refusalOfExchange() else { continue }
        refused.append(lane)
        cause = cause ?? refusal
      }
      if let cause, refused.count == waiting.count {
        let trees = listed(Set(refused.map(\.tree)).sorted())
        throw EspalierError(cause.code, "all was synced but some marks of \(trees): \(cause)")
      }
      waiting = refused
    }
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
    exchange = try await database.offload { [exchange] in
      var next = exchange
      try step(&next)
      return next
    }
  }
}
