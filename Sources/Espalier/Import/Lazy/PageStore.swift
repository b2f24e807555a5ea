import EspalierSQLite

/// Reads what a lazy node needs next, and stores the answer. The anchor's id stands for the top.
struct PageStore: Sendable {
  typealias Child = ChildPage.Child

  let treeName: String
  let database: Database
  /// Throws if the tree may not come from a provider.
  let requireLoadable: @Sendable (Transaction) throws -> Void

  /// The request for a node's next page, or nil if it has none to load.
  func nextRequest(for id: NodeID) throws -> ChildRequest? {
    let (node, loading) = try state(of: id)
    guard case .pending(let page) = loading else { return nil }
    return ChildRequest(tree: treeName, parent: node, pageToken: page)
  }

  func state(of id: NodeID) throws -> (node: Node, loading: Loading) {
    try database.requireWritable()
    return try database.read { transaction in
      try requireLoadable(transaction)
      let connection = transaction.connection
      guard let record = try find(id, on: connection)?.node else {
        return (Node(id: .anchor, name: treeName, level: 0), .pending(page: nil))
      }
      let node =
        record.isAnchor
        ? Node(
          id: .anchor, name: treeName, level: 0, childCount: record.subtree.children,
          descendantCount: record.subtree.size - 1)
        : try connection.nodes.node(key: record.key)
      return (node, try connection.nodes.loading(of: record))
    }
  }

  /// The children that have been loaded themselves, wholly or in part, and those among `failed`.
  func loadedChildren(of id: NodeID, or failed: Set<NodeID>) throws -> [NodeID] {
    try database.read { transaction in
      let connection = transaction.connection
      return try find(id, on: connection).map {
        try connection.nodes.storedChildren(of: $0.node.key)
      }?
      .filter {
        $0.record.subtree.children > 0 || $0.loading == .listed
          || $0.record.isLazy && failed.contains($0.text.id)
      }.map(\.text.id) ?? []
    }
  }

  /// Stores a page, and returns whether the node has gained children, or another loader stored it meanwhile.
  func save(_ page: ChildPage, answering request: ChildRequest) throws -> Bool {
    let id = request.parent.id
    return try write(id) { editor, parent in
      let nodes = editor.connection.nodes
      guard try nodes.loading(of: parent) == .pending(page: request.pageToken) else { return true }
      let unlisted = try editor.connection.unlisted(in: editor.tree).children(of: id)
      let stored = try page.children.map { try nodes.stored($0.id, tree: editor.tree.key) }
      // Pages overlap when the source changes between them.
      let fresh = zip(page.children, stored).filter {
        $1?.record.parent != parent.key || unlisted.contains($0.id)
      }
      if unlisted.isEmpty, fresh.allSatisfy({ $1 == nil }) {
        let source = try Self.source(of: fresh.map(\.0), under: id)
        try BulkLoader.check(source, under: parent.key, tree: editor.tree, nodes: nodes)
        try BulkLoader(editor: editor, source: source).append(
          under: parent.key, then: Loading(nextPage: page.nextPageToken))
      } else {
        // The earlier pages' children stay out of it, but for the last, after which the others are placed.
        let first = try unlisted.compactMap { try nodes.stored($0, tree: editor.tree.key)?.record }
          .filter { $0.parent == parent.key }.map(\.position).min()
        let start = try nodes.child(of: parent.key, before: first ?? .max)?.position ?? Block.start
        let earlier = try nodes.storedChildren(of: parent.key, from: start).filter {
          !unlisted.contains($0.text.id)
        }
        try relist(
          id,
          as: ChildPage(
            children: earlier.map(Self.kept) + fresh.map(\.0), nextPageToken: page.nextPageToken),
          from: start, with: editor, parent: parent)
      }
      return try nodes.record(key: parent.key).subtree.children > parent.subtree.children
    }
  }

  /// Makes a node's children like its first pages. If nothing differs, it takes no write lock.
  func reload(_ id: NodeID, as pages: ChildPage) throws {
    let isUnchanged = try database.read { transaction in
      let connection = transaction.connection
      guard let (tree, parent) = try find(id, on: connection) else { return false }
      let (reload, unlisted) = try plan(id, as: pages, parent: parent, tree: tree, on: connection)
      return try reload.changesNothing
        && connection.unlisted(in: tree).children(of: id) == Set(unlisted)
    }
    if !isUnchanged { try write(id) { try relist(id, as: pages, with: $0, parent: $1) } }
  }

  private func relist(
    _ id: NodeID, as pages: ChildPage, from start: Int64 = Block.start, with editor: NodeEditor,
    parent: NodeRecord
  ) throws {
    let (reload, unlisted) = try plan(
      id, as: pages, from: start, parent: parent, tree: editor.tree, on: editor.connection)
    try reload.run(with: editor, freeCost: database.options.tuning.freePatchCost)
    try editor.connection.unlisted(in: editor.tree).set(unlisted, of: id)
  }

  /// Plans the reload for some pages. Until the last has come, the unlisted children stay, after the others.
  private func plan(
    _ id: NodeID, as pages: ChildPage, from start: Int64 = Block.start, parent: NodeRecord,
    tree: TreeRecord,
    on connection: Connection
  ) throws -> (Reload, unlisted: [NodeID]) {
    let listed = Set(pages.children.map(\.id))
    let unlisted =
      pages.nextPageToken == nil
      ? []
      : try connection.nodes.storedChildren(of: parent.key, from: start).filter {
        !listed.contains($0.text.id)
      }
    let source = try Self.source(of: pages.children + unlisted.map(Self.kept), under: id)
    let reload = try EspalierError.locating(Self.listing(of: id)) {
      try Reload(
        source: source, under: parent.key, from: start,
        then: Loading(nextPage: pages.nextPageToken), tree: tree,
        nodes: connection.nodes)
    }
    return (reload, unlisted.map(\.text.id))
  }

  static func listing(of id: NodeID) -> String {
    id == .anchor ? "the listing of the top nodes" : "the listing of \(quoted(id))"
  }

  /// How to list a node so that it stays as it is.
  private static func kept(_ node: StoredNode) -> Child {
    Child(
      id: node.text.id, name: node.text.name, data: node.text.data, isLazy: !node.isPlainLeaf)
  }

  private static func source(of children: [Child], under id: NodeID) throws -> TreeSource {
    try EspalierError.locating(listing(of: id)) {
      var builder = TreeSource.Builder(unit: "child")
      for child in children {
        try builder.add(child.id, name: child.name, data: child.data, isLazy: child.isLazy)
      }
      return try builder.build()
    }
  }

  private func write<Value>(_ id: NodeID, _ body: (NodeEditor, NodeRecord) throws -> Value) throws
    -> Value
  {
    try database.write { transaction in
      try requireLoadable(transaction)
      let connection = transaction.connection
      if id == .anchor { _ = try connection.trees.findOrCreate(treeName) }
      let (tree, parent) = try NodeRepository.existing(find(id, on: connection))
      return try body(
        NodeEditor(tree: tree, in: transaction), parent)
    }
  }

  /// A node with its tree, or nil for the top of a tree that has never been written to.
  private func find(_ id: NodeID, on connection: Connection) throws -> (
    tree: TreeRecord, node: NodeRecord
  )? {
    let tree = try connection.trees.find(treeName)
    guard id != .anchor else {
      return try tree.map { ($0, try connection.nodes.record(key: $0.anchor)) }
    }
    guard let tree, let key = try connection.nodes.key(of: id, tree: tree.key) else {
      throw EspalierError.noNode(id, tree: treeName)
    }
    return (tree, try connection.nodes.record(key: key))
  }
}
