extension Tree {
  /// What has been done to the tree in the days that this store keeps, newest first.
  ///
  /// ```swift
  /// for entry in try tree.nodes.history(of: "pear", limit: 10) {
  ///   print(entry.step.time, entry.step.author ?? "", entry.kind)
  /// }
  /// ```
  ///
  /// It has the edits and imports that were made here, and those that syncs have brought since a join.
  ///
  /// - Parameters:
  ///   - id: A node, shown or not, to get only its entries.
  ///   - time: The earliest time of a step.
  ///   - author: A user, to get only their steps.
  ///   - limit: The most entries to return.
  /// - Complexity: O(the entries that it passes over)
  public func history(
    of id: NodeID? = nil, since time: Timestamp? = nil, by author: String? = nil, limit: Int = .max
  ) throws -> [HistoryEntry] {
    var entries: [HistoryEntry] = []
    try forEachHistoryEntry(of: id, since: time, by: author, limit: limit) { entries.append($0) }
    return entries
  }

  /// Passes the same entries as ``history(of:since:by:limit:)`` to `body`, without holding them.
  package func forEachHistoryEntry(
    of id: NodeID?, since time: Timestamp?, by author: String?, limit: Int,
    _ body: (HistoryEntry) throws -> Void
  ) throws {
    var left = limit
    guard left > 0 else { return }
    try database.read {
      try $0.history(ofTreeNamed: name)?.scan(of: id, since: time, by: author) { stored in
        guard stored.event.kind.isListed else { return true }
        try body(stored.entry)
        left -= 1
        return left > 0
      }
    }
  }

  /// The removals that ``UserTree/restore(_:)`` can bring back, newest first.
  public func trash() throws -> [TrashItem] {
    try database.read { try $0.history(ofTreeNamed: name)?.trash().map(\.trashItem) ?? [] }
  }

  /// Forgets the removed nodes on this device, with what the history says about them. Other devices keep theirs.
  ///
  /// - Returns: The removals that were in the trash.
  /// - Complexity: O(the trash and the history)
  @discardableResult
  public func emptyTrash() throws -> [TrashItem] {
    try database.write { transaction in
      guard let history = try transaction.history(ofTreeNamed: name) else { return [] }
      let items = try history.trash().map(\.trashItem)
      try transaction.syncedTree(named: name).map(Settler.init)?.expire(by: history, cutoff: .max)
      try history.emptyTrash()
      return items
    }
  }

  /// For how many days this store keeps the tree's trash and history. The default is 30.
  public func keepDays() throws -> Int {
    try database.read { try $0.history(ofTreeNamed: name)?.keptDays ?? History.usualDays }
  }

  /// Sets for how many days this store keeps the tree's trash and history, and forgets what is older at once.
  ///
  /// - Parameter days: From 0, which keeps none, to 36,500.
  public func setKeepDays(_ days: Int) throws {
    try database.write { transaction in
      let tree = try transaction.trees.findOrCreate(name)
      let former = try History(of: tree, in: transaction)
      // What has expired must not come back with a longer time.
      try former.expire(with: transaction.syncedTree(named: name))
      try former.setKeptDays(days)
      let history = try History(of: tree, in: transaction)
      try history.expire(with: transaction.syncedTree(named: name))
      if days == 0 { try history.emptyTrash() }
    }
  }
}
