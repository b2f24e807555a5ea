/// Makes a tree like a source that differs little in shape, by the edits that a user could make.
/// So it recounts only the users whose counts they change.
struct Patcher {
  private let reshaper: Reshaper
  private let comparison: SourceComparison
  /// The tops of the subtrees that go.
  private let removed: [Int64]
  /// The keys of the nodes that it has added, by rank.
  private var addedKeys: [Int: Int64] = [:]
  private var journal: [Journal.Entry] = []

  private var source: TreeSource { comparison.source }

  /// Nil if the `Replacer` suits better. Up to `editLimit` edits, it never does.
  init?(reshaper: Reshaper, comparison: SourceComparison, editLimit: Int) throws {
    (self.reshaper, self.comparison) = (reshaper, comparison)
    let gone = comparison.removed.sorted { $0.key < $1.key }
    removed = gone.filter { node in
      gone[gone.partitionIndex { $0.key >= node.parent }...].first?.key != node.parent
    }.map(\.key)
    let edits =
      removed.count + comparison.differences.count { !$0.isDisjoint(with: [.place, .laziness]) }
    guard edits > 0 else { return }
    // Between two moves, a subtree may hang deeper than it does in either tree.
    let height = try NodeRepository(connection: reshaper.connection)
      .record(key: reshaper.tree.anchor).subtree.height
    let moves = comparison.matches.indices.contains {
      comparison.differences[$0].contains(.place) && comparison.matches[$0].key != 0
    }
    guard !moves || height + source.statistics.depth <= Limits.depth else { return nil }
    // An edit costs a user about as much as recounting four marks does.
    let marks = MarkRepository(connection: reshaper.connection)
    guard try edits <= editLimit || 4 * edits <= marks.meanCount(tree: reshaper.tree.key) else {
      return nil
    }
  }

  /// Parents come first, so a node's new ancestors are in place before it moves under them.
  mutating func run(progress: (Double) throws -> Void) throws {
    for rank in comparison.matches.indices {
      try update(rank)
      if source.shape.slots[rank].subtree.children > 0 { try placeChildren(of: rank) }
      if rank % 16_384 == 0 { try progress(Double(rank) / Double(comparison.matches.count)) }
    }
    for key in removed {
      try reshaper.remove(key)
      note(.reshaped, key)
    }
    try Journal(connection: reshaper.connection).record(journal, tree: reshaper.tree.key)
  }

  private mutating func update(_ rank: Int) throws {
    let (differences, key) = (comparison.differences[rank], comparison.matches[rank].key)
    if differences.contains(.text) {
      let text = source.text(rank: rank)
      try NodeWriter(connection: reshaper.connection).saveText(
        name: text.name, data: text.data, key: key)
      note(.edited, key)
    }
    if differences.contains(.laziness) {
      try reshaper.setLazy(source.isLazy(rank: rank), key: key)
      note(.extended, key)
    }
  }

  private mutating func placeChildren(of rank: Int) throws {
    var previous: Int?
    for child in source.shape.children(of: rank) {
      defer { previous = child }
      guard comparison.differences[child].contains(.place) else { continue }
      let target = Reshaper.Target(
        parent: key(of: rank), relation: previous == nil ? .firstChild : .after,
        node: key(of: previous ?? rank))
      if comparison.matches[child].key == 0 {
        let text = source.text(rank: child)
        addedKeys[child] = try reshaper.add(
          id: text.id, name: text.name, data: text.data, isLazy: source.isLazy(rank: child),
          at: target)
      } else {
        try reshaper.move(key(of: child), to: target)
      }
      note(.reshaped, key(of: child))
    }
  }

  private func key(of rank: Int) -> Int64 {
    addedKeys[rank] ?? comparison.matches[rank].key
  }

  private mutating func note(_ kind: Journal.Kind, _ key: Int64) {
    if journal.count < Journal.length { journal.append(Journal.Entry(kind: kind, subject: key)) }
  }
}
