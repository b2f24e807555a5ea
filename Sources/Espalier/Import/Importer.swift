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
  /// What the tree's log knows, or nil unless it is synced.
  let synced: (any SharedNodes)?

  /// Works out what the import would change, and refuses what it would.
  func preview(in transaction: Transaction) throws -> ImportSummary {
    try tell(plan(on: transaction.connection), in: transaction, to: nil)
  }

  func run(with editor: NodeEditor, step: StepWriter, progress: (Double) throws -> Void) throws
    -> ImportSummary
  {
    let connection = editor.connection
    let tree = editor.tree
    let plan = try plan(on: connection)
    let summary = try tell(plan, in: editor.transaction, to: step)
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
    if let parent = options.mode.parent {
      try connection.unlisted(in: tree).set([], of: parent)
    } else {
      try connection.trees.setReading(source.reading, of: treeName)
      try DeletedIDs(connection: connection, tree: tree.key)
        .replace(with: source.records.deletedIDs)
    }
    try Defaults(
      source: plan.source, options: options, user: user, tree: tree, connection: connection
    )
    .replace()
    try progress(1)
    return summary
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

  /// Writes what a plan will do into the history, and sums it up.
  private func tell(_ plan: Plan, in transaction: Transaction, to step: StepWriter?) throws
    -> ImportSummary
  {
    let events = ImportEvents(nodes: transaction.nodes, listedAdds: transaction.tuning.listedAdds)
    var finder = try OverrideFinder(
      user: user, synced: synced,
      history: step?.history ?? transaction.history(ofTreeNamed: treeName),
      nodes: transaction.nodes)
    let isWanted = step?.isKept == true || finder.isLooking
    var told: [Event] = []
    var going: [(event: Int, key: Int64)] = []
    func flush() throws {
      try step?.add(told, keeping: going)
      told.removeAll(keepingCapacity: true)
      going.removeAll(keepingCapacity: true)
    }
    func listen(to event: Event, removing keys: [Int64]) throws {
      try finder.look(at: event, removing: keys)
      var event = event
      if event.kind == .moved || event.kind == .reordered {
        event.order = try synced?.order(of: event.id)
      }
      for key in keys where synced == nil { going.append((told.count, key)) }
      told.append(event)
      if told.count == 8 * BatchStatement.size { try flush() }
    }
    var summary: ImportSummary
    switch plan {
    case .graft(let source, let parent):
      summary = ImportSummary(added: source.records.count)
      if isWanted { try events.tell(grafting: source, under: parent, to: listen) }
    case .replace(let comparison):
      summary = comparison.summary
      if isWanted { try events.tell(comparison, to: listen) }
    case .reload(let reload):
      summary = reload.comparison.summary
      if isWanted { try events.tell(reload.comparison, to: listen) }
    }
    try flush()
    summary.overridden = finder.found
    return summary
  }
}
