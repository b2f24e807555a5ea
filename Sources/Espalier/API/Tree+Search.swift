extension Tree {
  func nodes(_ query: NodeQuery) throws -> [Node] {
    var nodes: [Node] = []
    try forEachNode(query) { nodes.append($0) }
    return nodes
  }

  /// Passes the nodes that a query picks to `body`, without holding them.
  ///
  /// ```swift
  /// let query = NodeQuery(under: "4000", where: [DataCondition("balance", .atLeast, "1000")])
  /// try tree.nodes.forEachNode(query) { large.append($0.name) }
  /// ```
  ///
  /// The other searches and listings, such as ``children(of:)``, are short for such a query.
  ///
  /// - Throws: ``EspalierError/Code/invalidInput``, before any call of `body`, if a condition needs a
  ///   ``DataCondition/decimalMark``, and `CancellationError` soon after its task is cancelled.
  /// - Complexity: O(nodes in the store), or O(nodes under the query's root) if that is far less.
  @discardableResult
  public func forEachNode(_ query: NodeQuery, _ body: (Node) throws -> Void) throws
    -> NodeQuery.Outcome
  {
    try withoutActuallyEscaping(body) { try run(query, $0) }
  }

  /// Counts the nodes that a query picks.
  ///
  /// - Complexity: As ``forEachNode(_:_:)``, or O(1) for all the nodes under a node.
  public func count(_ query: NodeQuery) throws -> NodeQuery.Outcome {
    try run(query, nil)
  }

  /// Throws, naming the keys that there are, if no node has a value for this one.
  ///
  /// A query or a sum of such a key gives nothing, so call this first for a key that a person has typed.
  ///
  /// - Complexity: A scan up to the first node that has the key.
  public func requireKey(_ key: String) throws {
    try database.read {
      try QueryRepository.requireKey(
        key, in: QueryRepository(connection: $0.connection, treeName: name))
    }
  }

  /// Builds indexes that find this tree's nodes by name and by text without a scan. Later edits and imports
  /// keep them right, and every answer is the same as without them.
  ///
  /// - Parameter progress: Called now and then with the fraction done. If it throws, nothing is stored.
  /// - Complexity: O(*n* log *n*) for the *n* nodes of the store.
  public func buildIndexes(progress: (Double) throws -> Void = { _ in }) throws {
    try database.write {
      try $0.nameIndex.set(true, tree: $0.trees.findOrCreate(name).key, progress: progress)
    }
  }

  /// Removes what ``buildIndexes(progress:)`` has built, if anything.
  ///
  /// - Complexity: O(size of the indexes). Those of other indexed trees are built again.
  public func dropIndexes() throws {
    try database.write { transaction in
      try transaction.nameIndex.set(false, tree: transaction.trees.find(name)?.key ?? 0) { _ in }
    }
  }

  /// The nodes whose name or an alias contains `text`, whatever its letter case, accents and Unicode form.
  ///
  /// They come in the order in which they are stored, which after an import is tree order.
  ///
  /// - Parameters:
  ///   - text: What to look for. No character in it is a wildcard.
  ///   - id: A node to search under, or nil for the whole tree.
  ///   - limit: The most nodes to give.
  /// - Complexity: O(nodes in the store), or O(nodes under `id`) if that is far less. After
  ///   ``buildIndexes(progress:)``, about O(matches) for a text of three characters or more.
  public func nodes(matching text: String, under id: NodeID? = nil, limit: Int = .max) throws
    -> [Node]
  {
    var query = NodeQuery(matching: text, under: id)
    query.limit = limit
    return try nodes(query)
  }

  /// The next node in tree order whose name or an alias contains `text`, as for "Find Next". After the last node
  /// it goes on with the first, so it is nil only if none matches.
  ///
  /// - Parameters:
  ///   - text: What to look for, whatever its letter case, accents and Unicode form.
  ///   - start: The node to look from, or nil for the beginning.
  ///   - includingStart: Whether `start` itself is looked at first, and not last.
  ///   - backwards: Whether to give the previous one instead.
  ///   - root: A node to search under, or nil for the whole tree.
  /// - Throws: `CancellationError` soon after its task is cancelled.
  /// - Complexity: O(distance) for a match within 2,000 nodes, and else O(nodes in the store).
  public func nextNode(
    matching text: String, from start: NodeID?, includingStart: Bool = false,
    backwards: Bool = false, under root: NodeID? = nil
  ) throws -> Node? {
    try query(about: [start ?? root]) { queries in
      var finder = MatchFinder(
        queries: queries, root: try queries.key(of: root), text: text, isBackwards: backwards)
      return try finder.match(from: queries.key(of: start ?? root), includingStart: includingStart)
        .map(queries.nodes.node(key:))
    } ?? nil
  }

  /// Searches for the nodes whose name or an alias contains `text`, whatever its letter case, accents and Unicode form.
  /// It can run on any thread, so that the outline that will show it is not held up.
  ///
  /// - Parameters:
  ///   - text: What to look for.
  ///   - root: The root of the outline that will show it, if that has one.
  /// - Throws: `CancellationError` soon after its task is cancelled.
  /// - Complexity: O(nodes in the store) time, and O(rows) memory.
  public func makeFilter(matching text: String, under root: NodeID? = nil) throws -> TreeFilter {
    try query(about: [root]) { try TreeFilter(text: text, root: $0.key(of: root), queries: $0) }
      ?? TreeFilter(text: text)
  }

  private func run(_ nodeQuery: NodeQuery, _ body: ((Node) throws -> Void)?) throws
    -> NodeQuery.Outcome
  {
    try query(about: [nodeQuery.root]) { try QueryRunner(nodeQuery, queries: $0).answer(body) }
      ?? NodeQuery.Outcome()
  }
}
