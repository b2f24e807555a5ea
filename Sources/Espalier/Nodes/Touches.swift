import EspalierSQLite

/// What a transaction has done to one tree's nodes, and the tree's views have yet to follow.
///
/// A node that is not listed has the text that it had, the same parent, and the same order among the others that are not.
final class Touches {
  struct Kinds: OptionSet {
    let rawValue: UInt8

    static let text: Kinds = Kinds(rawValue: 1)
    /// The node was added, moved or removed.
    static let place: Kinds = Kinds(rawValue: 2)
    static let laziness: Kinds = Kinds(rawValue: 4)
  }

  let tree: TreeRecord
  /// The most nodes that are followed one by one. For more, making a view again is faster.
  let limit: Int
  /// The nodes by their keys, or nil if any may have changed.
  private(set) var nodes: [Int64: Kinds]? = [:]
  /// The key from which all of the tree's nodes are new, listed or not. A removed node may have had such a key.
  private(set) var firstNewKey: Int64 = .max

  init(tree: TreeRecord, size: Int) {
    self.tree = tree
    limit = size / 32 + Journal.length
  }

  func add(_ kinds: Kinds, at key: Int64) {
    nodes?[key, default: []].formUnion(kinds)
    if nodes?.count ?? 0 > limit { addEverything() }
  }

  func addNewKeys(from key: Int64) {
    firstNewKey = min(firstNewKey, key)
  }

  func addEverything() {
    nodes = nil
  }
}

extension Connection {
  private final class TouchedTrees {
    /// By the tree's key, with nil for one that has no views.
    var touches: [Int64: Touches?] = [:]
  }

  /// Where to note this transaction's edits of a tree, or nil if the tree has no views.
  func touches(of tree: TreeRecord) throws -> Touches? {
    let trees = transactionState as? TouchedTrees ?? TouchedTrees()
    transactionState = trees
    if let known = trees.touches[tree.key] { return known }
    let hasViews =
      try hasTable("tree_view")
      && integer("SELECT EXISTS (SELECT 1 FROM tree_view WHERE tree = ?)", tree.key) == 1
    let touches =
      hasViews ? Touches(tree: tree, size: try nodes.record(key: tree.anchor).subtree.size) : nil
    trees.touches[tree.key] = .some(touches)
    return touches
  }

  /// Hands over all that has been noted, and starts afresh.
  func takeTouches() -> [Touches] {
    defer { transactionState = nil }
    return (transactionState as? TouchedTrees)?.touches.values.compactMap { $0 } ?? []
  }
}
