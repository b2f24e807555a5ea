/// One sync of a user's marks. It puts an `Exchange` into the messages for marks.
package struct MarkDialogue: Dialogue {
  package private(set) var request: SyncRequest?
  package private(set) var summary: SyncSummary = SyncSummary()

  let scope: SyncScope
  private(set) var exchange: Exchange<Change>

  package init(_ scope: SyncScope) throws {
    try scope.database.requireWritable()
    self.scope = scope
    exchange = Exchange(batchSize: scope.batchSize)
    try resume(sending: .everything)
  }

  package mutating func receive(_ response: SyncResponse) throws {
    guard let request else { return }
    let answer = try response.answer(to: request)
    summary.compareClocks(peer: response.time, own: scope.database.options.clock())
    guard try exchange.check(answer) else {
      self.request = nil
      return
    }
    try step(writing: true) { try $0.store(answer, in: $1) }
  }

  package mutating func recover(from refusal: EspalierError) throws {
    guard exchange.halveBatch(after: refusal) else { throw refusal }
    try resume(sending: exchange.scope)
  }

  /// Starts again from the stored progress.
  mutating func resume(sending marks: Exchange<Change>.Scope) throws {
    exchange.scope = marks
    try step(writing: false) { try $0.resume($1) }
  }

  private mutating func step(
    writing: Bool, _ body: (inout Exchange<Change>, MarkPeerLog) throws -> Void
  ) throws {
    let scope = scope
    try scope.withMarkLog(writing: writing) { log in
      try body(&exchange, log)
      if let (outcome, count) = log.merged { summary.add(outcome, received: count) }
    }
    summary.sent = exchange.sentCount
    request = exchange.offer.map {
      SyncRequest(
        id: SyncFormat.makeRequestID(), user: scope.user, kinds: SyncFormat.kinds,
        cursor: $0.cursor, limit: $0.limit, changes: $0.changes)
    }
  }
}
