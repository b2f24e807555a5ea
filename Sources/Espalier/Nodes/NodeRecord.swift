import EspalierSQLite

/// The counts that a node caches about its subtree. The default is a leaf's.
struct Subtree: Equatable {
  var children: Int = 0
  /// The number of its nodes, including its top.
  var size: Int = 1
  var leaves: Int = 1
  var lazies: Int = 0
  /// The number of levels below its top.
  var height: Int = 0

  /// What cascading selection counts: the leaves, and each lazy node's unloaded part.
  var tips: Int { leaves + lazies }
}

extension Subtree {
  /// The counts of a node without children.
  init(isLazy: Bool) {
    self.init(leaves: isLazy ? 0 : 1, lazies: isLazy ? 1 : 0)
  }

  mutating func add(child: Subtree) {
    if children == 0 { leaves = 0 }
    children += 1
    size += child.size
    leaves += child.leaves
    lazies += child.lazies
    height = max(height, child.height + 1)
  }
}

/// A node's place and counts, without its text.
struct NodeRecord {
  static let columns: SQL = """
    node.key, node.parent, node.position, node.children, node.size, node.leaves, node.lazies, \
    node.height, node.tiers, node.lazy
    """
  static let columnCount: Int32 = 10

  let key: Int64
  /// The parent's key, or 0 for an anchor.
  var parent: Int64
  var position: Int64
  var subtree: Subtree
  var tiers: Int
  var isLazy: Bool

  var isAnchor: Bool { parent == 0 }
  var isBranch: Bool { subtree.children > 0 || isLazy }
}

extension NodeRecord {
  init(_ row: Statement) throws {
    key = row.int64(0)
    parent = row.int64(1)
    position = row.int64(2)
    subtree = Subtree(
      children: try row.count(3), size: try row.count(4), leaves: try row.count(5),
      lazies: try row.count(6), height: try row.count(7))
    tiers = row.int(8)
    isLazy = row.bool(9)
    guard (0...Block.tierLimit).contains(tiers), subtree.size > subtree.children else {
      throw EspalierError.damaged("a node's cached counts are impossible")
    }
  }
}

extension Statement {
  /// A cached count, or a difference of two. Bounding it keeps sums of them from overflowing.
  func count(_ column: Int32) throws -> Int {
    let value = int(column)
    guard value.magnitude < 1 << 36 else {
      throw EspalierError.damaged("a cached count is impossibly large")
    }
    return value
  }
}
