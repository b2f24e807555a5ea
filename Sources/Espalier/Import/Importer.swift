import EspalierSQLite

/// Brings a source into a tree, with the defaults that it carries.
struct Importer {
  private enum Plan {
    /// Adds the source under a node, or with nil under the anchor.
    case graft(TreeSource, parent: Int64?)
    case replace(SourceComparison)
    case reload(Reload)

    /// The source as it was fitted to the tree.
    var source: TreeSource {
      switch self {
      case .graft(let source, _): source
      case .replace(let comparison): comparison.source
      case .reload(let reload): reload.comparison.source
      }
    }
  }

  let source: TreeSource
  let treeName: String
  let options: ImportOptions
  /// The user whose defaults the source's flags become.
  let user: String
  /// What the tree remembers of its removed nodes, or nil unless it is synced.
  let synced: (any RemovedNodes)?

  /// Works out what the import would change, and refuses what it would.
  func preview(on connection: Connection) throws -> ImportSummary {
    summary(of: try plan(on: connection))
  }

  func run(with editor: NodeEditor, progress: (Double) throws -> Void) throws -> ImportSummary {
    let connection = editor.connection
    let tree = editor.tree
    let plan = try plan(on: connection)
    switch plan {
    case .graft(let source, let parent):
      try BulkLoader(editor: editor, source: source).append(
        under: parent ?? tree.anchor, then: parent == nil ? .plain : .listed, progress: progress)
    case .reload(let reload):
      try reload.run(
        with: editor, freeCost: editor.transaction.tuning.freePatchCost, progress: progress)
    case .replace(let comparison):
      if var patcher = try Patcher(
        editor: editor, comparison: comparison, freeCost: editor.transaction.tuning.freePatchCost)
      {
        try patcher.run(progress: progress)
      } else {
        try BulkLoader(editor: editor, source: comparison.source).replace(
          as: comparison, progress: progress)
      }
    }
    if let parent = options.mode.parent { try connection.unlisted(in: tree).set([], of: parent) }
    try Defaults(
      source: plan.source, options: options, user: user, tree: tree, connection: connection
    )
    .replace()
    try progress(1)
    return summary(of: plan)
  }

  private func plan(on connection: Connection) throws -> Plan {
    let nodes = connection.nodes
    guard let tree = try connection.trees.find(treeName) else {
      if let id = options.mode.parent { throw EspalierError.noNode(id, tree: treeName) }
      return .graft(source, parent: nil)
    }

    let fitter = SourceFitter(tree: tree, synced: synced, connection: connection)
    func settle(_ comparison: inout SourceComparison) throws {
      if synced != nil { try comparison.ignoreOrderOfDataKeys(nodes: nodes) }
      try ImportGuard(
        comparison: comparison, tree: tree, treeName: treeName, isSynced: synced != nil,
        options: options, user: user, connection: connection
      ).check()
    }
    if let id = options.mode.parent {
      guard let parent = try nodes.key(of: id, tree: tree.key) else {
        throw EspalierError.noNode(id, tree: treeName)
      }
      let source = try fitter.fit(source, under: parent, replacing: options.mode.replaces)
      guard options.mode.replaces else {
        try BulkLoader.check(source, under: parent, tree: tree, nodes: nodes)
        return .graft(source, parent: parent)
      }
      var reload = try Reload(
        source: source, under: parent, then: .listed, tree: tree, nodes: nodes)
      try settle(&reload.comparison)
      return .reload(reload)
    }
    let count = try nodes.record(key: tree.anchor).subtree.size - 1
    guard count > 0 else { return .graft(source, parent: nil) }
    guard options.mode.replaces else {
      throw EspalierError(
        .treeNotEmpty, "the tree \(quoted(treeName)) already has \(counted(count, "node"))",
        remedies: [.chooseImportMode])
    }
    var comparison = try SourceComparison(source: fitter.fit(source), tree: tree, nodes: nodes)
    try settle(&comparison)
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
