/// Where a user's change log ended when it was read.
public struct LogPosition: Hashable, Sendable {
  /// What to pass next time, to get only the later changes.
  public let cursor: String
  /// Whether the cursor that was passed didn't fit this log, so that everything was given.
  public let didRestart: Bool
}

extension NumberedLog {
  /// Passes the entries past a cursor to `body`, or all of them if the cursor doesn't fit.
  func forEach(since cursor: String?, _ body: (Entry) throws -> Void) throws -> LogPosition {
    let start = try sequence(of: cursor)
    try scan(after: start ?? 0) { _, change in
      try body(change)
      return true
    }
    return LogPosition(cursor: try end().description, didRestart: start == nil)
  }
}

extension Store {
  /// Passes a user's change log to `body`, for a peer that can only be reached one way.
  ///
  /// - Parameters:
  ///   - user: Whose marks to give.
  ///   - tree: The name of the one tree whose marks to give, or nil for all.
  ///   - cursor: What an earlier call returned, to give only what has changed since.
  ///   - body: Called with each change.
  /// - Complexity: O(log entries past the cursor)
  @discardableResult
  public func forEachChange(
    user: String, only tree: String? = nil, since cursor: String? = nil,
    _ body: (Change) throws -> Void
  ) throws -> LogPosition {
    try database.read {
      try StoredMarkLog(user: user, only: tree, in: $0).forEach(since: cursor, body)
    }
  }

  /// Merges changes into a user's marks, whoever wrote them, in one durable transaction. Repeats
  /// and any order are harmless.
  ///
  /// - Complexity: O(changes × depth)
  @discardableResult
  public func apply(_ changes: [Change], user: String) throws -> SyncSummary {
    var summary = SyncSummary()
    guard !changes.isEmpty else { return summary }
    try database.write {
      summary.add(
        try StoredMarkLog(user: user, in: $0).merge(changes), received: changes.count)
    }
    return summary
  }
}
