/// One user's change log, as one transaction sees it.
///
/// A mark has only the entry of its last change. A scan leaves out the marks that a newer mark on their
/// whole tree has replaced.
package protocol MarkLog: NumberedLog where Entry == Change {
  /// Keeps the newer of each change and the mark that is there. The transaction must be a write.
  func merge(_ changes: [Change]) throws -> MergeOutcome
}

/// What became of the changes that a log has merged.
package struct MergeOutcome {
  /// The numbers of the entries that are equal to a change, whether the merge wrote them or they were there.
  package var sequences: [Int64] = []
  /// How many of the changes name a node that the store lacks.
  package var withoutNode: Int = 0
  /// How many are of a flag or a tree that the store leaves out of the sync.
  package var leftOut: Int = 0

  package init() {}
}

extension MarkLog {
  /// Answers one round of a sync. `now` is this side's clock.
  package func answer(_ request: SyncRequest, now: Int64) throws -> SyncResponse {
    let offer = Offer(cursor: request.cursor, limit: request.limit, changes: request.changes)
    let takesMarks = request.kinds.contains(Change.markKind)
    let answer = try answer(offer, within: takesMarks ? 1..<Int64.max : 1..<1) { _ = try merge($0) }
    return SyncResponse(to: request, answer, now: now)
  }
}
