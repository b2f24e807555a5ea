import EspalierBase

/// A synced tree's base and log, as one transaction sees them. A register has only the entry of its
/// last change.
package protocol TreeLog: NumberedLog where Entry == TreeChange {
  var origin: String { get }

  func manifest() throws -> BaseManifest

  /// The text of a chunk of the base, or nil if none has that number.
  func chunk(_ number: Int) throws -> String?

  /// Keeps every removal, and the better value of each register. The transaction must be a write.
  func merge(_ changes: [TreeChange]) throws
}

extension TreeChange: LogEntry {}

extension TreeLog {
  /// Answers a fetch or a round of a sync. `now` is this side's clock.
  package func answer(_ request: TreeRequest, now: Int64) throws -> TreeResponse {
    var response = TreeResponse(to: request)
    if request.action == .fetch, request.chunk == nil {
      response.base = try manifest()
      return response
    }
    guard try SyncFormat.required(request.origin, "origin") == origin else {
      return TreeResponse(refusing: request, for: .origin)
    }
    if request.action == .fetch, let number = request.chunk {
      guard let text = try chunk(number) else {
        throw EspalierError(.invalidInput, "the base has no chunk \(number)")
      }
      response.text = text
      return response
    }
    let offer = Offer(
      cursor: request.cursor, limit: request.limit ?? .max, changes: request.changes ?? [])
    let answer = try answer(offer) { changes in
      try StampClock.check(received: changes.lazy.map(\.newestStamp).max() ?? 0, now: now)
      try merge(changes)
    }
    response.restarted = answer.restarted
    response.more = answer.more
    response.cursor = answer.cursor
    response.changes = answer.changes
    return response
  }
}
