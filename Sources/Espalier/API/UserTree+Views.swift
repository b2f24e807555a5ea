extension UserTree {
  /// Makes a view of the tree for this user in this store, or gives one another definition.
  ///
  /// ```swift
  /// try tree.defineView("open", as: ViewDefinition(hiding: [DataCondition("done", .equal, "true")]))
  /// let outline = try tree.outline(view: "open")
  /// ```
  ///
  /// The view then follows every change of the tree, in that change's own transaction. Open outlines of it take in
  /// a new definition at their next refresh. If the view has this definition already, nothing is written, so an app
  /// can declare its views at each launch.
  ///
  /// - Parameters:
  ///   - name: The view's name.
  ///   - definition: What it shows.
  ///   - progress: Called now and then with the fraction done. If it throws, nothing is stored.
  /// - Throws: ``EspalierError/Code/invalidInput`` for a malformed test, and ``EspalierError/Code/limitExceeded`` past
  ///   ``Limits/views``.
  /// - Complexity: O(*n* log *s*) for *n* nodes in lists of *s*, or O(1) if nothing changes.
  @discardableResult
  public func defineView(
    _ name: String, as definition: ViewDefinition, progress: (Double) throws -> Void = { _ in }
  ) throws -> ViewSummary {
    try checkNames()
    try Limits.checkIdentifier("the view's name", bytes: name.utf8.count)
    try definition.check()
    if let summary = try database.read({ try summary(ofView: name, ifItIs: definition, in: $0) }) {
      return summary
    }
    return try database.write { transaction in
      if let summary = try summary(ofView: name, ifItIs: definition, in: transaction) {
        return summary
      }
      let tree = try transaction.trees.findOrCreate(nodes.name)
      let profile = try transaction.profiles.findOrCreate(user: user, tree: tree.key)
      let view = try transaction.views.save(definition, named: name, of: profile)
      guard try transaction.views.all(of: profile).count <= Limits.views else {
        throw EspalierError(
          .limitExceeded,
          "this user has \(Limits.views) views of the tree \(quoted(nodes.name)), which is the limit; remove one first"
        )
      }
      let keeper = try ViewKeeper(view, of: tree, in: transaction)
      let count = try keeper.rebuild(progress: progress)
      return ViewSummary(nodeCount: count, nonNumbers: keeper.rows.rules.nonNumbers)
    }
  }

  /// Throws if a view would rest on numbers that can be read in two ways, as a query or a sum does.
  package func requireClearNumbers(for definition: ViewDefinition) throws {
    for test in (definition.conditions + definition.hiding).map(definition.test)
    where !test.readings.isEmpty {
      _ = try nodes.count(NodeQuery(where: [test.condition]))
    }
    guard definition.decimalMark == nil else { return }
    var keys = definition.summedKeys
    if case .data(let key) = definition.sort?.field { keys.append(key.text) }
    try nodes.query(about: []) { queries in
      for key in keys {
        var doubtful: String?
        _ = try queries.hasNode(key: key) { value in
          if DecimalText(value, mark: nil)?.point == .doubtful { doubtful = value.text.text }
          return doubtful != nil
        }
        if let doubtful { try queries.requireDecimalPoints(inValuesOf: key, doubting: doubtful) }
      }
    }
  }

  /// The user's views of this tree, in the byte order of their names.
  public func views() throws -> [(name: String, definition: ViewDefinition)] {
    try database.read { transaction in
      let profile = try transaction.profiles.find(user: user, treeNamed: nodes.name)
      return try profile.map(transaction.views.all(of:))?.map {
        ($0.name, try transaction.views.definition(of: $0))
      } ?? []
    }
  }

  /// Removes a view. Its open outlines have no rows after their next refresh.
  ///
  /// - Throws: ``EspalierError/Code/nameNotFound`` if the user has no such view.
  /// - Complexity: O(nodes in the view)
  public func removeView(_ name: String) throws {
    try database.write {
      try $0.views.remove($0.view(named: name, of: user, treeNamed: nodes.name))
    }
  }

  /// Searches as ``Tree/makeFilter(matching:under:)`` does, among the nodes of a view and in its order.
  ///
  /// - Complexity: O(nodes in the store) time, and O(rows) memory.
  public func makeFilter(matching text: String, under root: NodeID? = nil, view: String?) throws
    -> TreeFilter
  {
    try search(under: root, view: view) { try TreeFilter(text: text, root: $1, queries: $0) }
      ?? TreeFilter(text: text)
  }

  /// Finds the next match as ``Tree/nextNode(matching:from:includingStart:backwards:under:)`` does, among the nodes
  /// of a view and in its order.
  public func nextNode(
    matching text: String, from start: NodeID?, includingStart: Bool = false,
    backwards: Bool = false,
    under root: NodeID? = nil, view: String?
  ) throws -> Node? {
    try search(under: root, view: view) { queries, root in
      let from = try start.flatMap {
        try queries.nodes.key(for: queries.key(of: $0), in: KeySpace(of: root))
      }
      var finder = MatchFinder(queries: queries, root: root, text: text, isBackwards: backwards)
      return try finder.match(from: from ?? root, includingStart: includingStart).map(
        queries.nodes.node(key:))
    } ?? nil
  }

  /// Runs a search with the key of its root in the tree or a view. Nil if there is no tree, or the view leaves the root out.
  private func search<Value>(
    under root: NodeID?, view name: String?, _ body: (QueryRepository, Int64) throws -> Value
  ) throws -> Value? {
    try nodes.query(about: [root]) { queries in
      let view = try name.map {
        try queries.connection.view(named: $0, of: user, treeNamed: nodes.name)
      }
      return try queries.nodes.key(for: queries.key(of: root), in: view?.space ?? .tree).map {
        try body(queries, $0)
      }
    } ?? nil
  }

  private func summary(
    ofView name: String, ifItIs definition: ViewDefinition, in transaction: Transaction
  )
    throws -> ViewSummary?
  {
    guard let tree = try transaction.trees.find(nodes.name),
      let profile = try transaction.profiles.find(user: user, tree: tree.key),
      let view = try transaction.views.find(name, of: profile),
      try transaction.views.definition(of: view).isExactly(definition)
    else { return nil }
    let anchor = try transaction.nodes.record(key: view.space.key(for: tree.anchor))
    return ViewSummary(nodeCount: anchor.subtree.size - 1, nonNumbers: [:])
  }
}
