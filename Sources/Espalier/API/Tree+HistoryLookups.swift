/// Look-ups in a history, for a program that offers a person its trash and undo.
extension Tree {
  /// For how many days a trash and a history are kept unless that is set, and the most that can be set.
  package static let keepDaysLimits: (usual: Int, most: Int) = (History.usualDays, History.mostDays)

  /// A step in brief, or nil if the history lists no entry of it.
  ///
  /// - Complexity: O(the step's entries)
  public func summary(ofStep number: Int) throws -> StepSummary? {
    try readHistory { history in
      let events = try history.events(ofStep: number).filter(\.event.kind.isListed)
      return events.first.map { StepSummary(first: $0.entry, entryCount: events.count) }
    }
  }

  /// Whether the trash, the history or a synced tree's log has anything of an id.
  package func remembers(_ id: NodeID) throws -> Bool {
    try readHistory { history in
      try history.knows(id)
        || id != .anchor
          && history.transaction.syncedTree(named: name)?.node(id).facts.exists == true
    } ?? false
  }

  fileprivate func readHistory<Value>(_ body: (History) throws -> Value?) throws -> Value? {
    try database.read { try $0.history(ofTreeNamed: name).flatMap(body) }
  }
}

extension UserTree {
  /// This user's last step that is neither undone, nor an undo, nor a purge.
  ///
  /// - Parameter skipped: The numbers of steps to pass over, such as those whose undo was refused.
  public func stepToUndo(skipping skipped: Set<Int> = []) throws -> HistoryStep? {
    try nodes.readHistory { try $0.stepToUndo(of: user, skipping: skipped) }
  }

  /// This user's last undo of an edit, if it stands and they have made no edit since. Undoing it is a redo.
  ///
  /// - Parameter skipped: The numbers of undos to pass over.
  public func stepToRedo(skipping skipped: Set<Int> = []) throws -> HistoryStep? {
    try nodes.readHistory { try $0.stepToRedo(of: user, skipping: skipped) }
  }
}
