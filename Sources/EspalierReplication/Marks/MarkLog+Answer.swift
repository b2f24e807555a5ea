extension MarkLog {
  /// One round of a sync, from the side that answers. `now` is this side's clock.
  ///
  /// The request's changes are taken only if the sender then has the whole log. So its cursor
  /// covers them: they are not echoed, and a restore that loses them makes the cursor misfit.
  package func answer(_ request: SyncRequest, now: Int64) throws -> SyncResponse {
    let start = try sequence(of: request.cursor)
    var batch =
      request.kinds.contains(Change.markKind)
      ? try batch(after: start ?? 0, limit: request.limit) : Batch(end: try lastSequence())
    if start != nil, !batch.hasMore, !request.changes.isEmpty {
      _ = try merge(request.changes)
      batch.end = try lastSequence()
    }
    return SyncResponse(
      version: SyncFormat.version, id: request.id, kinds: SyncFormat.kinds, restarted: start == nil,
      more: batch.hasMore, cursor: try cursor(at: batch.end).description, time: now,
      changes: batch.changes)
  }
}
