import EspalierSQLite

/// Writes a tree's nodes. With each edit it keeps the cached counts of the tree and of every user, writes
/// the journal, and tells its observers. `BulkLoader` is its fast path for whole sources.
struct NodeEditor {
  let transaction: Transaction
  let tree: TreeRecord
  let journal: EditJournal
  let observers: [any EditObserver]
  let budget: CountBudget = CountBudget()

  init(tree: TreeRecord, in transaction: Transaction, observers: [any EditObserver] = []) {
    self.tree = tree
    self.transaction = transaction
    self.observers = observers
    journal = EditJournal(connection: transaction.connection, tree: tree)
  }

  var connection: Connection { transaction.connection }
  var blockSize: Int { transaction.tuning.blockSize }
  var lists: SiblingLists {
    SiblingLists(connection: connection, tree: tree.key, blockSize: blockSize)
  }
  var nodes: NodeRepository { connection.nodes }
  var writer: NodeWriter { NodeWriter(connection: connection) }

  /// Adds a node, and returns its key. No mark can be waiting for an id that has just been made up.
  func add(_ text: NodeText, isLazy: Bool, at target: Target, isIDMadeUp: Bool = false) throws
    -> Int64
  {
    try reviewBudget()
    let text = try observers.reduce(text) { try $1.willAdd($0, isLazy: isLazy, at: target) }
    let position = try freePosition(at: target)
    let key = try writer.insert(
      text, isLazy: isLazy, tree: tree.key, parent: target.parent, position: position)
    try attach(key)
    if !isIDMadeUp { try applyWaitingMarks(to: [(text.id, key)]) }
    try journal.record(.reshaped, key, as: .added)
    return key
  }

  /// Stores a node's name and data. With `renaming`, the name was given on purpose, even if it is the same.
  func setText(_ text: NodeText, key: Int64, renaming: Bool = false) throws {
    let text = try observers.reduce(text) { try $1.willSet($0, renaming: renaming) }
    try writer.save(text, key: key)
    try journal.record(.edited, key, as: .changed)
  }

  func move(_ key: Int64, to target: Target) throws {
    try reviewBudget()
    let staysInList = try nodes.record(key: key).parent == target.parent
    for observer in observers { try observer.willMove(key) }
    let carried = try detach(key, staysInList: staysInList)
    for observer in observers { try observer.willPlace(key, at: target) }
    try writer.savePlace(parent: target.parent, position: freePosition(at: target), key: key)
    try attach(key, carrying: carried, staysInList: staysInList)
    try journal.record(.reshaped, key, as: .moved)
  }

  func remove(_ key: Int64) throws {
    try reviewBudget()
    for observer in observers { try observer.willRemove(key) }
    try journal.record(.reshaped, key, as: .removed)
    try detachForGood(key)
    try writer.removeSubtree(key: key)
    for observer in observers { try observer.didRemove(key) }
  }

  /// Removes every node at once, which no observer hears of. Returns whether there were any.
  @discardableResult
  func removeAll() throws -> Bool {
    guard try nodes.record(key: tree.anchor).subtree.children > 0 else { return false }
    try writer.removeAll(in: tree)
    try connection.nameIndex.catchUp()
    try connection.unlisted(in: tree).removeAll()
    try DeletedIDs(connection: connection, tree: tree.key).replace(with: [])
    try Recount.rebuild(tree: tree.key, on: connection)
    try connection.journal.record(.everything, as: .replaced, tree: tree.key)
    try journal.touches?.addEverything()
    return true
  }

  /// Lets the observers and the index of names catch up, after the transaction's last edit.
  func finish() throws {
    for observer in observers { try observer.didFinish() }
    try connection.nameIndex.catchUp()
  }

  /// Removes all that is under a node, which is no anchor.
  func clear(_ key: Int64, leaving loading: Loading) throws {
    for observer in observers { try observer.checkUnload() }
    let node = try nodes.record(key: key)
    let id = try nodes.id(of: key)
    try journal.recording(node.subtree.children, under: key) {
      for child in try nodes.children(of: key) {
        try journal.record(.reshaped, child.key, as: .removed)
      }
      try journal.record(.extended, key, as: .changed)
    }
    try detachForGood(key)
    try writer.removeSubtree(key: key, keepingTop: true)
    try writer.saveCounts(
      Subtree(isLazy: loading.isPending), tiers: 0, key: key)
    try writer.save(loading, key: key)
    try writer.savePlace(parent: node.parent, position: node.position, key: key)
    try attach(key)
    try applyWaitingMarks(to: [(id, key)])
    try connection.unlisted(in: tree).set([], of: id)
  }

  /// Puts some of a node's children, given in their new order, in the places that they take up.
  func reorder(_ children: [NodeRecord]) throws {
    let kept = Set(children.map(\.position).longestRise())
    guard kept.count < children.count else { return }
    for observer in observers { try observer.willReorder(under: children[0].parent) }
    try lists.reorder(children)
    for observer in observers { try observer.didReorder(under: children[0].parent) }
    for index in children.indices where !kept.contains(index) {
      try journal.record(.reshaped, children[index].key, as: .moved)
    }
  }

  func set(_ loading: Loading, key: Int64) throws {
    try countInAdvance(ChildCounts(), under: key, at: 0, then: loading)
    try journal.record(.extended, key, as: key == tree.anchor ? nil : .changed)
  }

  /// Stores a node's page token. Its laziness must be right already.
  func restorePageToken(_ loading: Loading, key: Int64) throws {
    try writer.save(loading, key: key)
  }

  /// Counts in children that are about to be written after a node's others, and returns the node.
  @discardableResult
  func countInAdvance(
    _ counts: ChildCounts, under key: Int64, at position: Int64, then loading: Loading
  )
    throws
    -> NodeRecord
  {
    try reviewBudget()
    let isAnchor = key == tree.anchor
    for observer in observers where !isAnchor {
      try observer.willSet(isLazy: loading.isPending, of: key)
    }
    let path = try adjustCounts(
      under: key, at: position, from: ChildCounts(), to: counts,
      makingLazy: loading.columns(isAnchor: isAnchor).lazy)
    try writer.save(loading, key: key, isAnchor: isAnchor)
    try recount(along: path, gaining: counts.children)
    return try NodeRepository.existing(path.last)
  }

  func isAlready(_ node: NodeRecord, at target: Target) throws -> Bool {
    let (previous, next) = try nodes.neighbours(at: target)
    return previous?.key == node.key || next?.key == node.key
  }

  /// Counts in the marks that wait for new nodes, since marks outlive nodes and may arrive before them.
  func applyWaitingMarks(to added: [(id: NodeID, key: Int64)]) throws {
    guard !budget.isDeferring else { return }
    var waiting: [MarkSet: [Int64: MarkPair]] = [:]
    for (id, key) in added {
      for (set, marks) in try connection.marks.marks(on: id, tree: tree.key) {
        waiting[set, default: [:]][key] = marks
      }
    }
    for (set, marks) in waiting {
      try Recount.apply(marks, after: FlagReader(connection: connection, set: set))
    }
  }
}
