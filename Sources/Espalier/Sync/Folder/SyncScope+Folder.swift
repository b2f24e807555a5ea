extension SyncScope {
  /// The transport as a folder that drops the marks on the nodes which this store has removed, if it is a folder.
  ///
  /// The store keeps those marks, and sends them again if their nodes come back.
  func folder(in transport: any SyncTransport) -> SyncFolder? {
    guard var folder = transport as? SyncFolder else { return nil }
    folder.keepMarks = { [database, tree] changes in
      try database.read { transaction in
        var trees: [ExactText: SyncedTree?] = [:]
        return try changes.filter { change in
          guard tree?.isExactly(change.tree) ?? true else { return true }
          let synced =
            try trees[ExactText(change.tree)] ?? transaction.syncedTree(named: change.tree)
          trees[ExactText(change.tree)] = .some(synced)
          guard let synced, try synced.log.home(of: user, at: peer) != nil else { return true }
          return try !synced.hasRemoved(change.node)
        }
      }
    }
    return folder
  }
}
