import EspalierSQLite

/// Reads what a lazy node needs next, and stores the answer.
struct PageStore: Sendable {
  let treeName: String
  let database: Database

  /// Nil if the node is not lazy.
  func request(for id: NodeID) throws -> ChildRequest? {
    try database.requireWritable()
    return try database.read { connection in
      let node = try find(id, on: connection).node
      guard node.isLazy else { return nil }
      return ChildRequest(
        tree: treeName, parent: try connection.nodes.node(key: node.key),
        pageToken: try connection.nodes.pageToken(of: node.key))
    }
  }

  /// Returns how many children it added, or nil if another loader has stored that page meanwhile.
  func save(_ page: ChildPage, answering request: ChildRequest) throws -> Int? {
    try database.write { connection in
      let nodes = connection.nodes
      let (tree, parent) = try find(request.parent.id, on: connection)
      guard parent.isLazy, try nodes.pageToken(of: parent.key) == request.pageToken else {
        return nil
      }
      // Pages overlap when the source changes between them.
      let children = try page.children.filter { child in
        try nodes.key(of: child.id, tree: tree.key).map { try nodes.record(key: $0).parent }
          != parent.key
      }
      let source = try EspalierError.locating(
        "a page for \(quoted(request.parent.id)), counting its new children as lines"
      ) {
        var builder = TreeSource.Builder()
        for child in children {
          try builder.add(child.id, name: child.name, data: child.data, isLazy: child.isLazy)
        }
        let source =
          try children.isEmpty
          ? TreeSource(SourceRecords(), adoptingOrphans: false, allowingEmpty: true)
          : builder.build()
        try BulkLoader.check(source, under: parent.key, tree: tree, nodes: connection.nodes)
        return source
      }
      let editor = NodeEditor(
        connection: connection, tree: tree, blockSize: database.options.tuning.blockSize)
      try BulkLoader(editor: editor, source: source).append(
        under: parent.key, nextPage: page.nextPageToken)
      return children.count
    }
  }

  private func find(_ id: NodeID, on connection: Connection) throws -> (
    tree: TreeRecord, node: NodeRecord
  ) {
    guard let tree = try connection.trees.find(treeName),
      let key = try connection.nodes.key(of: id, tree: tree.key)
    else { throw EspalierError.noNode(id, tree: treeName) }
    return (tree, try connection.nodes.record(key: key))
  }
}
