/// The nodes of one named hierarchy, which are the same for every user. Get it as ``UserTree/nodes``.
///
/// It answers questions, loads children and looks after the store's copy. Edits go through the ``UserTree``.
public struct Tree: Sendable {
  /// A tree's figures.
  public struct Statistics: Hashable, Sendable {
    /// The number of nodes.
    public let nodeCount: Int
    /// The number of nodes without a parent.
    public let topNodeCount: Int
    /// The number of nodes that have no children and are not lazy.
    public let leafCount: Int
    /// The number of levels.
    public let depth: Int

    /// The number of nodes that have children still to load.
    public let lazyCount: Int

    init(anchor: Subtree) {
      lazyCount = anchor.lazies
      nodeCount = anchor.size - 1
      topNodeCount = anchor.children
      leafCount = anchor.children == 0 ? 0 : anchor.leaves
      depth = anchor.height
    }
  }

  /// The tree's name.
  public let name: String
  package let store: Store
  let loader: ChildLoader?

  var database: Database { store.database }

  /// The tree's figures.
  ///
  /// - Complexity: O(1) reads.
  public func statistics() throws -> Statistics {
    let anchor = try query(about: []) { try $0.nodes.record(key: $0.tree.anchor).subtree }
    return Statistics(anchor: anchor ?? Subtree())
  }

  /// The node with this id, if there is one.
  ///
  /// - Complexity: O(depth) reads.
  public func node(_ id: NodeID) throws -> Node? {
    try query(about: []) { try $0.nodes.key(of: id, tree: $0.tree.key).map($0.nodes.node(key:)) }
      ?? nil
  }

  /// The ids of the nodes that people have referred to: each by its id, or else by a name that exactly one
  /// node has, or else by the end of one node's path of names, such as `Birds/Owl`, or else by one of its
  /// ``Node/aliases``. A path that starts with a slash starts at the top. Names are found in any Unicode form, and with a `root` only under that node.
  ///
  /// - Throws: ``EspalierError/Code/nodeNotFound``, or ``EspalierError/Code/invalidInput`` with
  ///   the candidates for a name that several nodes have.
  /// - Complexity: A read for each id. Names cost one scan for all of them, or after ``buildIndexes(progress:)``
  ///   a read for each.
  public func resolve(_ references: [String], under root: NodeID? = nil) throws -> [NodeID] {
    try resolveEach(references, under: root).map { try $0.get() }
  }

  /// Finds ids as ``resolve(_:under:)`` does, but gives a result for each reference, and goes on past a miss.
  ///
  /// - Complexity: As ``resolve(_:under:)``.
  public func resolveEach(_ references: [String], under root: NodeID? = nil) throws -> [Result<
    NodeID, EspalierError
  >] {
    try database.read {
      try NodeResolver(reading: $0, treeName: name, root: root).resolve(references)
    }
  }

  /// Those of some texts that refer to a node, or to several.
  package func references(among texts: Set<String>) throws -> Set<String> {
    try database.read { transaction in
      var resolver = try NodeResolver(reading: transaction, treeName: name)
      resolver.didUseAliases = { _ in }
      let texts = Array(texts)
      return Set(
        try zip(texts, resolver.resolve(texts)).compactMap { text, result in
          if case .failure(let miss) = result, miss.code == .nodeNotFound { nil } else { text }
        })
    }
  }

  /// Runs `body` in one read transaction. A tree that was never written to gives nil, unless the
  /// query is about certain nodes, which then are missing.
  @discardableResult
  func query<Value>(about ids: [NodeID?], _ body: (QueryRepository) throws -> Value) throws
    -> Value?
  {
    try database.read { transaction in
      if let queries = try QueryRepository(reading: transaction, treeName: name) {
        return try body(queries)
      }
      if case let id?? = ids.first { throw EspalierError.noNode(id, tree: name) }
      return nil
    }
  }
}
