import EspalierSQLite

/// Keeps one view's rows true to its tree.
struct ViewKeeper {
  /// The most new rows whose marks are looked up by id. For more, going through every mark is cheaper.
  static let lookupLimit: Int = 2_000

  let view: ViewRecord
  let rows: ViewRows
  let transaction: Transaction

  init(_ view: ViewRecord, of tree: TreeRecord, in transaction: Transaction) throws {
    self.view = view
    self.transaction = transaction
    rows = ViewRows(
      queries: QueryRepository(connection: transaction.connection, tree: tree, treeName: ""),
      space: view.space, rules: ViewRules(try transaction.views.definition(of: view)),
      blockSize: transaction.tuning.blockSize)
  }

  var tree: TreeRecord { rows.queries.tree }
  var connection: Connection { transaction.connection }

  /// Has the views follow the transaction's edits so far.
  @Sendable static func updateViews(in transaction: Transaction) throws {
    for touches in transaction.connection.takeTouches() {
      for view in try transaction.views.all(tree: touches.tree.key) {
        let keeper = try ViewKeeper(view, of: touches.tree, in: transaction)
        if try !ViewUpdate.follow(touches, with: keeper) { try keeper.rebuild() }
      }
    }
  }

  /// Makes the view's rows afresh, and returns how many nodes it has.
  ///
  /// - Parameter progress: Called now and then with the fraction done.
  @discardableResult
  func rebuild(progress: (Double) throws -> Void = { _ in }) throws -> Int {
    try connection.views.clear(view)
    let size = try connection.nodes.record(key: tree.anchor).subtree.size
    let anchor = try NodeRepository.existing(
      rows.build(from: tree.anchor, progress: { try progress(Double($0) / Double(size)) }))
    try applyAllMarks()
    try connection.journal.record(.everything, tree: view.journalKey)
    return anchor.subtree.size - 1
  }

  /// Counts in the user's marks on nodes that have just got their rows.
  func applyMarks(on keys: [Int64]) throws {
    guard keys.count <= Self.lookupLimit else { return try applyAllMarks() }
    var waiting: [MarkSet: [Int64: MarkPair]] = [:]
    for (key, id) in try zip(keys, connection.nodes.ids(of: keys)) {
      for (set, marks) in try connection.marks.marks(on: id, tree: tree.key)
      where set.profile == view.profile.key {
        waiting[set, default: [:]][view.space.key(for: key)] = marks
      }
    }
    for (set, marks) in waiting { try Recount.apply(inBatches: marks, set: set, on: connection) }
  }

  /// Counts in all the user's marks. Those that are counted already change nothing.
  private func applyAllMarks() throws {
    for set in Flag.allCases.map(view.profile.set) {
      let marks = try connection.marks.marks(in: set, tree: tree.key)
      try Recount.apply(
        inBatches: connection.views.marks(marks, in: view.space), set: set, on: connection)
    }
  }
}
