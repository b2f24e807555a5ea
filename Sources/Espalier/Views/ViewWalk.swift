/// Works out what a view has of a subtree, from the nodes alone, in one walk.
///
/// It holds only the lists of siblings along its path. They lie one after another on a stack, each after its parent.
struct ViewWalk {
  /// A node of the view, by its key in the tree.
  struct Member {
    let key: Int64
    let isLazy: Bool
    let subtree: Subtree
    let sums: [UInt8]
  }

  /// Is given a node's key and its children in the view's order, after all that is under them.
  typealias Listener = (_ parent: Int64, _ count: Int, _ child: (Int) -> Member) throws -> Void

  /// A node on the stack. Its counts are narrow, since a list may have millions.
  private struct Entry {
    let key: Int64
    let isLazy: Bool
    var counts: (children: Int32, size: Int32, leaves: Int32, lazies: Int32, height: Int32)
  }

  /// A node on the path, which is at `index` on the stack.
  private struct Ancestor {
    let index: Int
    let isKept: Bool
    var subtree: Subtree
    var sums: ViewSums
  }

  private let rules: ViewRules
  private let queries: QueryRepository
  private var entries: [Entry] = []
  /// For each entry, what it is sorted by, and its packed sums.
  private var spellings: ByteStack = ByteStack()
  private var sums: ByteStack = ByteStack()
  private var path: [Ancestor] = []

  init(rules: ViewRules, queries: QueryRepository) {
    self.rules = rules
    self.queries = queries
  }

  /// Goes through the subtree of a node that is not hidden, and returns the node, unless the view leaves it out.
  ///
  /// - Parameter progress: Is told now and then how many nodes have been read.
  mutating func run(
    from top: Int64, progress: (Int) throws -> Void = { _ in }, _ listen: Listener
  ) throws -> Member? {
    let queries = queries
    try queries.visit(top, depth: 0) { try enter($0, isAnchor: top == queries.tree.anchor) }
    var hiddenDepth = Int.max
    var count = 0
    try queries.walk(under: top) { visit in
      count += 1
      if count % 16_384 == 0 { try progress(count) }
      guard visit.depth <= hiddenDepth else { return true }
      while path.count > visit.depth { try leave(listen) }
      hiddenDepth = rules.hides(visit.data) ? visit.depth : .max
      if hiddenDepth == .max { try enter(visit) }
      return true
    }
    while !path.isEmpty { try leave(listen) }
    return entries.isEmpty ? nil : member(at: 0)
  }

  private mutating func enter(_ visit: QueryRepository.Visit, isAnchor: Bool = false) throws {
    let data = visit.data
    let isKept = isAnchor || rules.keeps(data)
    guard isKept || visit.hasChildren else { return }
    path.append(
      Ancestor(
        index: entries.count, isKept: isKept, subtree: Subtree(isLazy: visit.isLazy),
        sums: ViewSums(own: rules.numbers(in: data))))
    try entries.requireRoomToAppend()
    entries.append(Entry(key: visit.key, isLazy: visit.isLazy, counts: (0, 0, 0, 0, 0)))
    if rules.sortsByText { rules.spellText(name: visit.name, data: data, into: &spellings.bytes) }
    try spellings.endRun()
    try sums.endRun()
  }

  /// Passes on the last ancestor's children, and then adds it to its parent's, or drops it.
  private mutating func leave(_ listen: Listener) throws {
    let node = path.removeLast()
    let first = node.index + 1
    if first < entries.count {
      let order =
        rules.isSorted ? spellings.sortedIndexes(from: first) : Array(first..<entries.count)
      try listen(entries[node.index].key, order.count) { member(at: order[$0]) }
      drop(from: first)
    } else if !node.isKept {
      return drop(from: node.index)
    }
    let subtree = node.subtree
    entries[node.index].counts = (
      Int32(clamping: subtree.children), Int32(clamping: subtree.size),
      Int32(clamping: subtree.leaves), Int32(clamping: subtree.lazies),
      Int32(clamping: subtree.height)
    )
    if !path.isEmpty { path[path.count - 1].subtree.add(child: subtree) }
    guard rules.sumCount > 0 else { return }
    if !path.isEmpty { path[path.count - 1].sums.add(child: node.sums) }
    sums.removeAll(from: node.index)
    sums.bytes += node.sums.packed
    try sums.endRun()
    guard rules.sortsBySum else { return }
    spellings.removeAll(from: node.index)
    rules.spellSum(node.sums, into: &spellings.bytes)
    try spellings.endRun()
  }

  private mutating func drop(from index: Int) {
    entries.removeLast(entries.count - index)
    spellings.removeAll(from: index)
    sums.removeAll(from: index)
  }

  private func member(at index: Int) -> Member {
    let entry = entries[index]
    let counts = entry.counts
    return Member(
      key: entry.key, isLazy: entry.isLazy,
      subtree: Subtree(
        children: Int(counts.children), size: Int(counts.size), leaves: Int(counts.leaves),
        lazies: Int(counts.lazies), height: Int(counts.height)),
      sums: rules.sumCount == 0 ? [] : Array(sums[index]))
  }
}
