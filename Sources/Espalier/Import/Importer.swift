import EspalierSQLite

/// Brings a source into a tree, with the defaults that it carries.
struct Importer {
  private enum Plan {
    /// With nil, under the anchor.
    case graft(parent: Int64?)
    case replace(SourceComparison)
    case reload(Reload)
  }

  let source: TreeSource
  let treeName: String
  let options: ImportOptions
  let database: Database

  func run(progress: (Double) throws -> Void) throws -> ImportSummary {
    if options.isDryRun { return try database.read { summary(of: try plan(on: $0)) } }
    let bypassesLog =
      try source.records.count > options.locksOutReadersPast
      && database.read { try $0.trees.names().isEmpty }
    return try database.write(bypassingLog: bypassesLog) { connection in
      try NodeEditor.editing(treeName, user: options.user, on: connection, in: database) {
        try run(with: $0, progress: progress)
      }
    }
  }

  private func run(with editor: NodeEditor, progress: (Double) throws -> Void) throws
    -> ImportSummary
  {
    let (connection, tree) = (editor.connection, editor.tree)
    let plan = try plan(on: connection)
    switch plan {
    case .graft(let parent):
      try BulkLoader(editor: editor, source: source).append(
        under: parent ?? tree.anchor, then: parent == nil ? .plain : .listed, progress: progress)
    case .reload(let reload):
      try reload.run(
        with: editor, freeCost: database.options.tuning.freePatchCost, progress: progress)
    case .replace(let comparison):
      if var patcher = try Patcher(
        editor: editor, comparison: comparison, freeCost: database.options.tuning.freePatchCost)
      {
        try patcher.run(progress: progress)
      } else {
        try BulkLoader(editor: editor, source: comparison.source).replace(
          as: comparison, progress: progress)
      }
    }
    if let parent = options.mode.parent { try connection.unlisted(in: tree).set([], of: parent) }
    try Defaults(source: source, options: options, tree: tree, connection: connection).replace()
    try progress(1)
    return summary(of: plan)
  }

  private func plan(on connection: Connection) throws -> Plan {
    let nodes = connection.nodes
    let tree = try connection.trees.find(treeName)
    let isSynced = try TreeLogRepository(on: connection, in: database).find(treeName) != nil
    if let id = options.mode.parent {
      guard let tree, let parent = try nodes.key(of: id, tree: tree.key) else {
        throw EspalierError.noNode(id, tree: treeName)
      }
      guard !options.mode.replaces else {
        var reload = try Reload(
          source: source, under: parent, then: .listed, tree: tree, nodes: nodes)
        if isSynced { try reload.comparison.ignoreOrderOfDataKeys(nodes: nodes) }
        return .reload(reload)
      }
      try BulkLoader.check(source, under: parent, tree: tree, nodes: nodes)
      return .graft(parent: parent)
    }
    guard source.records.count > 0 else { throw EspalierError.noNodes }
    let count = try tree.map { try nodes.record(key: $0.anchor).subtree.size - 1 } ?? 0
    guard let tree, count > 0 else { return .graft(parent: nil) }
    guard options.mode.replaces else {
      throw EspalierError(
        .treeNotEmpty, "the tree \(quoted(treeName)) already has \(counted(count, "node"))")
    }
    let mayLoseLaziness =
      try !source.records.tellsLaziness && nodes.record(key: tree.anchor).subtree.lazies > 0
    let source =
      mayLoseLaziness ? source.keepingLazy(Set(try nodes.unloaded(tree: tree.key))) : source
    var comparison = try SourceComparison(source: source, tree: tree, nodes: nodes)
    if isSynced { try comparison.ignoreOrderOfDataKeys(nodes: nodes) }
    return .replace(comparison)
  }

  private func summary(of plan: Plan) -> ImportSummary {
    switch plan {
    case .graft: ImportSummary(added: source.records.count)
    case .replace(let comparison): comparison.summary
    case .reload(let reload): reload.comparison.summary
    }
  }
}
