/// Keeps a long batch of edits from taking time that grows with the square of the tree's depth.
///
/// Each edit recounts its ancestors. Once a batch has recounted more than the tree has nodes, its further edits
/// count only their parents' children, and one pass at the end mends the rest.
final class CountBudget {
  /// How many more ancestors may be recounted, or nil outside such a batch.
  var remaining: Int?
  /// Whether sizes, heights and tallies are wrong until the batch ends. A size still tells a leaf.
  var isDeferring: Bool = false
}

extension NodeEditor {
  /// Runs edits that read no counts but those of children, and leaves every count right.
  func batching(_ edits: () throws -> Void) throws {
    budget.remaining =
      try connection.nodes.record(key: tree.anchor).subtree.size + transaction.tuning.freeRecounts
    try edits()
    budget.remaining = nil
    guard budget.isDeferring else { return }
    budget.isDeferring = false
    try ShapeWalk(connection: connection, tree: tree).repair(blockSize: blockSize)
    try Recount.rebuild(tree: tree.key, on: connection)
    try connection.journal.record(.everything, tree: tree.key)
  }

  /// Starts to defer the counts if the budget is spent. It must come between two edits.
  func reviewBudget() throws {
    guard !budget.isDeferring, budget.remaining ?? 0 < 0 else { return }
    budget.isDeferring = true
    try connection.execute(
      "DELETE FROM tally WHERE profile IN (SELECT key FROM profile WHERE tree = ?)", tree.key)
  }

  /// Counts a change among a node's children, and returns the nodes that it has recounted, from the top down.
  func adjustCounts(
    under parent: Int64, at position: Int64, from old: ChildCounts, to new: ChildCounts,
    makingLazy isLazy: Bool? = nil, passingUp: Bool = true
  ) throws -> [NodeRecord] {
    let adjuster = CountAdjuster(connection: connection)
    guard !budget.isDeferring else {
      return [try adjuster.addChildren(new.children - old.children, under: parent, at: position)]
    }
    let path = try adjuster.adjust(
      under: parent, at: position, from: old, to: new, makingLazy: isLazy, passingUp: passingUp)
    budget.remaining? -= path.count
    return path
  }
}
