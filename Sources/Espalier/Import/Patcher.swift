/// Makes a tree like a source that differs little in shape, by the edits that a user could make.
/// So it recounts only the users whose counts they change.
struct Patcher {
  /// The cost of an edit. Costs are counted in the time that an edit takes to pass through one ancestor.
  private static let editCost: Int = 28
  private static let tallyCost: Int = 2

  private let editor: NodeEditor
  private let comparison: SourceComparison
  /// The tops of the subtrees that go.
  private let removed: [Int64]
  /// The keys of the nodes that it has added, by rank.
  private var addedKeys: [Int: Int64] = [:]
  /// Whether the nodes that move go to the top first, where no subtree can hang too deep.
  private var movesByWayOfTop: Bool = false

  private var source: TreeSource { comparison.source }

  /// Plans the edits, or returns nil if the `BulkLoader` suits better. It never does for one edit, up to
  /// `freeCost`, or for an editor with observers, who must hear of each edit.
  init?(editor: NodeEditor, comparison: SourceComparison, freeCost: Int) throws {
    self.editor = editor
    self.comparison = comparison
    let gone = comparison.removed.sorted { $0.key < $1.key }
    removed = gone.filter { node in
      gone[gone.partitionIndex { $0.key >= node.parent }...].first?.key != node.parent
    }.map(\.key)
    let edits =
      removed.count + comparison.differences.count { !$0.isDisjoint(with: [.place, .laziness]) }
    guard edits > 0 else { return }
    // Between two moves, a subtree may hang deeper than it does in either tree.
    let height = try editor.connection.nodes.record(key: editor.tree.anchor).subtree.height
    let moves = comparison.matches.indices.contains {
      comparison.differences[$0].contains(.place) && comparison.matches[$0].key != 0
    }
    movesByWayOfTop = moves && height + comparison.depth > Limits.depth
    guard editor.observers.isEmpty else { return }
    guard !movesByWayOfTop else { return nil }
    let cost = edits * (Self.editCost + max(height, comparison.depth))
    guard edits > 1, cost > freeCost else { return }
    // The loader recounts every tally. An edit recounts a path, for perhaps a tenth of the users.
    let users = try editor.connection.profiles.all(tree: editor.tree.key).count
    let tallies = TreeTallies(connection: editor.connection, tree: editor.tree.key)
    guard try tallies.numberMore(than: cost * (1 + users / 10) / Self.tallyCost) else { return nil }
  }

  /// Makes the edits. Parents come first, so a node's new ancestors are in place before it moves under them.
  mutating func run(progress: (Double) throws -> Void) throws {
    let editor = editor
    try editor.batching { try edit(progress: progress) }
  }

  private mutating func edit(progress: (Double) throws -> Void) throws {
    if movesByWayOfTop {
      let top = editor.tree.anchor
      for (match, differences) in zip(comparison.matches, comparison.differences)
      where match.key != 0 && differences.contains(.place) {
        try editor.move(
          match.key, to: NodeEditor.Target(parent: top, relation: .lastChild, node: top))
      }
      for key in removed { try editor.remove(key) }
    }
    for rank in comparison.matches.indices {
      try update(rank)
      if source.shape.subtree(of: rank).children > 0 { try placeChildren(of: rank) }
      if rank % 16_384 == 0 { try progress(Double(rank) / Double(comparison.matches.count)) }
    }
    for key in removed where !movesByWayOfTop { try editor.remove(key) }
  }

  private func update(_ rank: Int) throws {
    let differences = comparison.differences[rank]
    let key = comparison.matches[rank].key
    if differences.contains(.text) { try editor.setText(source.text(rank: rank), key: key) }
    if differences.contains(.laziness) {
      try editor.set(Loading(isLazy: source.isLazy(rank: rank)), key: key)
    }
  }

  private mutating func placeChildren(of rank: Int) throws {
    var previous: Int?
    for child in source.shape.children(of: rank) {
      defer { previous = child }
      guard comparison.differences[child].contains(.place) else { continue }
      let target = NodeEditor.Target(
        parent: key(of: rank), relation: previous == nil ? .firstChild : .after,
        node: key(of: previous ?? rank))
      if comparison.matches[child].key == 0 {
        addedKeys[child] = try editor.add(
          source.text(rank: child), isLazy: source.isLazy(rank: child), at: target)
      } else {
        try editor.move(key(of: child), to: target)
      }
    }
  }

  private func key(of rank: Int) -> Int64 {
    addedKeys[rank] ?? comparison.matches[rank].key
  }
}
