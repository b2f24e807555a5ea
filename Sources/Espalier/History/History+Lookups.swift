import EspalierSQLite

/// The look-ups that find what a person means to undo or redo.
extension History {
  /// A user's last step that is neither undone, nor an undo, nor a purge.
  func stepToUndo(of user: String, skipping skipped: Set<Int>) throws -> HistoryStep? {
    try lastStep(of: user, where: "undoes ISNULL", skipping: skipped)
  }

  /// A user's last undo of an edit, if it stands and they have made no edit since.
  func stepToRedo(of user: String, skipping skipped: Set<Int>) throws -> HistoryStep? {
    try lastStep(
      of: user,
      where: """
        step.number > (SELECT max(number) FROM step WHERE tree = ?1 AND author = ?3 AND undoes ISNULL)
        AND EXISTS (
          SELECT 1 FROM step AS edit WHERE edit.tree = ?1 AND edit.number = step.undoes AND edit.undoes ISNULL)
        """, skipping: skipped)
  }

  private func lastStep(of user: String, where condition: SQL, skipping skipped: Set<Int>) throws
    -> HistoryStep?
  {
    var found: HistoryStep?
    try connection.scan(
      """
      \(Self.events) AND author = ?3 AND NOT is_undone AND kind NOT IN (?4, ?5) AND \(condition)
      ORDER BY step.number DESC
      """, tree.key, cutoff, user, HistoryEntry.Kind.purged, HistoryEntry.Kind.forgotten
    ) { row in
      let step = try StoredEvent(row).step
      if !skipped.contains(step.number) { found = step }
      return found == nil
    }
    return found
  }
}
