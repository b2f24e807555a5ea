/// Takes a view's rows out of their lists and puts them in, and journals that. Its keys are the nodes' own.
///
/// A row that is in no list is loose. Nothing under a loose row may be changed, since its counts could not be passed up.
final class ViewEditor {
  /// Is thrown once the edits have cost more than making the view again would.
  struct OverBudget: Error {}

  private let editor: NodeEditor
  private let rows: ViewRows
  /// The loose rows that have been in a list, with their states in the sets that have marks on or under them.
  private var carried: [Int64: [MarkSet: FlagState]] = [:]

  init(_ keeper: ViewKeeper) throws {
    rows = keeper.rows
    editor = NodeEditor(
      tree: TreeRecord(key: keeper.tree.key, anchor: rows.space.key(for: keeper.tree.anchor)),
      in: keeper.transaction)
    editor.budget.remaining =
      try editor.nodes.record(key: keeper.tree.anchor).subtree.size / 2
      + keeper.transaction.tuning.freeRecounts
  }

  func isLoose(_ key: Int64) -> Bool { carried[key] != nil }

  func detach(_ key: Int64, staysInList: Bool = false) throws {
    try checkBudget()
    carried[key] = try editor.detach(rows.space.key(for: key), staysInList: staysInList)
  }

  /// Removes a row with all that is under it.
  func remove(_ key: Int64) throws {
    let row = rows.space.key(for: key)
    if !isLoose(key) { try detach(key) }
    for set in (carried.removeValue(forKey: key) ?? [:]).keys {
      try TallyRepository(connection: editor.connection, set: set).removeAll(under: row)
    }
    try editor.writer.removeSubtree(key: row)
    try editor.journal.record(.reshaped, row, as: .removed)
  }

  /// Puts a loose row at its rank among the rows under a node, which must be in order.
  func place(_ key: Int64, under parent: Int64, staysInList: Bool = false) throws {
    try checkBudget()
    let row = rows.space.key(for: key)
    let parent = rows.space.key(for: parent)
    let rank = try rows.rank(of: key)
    let next = try editor.nodes.firstChild(of: parent) { try rank < rows.rank(of: $0.key) }
    let target = NodeEditor.Target(
      parent: parent, relation: next == nil ? .lastChild : .before, node: next?.key ?? parent)
    let states = carried.removeValue(forKey: key)
    try editor.writer.savePlace(parent: parent, position: editor.freePosition(at: target), key: row)
    try editor.attach(row, carrying: states ?? [:], staysInList: staysInList)
    try editor.journal.record(.reshaped, row, as: states == nil ? .added : .moved)
  }

  /// Puts a list in order again in which some rows' ranks may have changed. Of several, it detaches those that are out of
  /// place. A single one, as after a changed number, it moves at once, which spares the ancestors.
  func restoreOrder(among keys: [Int64], under parent: Int64) throws {
    let isSingle = keys.count == 1
    let ranked = try keys.map {
      (
        key: $0, rank: try rows.rank(of: $0),
        row: try editor.nodes.record(key: rows.space.key(for: $0))
      )
    }.sorted { $0.rank < $1.rank }
    guard !ranked.isEmpty else { return }
    let rising = Set(ranked.map(\.row.position).longestRise())
    for index in ranked.indices where !rising.contains(index) { try detach(ranked[index].key) }
    // Those that are left are in order among themselves, so one that is out of order beside a neighbour has to go.
    for (key, rank, row) in ranked where !isLoose(key) {
      let previous = try editor.nodes.child(of: row.parent, before: row.position)
      if let previous, try rank < rows.rank(of: previous.key) {
        try detach(key, staysInList: isSingle)
      }
    }
    for (key, rank, row) in ranked.reversed() where !isLoose(key) {
      let next = try editor.nodes.child(of: row.parent, after: row.position)
      if let next, try rows.rank(of: next.key) < rank { try detach(key, staysInList: isSingle) }
    }
    if isSingle, isLoose(keys[0]) { try place(keys[0], under: parent, staysInList: true) }
  }

  func set(isLazy: Bool, of key: Int64) throws {
    try checkBudget()
    try editor.set(Loading(isLazy: isLazy), key: rows.space.key(for: key))
  }

  private func checkBudget() throws {
    if editor.budget.remaining ?? 0 < 0 { throw OverBudget() }
  }
}
