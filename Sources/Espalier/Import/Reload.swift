import EspalierSQLite

/// Makes what is under one node like a listing, and writes only what differs.
struct Reload {
  var comparison: SourceComparison
  private let parent: NodeRecord
  /// The position from which the listing covers its children. If there are any before it, the listing
  /// starts with the child that is there.
  private let start: Int64
  /// The loading to give the node, or nil if its own is right as it is.
  private let loading: Loading?

  init(
    source: TreeSource, under key: Int64, from start: Int64 = Block.start, then loading: Loading,
    tree: TreeRecord,
    nodes: NodeRepository
  ) throws {
    comparison = try SourceComparison(
      source: source, under: key, from: start, tree: tree, nodes: nodes)
    parent = try nodes.record(key: key)
    self.start = start
    let stored = try nodes.loading(of: parent)
    let isRight =
      stored == loading || stored == .plain && loading == .listed && source.records.count > 0
    self.loading = isRight ? nil : loading
  }

  var changesNothing: Bool { loading == nil && editCount == 0 }

  private var source: TreeSource { comparison.source }
  private var editCount: Int {
    comparison.removed.count + comparison.differences.count { !$0.isEmpty }
  }

  func run(with editor: NodeEditor, freeCost: Int, progress: (Double) throws -> Void = { _ in })
    throws
  {
    let isAllNew = comparison.matches.dropFirst().allSatisfy { $0.key == 0 }
    if isAllNew, source.records.count > 0, parent.subtree.children == 0 {
      return try BulkLoader(editor: editor, source: source).append(
        under: parent.key, then: loading ?? editor.connection.nodes.loading(of: parent),
        progress: progress)
    }
    if editCount > EditJournal.detailLimit { try journalArrivals(with: editor) }
    try editor.journal.recording(editCount, under: parent.key) {
      guard editCount > 0 else { return }
      try write(with: editor, freeCost: freeCost, progress: progress)
      try settleLaziness(with: editor)
    }
    if let loading { try editor.set(loading, key: parent.key) }
  }

  private func write(with editor: NodeEditor, freeCost: Int, progress: (Double) throws -> Void)
    throws
  {
    let nodes = editor.connection.nodes
    // Going through a node of the whole tree takes about half of Patcher's unit of cost.
    let wholeCost = try nodes.record(key: editor.tree.anchor).subtree.size / 2
    if var patcher = try Patcher(
      editor: editor, comparison: comparison, freeCost: freeCost + wholeCost)
    {
      return try patcher.run(progress: progress)
    }
    let whole = try wholeTree(editor.tree, nodes: nodes)
    try BulkLoader(editor: editor, source: whole)
      .replace(
        as: SourceComparison(source: whole, tree: editor.tree, nodes: nodes), progress: progress)
  }

  /// Corrects the laziness of the listed nodes. A folder whose children have all moved out is still a folder,
  /// and one that is listed as a leaf is none.
  private func settleLaziness(with editor: NodeEditor) throws {
    for (rank, match) in comparison.matches.enumerated().dropFirst()
    where match.key != 0
      && (source.isLazy(rank: rank) || comparison.differences[rank].contains(.laziness))
    {
      let node = try editor.connection.nodes.record(key: match.key)
      let loading = try editor.connection.nodes.loading(of: node)
      let isLazy = source.isLazy(rank: rank)
      if isLazy ? loading == .plain && node.subtree.children == 0 : loading != .plain {
        try editor.set(Loading(isLazy: isLazy), key: node.key)
      }
    }
  }

  /// Journals the nodes that move in from outside. An entry for the whole subtree would not say what they left.
  private func journalArrivals(with editor: NodeEditor) throws {
    var known: [Int64: Bool] = [:]
    for match in comparison.matches.dropFirst()
    where try match.key != 0
      && !isNode(
        match.parent, within: parent.key, knowing: &known, reading: editor.connection.nodes.record)
    {
      try editor.journal.record(.reshaped, match.key, as: .moved)
    }
  }

  /// The tree as it is to be, for the loader, which knows only whole trees.
  private func wholeTree(_ tree: TreeRecord, nodes: NodeRepository) throws -> TreeSource {
    let records = SourceRecords()
    let top = try nodes.id(of: parent.key)
    let earlier = try nodes.storedChildren(of: parent.key).prefix { $0.record.position < start }
    for node in earlier {
      try records.add(node.text, under: top, traits: node.record.isLazy ? .lazy : [], line: 0)
    }
    for (rank, match) in comparison.matches.enumerated().dropFirst() {
      let above = Int(source.shape.slots[rank].parentRank)
      let isLazy =
        try match.key == 0 || comparison.differences[rank].contains(.laziness)
        ? source.isLazy(rank: rank) : nodes.record(key: match.key).isLazy
      try records.add(
        source.text(rank: rank),
        under: above == 0 ? top : NodeID(source.record(rank: above).id.text),
        traits: isLazy ? .lazy : [], line: source.record(rank: rank).line)
    }
    let settled = Set(
      comparison.matches.map(\.key) + comparison.removed.map(\.key) + earlier.map(\.record.key)
    ).subtracting([
      parent.key
    ])
    try nodes.scanFamilies(tree: tree.key) { node, above in
      guard !settled.contains(node.record.key) else { return }
      try records.add(
        node.text, under: NodeID(above.text), traits: node.record.isLazy ? .lazy : [], line: 0)
    }
    return try TreeSource(records, adoptingOrphans: false, allowingEmpty: true)
  }
}
