/// Has one view follow a transaction's edits, by looking only at the nodes that those touched, and their ancestors.
///
/// It takes out the rows that have left their parents, works out from the bottom up which nodes belong in the view
/// and what their sums are, and then puts the rows in their places from the top down.
struct ViewUpdate {
  private enum Standing {
    /// What the view has of its subtree is right, but for the items in that.
    case known
    /// It is new or may have been hidden, so its subtree has to be gone through.
    case unknown
    case hidden
    /// It lies under a node that is unknown or hidden.
    case covered
  }

  /// A node that was touched, or that lost a child, or an ancestor of one.
  private struct Item: Climbable {
    let key: Int64
    let parent: Int64
    let touch: Touches.Kinds
    /// Its row, once those that have left are taken out.
    let row: ViewRows.Row?
    /// The node itself, if it has been read.
    var node: QueryRepository.Row?
    var standing: Standing = .known
    /// The indexes of its parent and of those of its children that are items.
    var above: Int?
    var children: [Int] = []
    /// Its sums if it belongs in the view, and otherwise nil.
    var sums: ViewSums?
  }

  private let keeper: ViewKeeper
  private let editor: ViewEditor
  private let firstNewKey: Int64
  private var touched: [Int64: Touches.Kinds]
  /// The sums of the children that each node has lost.
  private var losses: [Int64: [ViewSums]] = [:]
  /// The items, each after its parent.
  private var items: [Item] = []
  private var indexes: [Int64: Int] = [:]
  /// The nodes that have got rows. It stops growing once they are too many to look up.
  private var arrivals: [Int64] = []

  private var rows: ViewRows { keeper.rows }
  private var rules: ViewRules { keeper.rows.rules }

  /// Updates a view. Returns false if that is too much work, and the view is to be made again.
  static func follow(_ touches: Touches, with keeper: ViewKeeper) throws -> Bool {
    guard let touched = touches.nodes else { return false }
    let added = try keeper.connection.nodes.tops(
      ofKeysFrom: touches.firstNewKey, tree: keeper.tree.key, limit: touches.limit + 1)
    guard added.count <= touches.limit else { return false }
    var update = ViewUpdate(
      keeper: keeper, editor: try ViewEditor(keeper), firstNewKey: touches.firstNewKey,
      touched: touched)
    do {
      try update.takeOutLeavers()
      try update.gatherItems(adding: added)
      for index in update.items.indices.reversed() { try update.weigh(index) }
      for index in update.items.indices { try update.arrangeChildren(of: index) }
    } catch is ViewEditor.OverBudget { return false }
    try keeper.applyMarks(on: update.arrivals)
    return true
  }

  /// Removes the rows of the nodes that are gone, and detaches those of the nodes that have another parent.
  private mutating func takeOutLeavers() throws {
    var leavers: [(key: Int64, row: ViewRows.Row, isGone: Bool)] = []
    for key in touched.keys {
      let parent =
        key < firstNewKey ? try keeper.connection.nodes.parent(of: key, tree: keeper.tree.key) : nil
      if parent == nil { touched[key] = nil }
      guard parent != 0, let row = try rows.row(for: key) else { continue }
      if parent.map({ $0 >= firstNewKey || rows.space.key(for: $0) != row.record.parent }) ?? true {
        leavers.append((key, row, parent == nil))
      }
    }
    // A subtree is larger than any inside it, so each row leaves while its ancestors are still in place.
    for (key, row, isGone) in leavers.sorted(by: {
      $0.row.record.subtree.size < $1.row.record.subtree.size
    }) {
      try isGone ? editor.remove(key) : editor.detach(key)
      losses[KeySpace.tree.key(for: row.record.parent), default: []].append(row.sums)
    }
    losses = try losses.filter { try rows.row(for: $0.key) != nil }
  }

  private mutating func gatherItems(adding added: [Int64]) throws {
    for key in added { touched[key] = .place }
    for key in Array(touched.keys) + losses.keys {
      let missing = try climb(from: key, until: { indexes[$0] != nil }, reading: readItem)
      for item in missing.reversed() { try append(item) }
    }
  }

  private func readItem(_ key: Int64) throws -> Item {
    let touch = touched[key] ?? []
    let row = try rows.row(for: key)
    if let row, touch.isEmpty {
      return Item(
        key: key, parent: KeySpace.tree.key(for: row.record.parent), touch: touch, row: row)
    }
    let node = try rows.queries.row(key: key)
    return Item(key: key, parent: node.parent, touch: touch, row: row, node: node)
  }

  private mutating func append(_ new: Item) throws {
    var item = new
    item.above = indexes[item.parent]
    if let above = item.above {
      item.standing = items[above].standing == .known ? standing(of: item) : .covered
      items[above].children.append(items.count)
    }
    if item.standing != .known, editor.isLoose(item.key) { try editor.remove(item.key) }
    indexes[item.key] = items.count
    items.append(item)
  }

  private func standing(of item: Item) -> Standing {
    guard let node = item.node else { return .known }
    if (node.data ?? "").withBytes(rules.hides) { return .hidden }
    let mayHaveBeenHidden = rules.hasHidingTests && !item.touch.isDisjoint(with: [.text, .place])
    return item.row == nil && (item.key >= firstNewKey || mayHaveBeenHidden) ? .unknown : .known
  }

  /// Works out whether an item belongs in the view, and gives it a row with the right sums if it does.
  private mutating func weigh(_ index: Int) throws {
    let item = items[index]
    switch item.standing {
    case .hidden, .covered: return
    case .unknown:
      var added = arrivals
      let top = try rows.build(
        from: item.key, didAdd: { if added.count <= ViewKeeper.lookupLimit { added.append($0) } })
      arrivals = added
      items[index].sums = try top?.sums.withUnsafeBufferPointer {
        try ViewSums(unpacking: $0, count: rules.sumCount)
      }
    case .known:
      guard let sums = try sums(of: item) else {
        return editor.isLoose(item.key) ? try editor.remove(item.key) : ()
      }
      items[index].sums = sums
      if let row = item.row {
        if sums != row.sums { try rows.save(sums, for: item.key) }
      } else {
        let isLazy = try NodeRepository.existing(item.node).isLazy
        try rows.add(
          ViewWalk.Member(
            key: item.key, isLazy: isLazy, subtree: Subtree(isLazy: isLazy), sums: sums.packed))
        arrivals.append(item.key)
      }
    }
  }

  /// The sums of an item whose children have been weighed, or nil if it doesn't belong in the view.
  private func sums(of item: Item) throws -> ViewSums? {
    var sums = item.row?.sums ?? ViewSums(own: rules.numbers(in: .empty))
    var childCount = item.row?.record.subtree.children ?? 0
    for lost in losses[item.key] ?? [] { sums.remove(child: lost) }
    for child in item.children.lazy.map({ items[$0] }) {
      if let row = child.row, row.record.parent != NodeEditor.nowhere {
        sums.remove(child: row.sums)
        childCount -= 1
      }
      if let new = child.sums {
        sums.add(child: new)
        childCount += 1
      }
    }
    if let node = item.node { sums.setOwn((node.data ?? "").withBytes(rules.numbers(in:))) }
    guard childCount == 0, item.above != nil else { return sums }
    let node = try item.node ?? rows.queries.row(key: item.key)
    return (node.data ?? "").withBytes(rules.keeps) ? sums : nil
  }

  /// Makes the list under an item right. The item is in its own place already.
  private func arrangeChildren(of index: Int) throws {
    let item = items[index]
    guard item.standing == .known, item.sums != nil else { return }
    if let row = item.row, let node = item.node, row.record.isLazy != node.isLazy {
      try editor.set(isLazy: node.isLazy, of: item.key)
    }
    var reranked: [Int64] = []
    for child in item.children.lazy.map({ items[$0] }) {
      guard let row = child.row, row.record.parent != NodeEditor.nowhere else { continue }
      if child.sums == nil {
        try editor.remove(child.key)
      } else if child.touch.contains(.place) || rules.sortsByText && child.touch.contains(.text)
        || rules.sortsBySum && child.sums != row.sums
      {
        reranked.append(child.key)
      }
    }
    try editor.restoreOrder(among: reranked, under: item.key)
    for child in item.children.lazy.map({ items[$0] })
    where child.sums != nil && (child.row == nil || editor.isLoose(child.key)) {
      try editor.place(child.key, under: item.key)
    }
  }
}
