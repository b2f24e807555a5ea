import EspalierSQLite

/// The keys of the trees' own nodes, or those of one view.
///
/// A view is a tree of its own, in the table `view_node`, whose rows stand for some of a tree's nodes. A key
/// tells which table holds it. So whatever counts, walks and compares rows serves a view as it does a tree.
struct KeySpace: Hashable {
  static let tree: KeySpace = KeySpace(view: 0)
  /// The greatest key of a view whose rows' keys fit.
  static let lastView: Int64 = (.max >> nodeBits) - 1

  private static let nodeBits: Int64 = 40

  /// The view's key, or 0.
  let view: Int64

  init(view: Int64) {
    self.view = view
  }

  init(of key: Int64) {
    view = max(key >> Self.nodeBits, 0)
  }

  var isView: Bool { view != 0 }
  var keys: Range<Int64> { (view << Self.nodeBits)..<((view + 1) << Self.nodeBits) }

  /// The key that a node has, or would have, in this space, given its key in any.
  func key(for key: Int64) -> Int64 {
    (view << Self.nodeBits) | (key & ((1 << Self.nodeBits) - 1))
  }
}

/// How a statement names the table of a key space. Either goes by the name `node`.
struct NodeTable: Sendable {
  static let tree: NodeTable = NodeTable(places: "node", rows: "node", sums: "NULL")
  static let view: NodeTable = NodeTable(
    places: "view_node AS node",
    rows: """
      (SELECT view_node.*, tree, id, name, data, source.position AS stored_position FROM view_node
        CROSS JOIN node AS source ON source.key = \(nodeKey(of: "view_node.key"))) AS node
      """, sums: "node.sums")

  /// The table with the nodes' places and counts.
  let places: SQL
  /// The same with each node's tree, id, name and data. It must not stand on the right of a `LEFT JOIN`.
  let rows: SQL
  /// The column with a row's packed sums.
  let sums: SQL

  static func holding(_ key: Int64) -> NodeTable {
    KeySpace(of: key).isView ? .view : .tree
  }

  /// The expression for a node's own key, given one for its key in any space.
  static func nodeKey(of key: SQL) -> SQL {
    "(\(key) & 0xFFFFFFFFFF)"
  }
}

/// A statement in its two forms, one for each `NodeTable`.
struct ForEachTable<Value: Sendable>: Sendable {
  private let tree: Value
  private let view: Value

  init(_ make: (NodeTable) -> Value) {
    tree = make(.tree)
    view = make(.view)
  }

  /// The form for the table that holds a key.
  subscript(key: Int64) -> Value { KeySpace(of: key).isView ? view : tree }
}
