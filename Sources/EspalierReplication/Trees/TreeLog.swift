import EspalierBase

/// A synced tree's base and log, as one transaction sees them. A register has only the entry of its
/// last change.
package protocol TreeLog: NumberedLog {
  var origin: String { get }

  func manifest() throws -> BaseManifest

  /// Nil if there is no chunk with that number.
  func chunk(_ number: Int) throws -> String?

  /// Visits the entries after `sequence` in order, while `body` returns true.
  func scan(after sequence: Int64, while body: (Int64, TreeChange) throws -> Bool) throws

  /// Keeps every removal, and the better value of each register. The transaction must be a write.
  func merge(_ changes: [TreeChange]) throws
}

/// As much of a tree's log as one message holds.
package struct TreeBatch {
  package private(set) var changes: [TreeChange] = []
  /// The sequence number that it reaches.
  package private(set) var end: Int64
  package private(set) var hasMore: Bool = false
  private let limit: Int
  private var bytes: Int = 0

  package init(logEnd: Int64, limit: Int) {
    end = logEnd
    self.limit = min(limit, SyncFormat.batchChanges)
  }

  /// Returns whether there was room.
  package mutating func add(_ sequence: Int64, _ change: TreeChange) -> Bool {
    bytes += change.bytes
    hasMore = changes.count >= limit || bytes > SyncFormat.batchBytes
    if hasMore { end = sequence - 1 } else { changes.append(change) }
    return !hasMore
  }
}

extension TreeLog {
  /// Answers a fetch or a round of a sync. As with marks, the request's changes are taken only if the
  /// sender then has the whole log. `now` is this side's clock.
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
    let start = try sequence(of: request.cursor)
    var batch = TreeBatch(logEnd: try lastSequence(), limit: request.limit ?? .max)
    try scan(after: start ?? 0) { batch.add($0, $1) }
    var end = batch.end
    if start != nil, !batch.hasMore, let changes = request.changes, !changes.isEmpty {
      try StampClock.check(received: changes.lazy.map(\.newestStamp).max() ?? 0, now: now)
      try merge(changes)
      end = try lastSequence()
    }
    response.restarted = start == nil
    response.more = batch.hasMore
    response.cursor = try cursor(at: end).description
    response.changes = batch.changes
    return response
  }
}
