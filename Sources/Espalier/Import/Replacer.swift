import EspalierSQLite

/// Makes a tree like a source in bulk: it writes the rows that differ, and then recounts every user.
final class Replacer {
  private let reshaper: Reshaper
  private let comparison: SourceComparison
  private let writer: NodeWriter
  /// The keys of the nodes that it has added, by rank.
  private var addedKeys: [Int: Int64] = [:]
  private var journal: [Journal.Entry] = []

  private var source: TreeSource { comparison.source }

  init(reshaper: Reshaper, comparison: SourceComparison) {
    self.reshaper = reshaper
    self.comparison = comparison
    writer = NodeWriter(connection: reshaper.connection)
  }

  func run(progress: (Double) throws -> Void) throws {
    for (key, _) in comparison.removed {
      try writer.remove(key: key)
      note(.reshaped, key)
    }
    let count: Int = comparison.matches.count
    for rank in 0..<count {
      try update(rank)
      if rank % 16_384 == 0 { try progress(Double(rank) / Double(count)) }
    }
    try Recount.rebuild(tree: reshaper.tree.key, on: reshaper.connection)
    try Journal(connection: reshaper.connection).record(journal, tree: reshaper.tree.key)
  }

  /// The node itself is in place by now, since parents come first.
  private func update(_ rank: Int) throws {
    let differences: SourceComparison.Differences = comparison.differences[rank]
    let subtree: Subtree = source.shape.slots[rank].subtree
    let key: Int64 = addedKeys.removeValue(forKey: rank) ?? comparison.matches[rank].key
    if differences.contains(.text) {
      let text = source.text(rank: rank)
      try writer.saveText(name: text.name, data: text.data, key: key)
      note(.edited, key)
    }
    if differences.contains(.laziness) {
      try writer.saveLoading(
        isLazy: source.isLazy(rank: rank), pageToken: nil, key: key)
      note(.extended, key)
    }
    let childrenDiffer: Bool =
      subtree.children > 0
      && source.shape.children(of: rank).contains {
        !comparison.differences[$0].isDisjoint(with: [.place, .counts])
      }
    guard childrenDiffer || differences.contains(.counts) else { return }
    let children: [Int] = Array(source.shape.children(of: rank))
    let positions: [Int64] = positions(for: children)
    for (child, position) in zip(children, positions) { try place(child, under: key, at: position) }
    let tiers: Int = BlockRepository.tiers(
      forChildren: subtree.children, blockSize: reshaper.blockSize)
    try writer.saveCounts(subtree, tiers: tiers, key: key)
    let blocks: BlockRepository = BlockRepository(connection: reshaper.connection)
    try blocks.removeAll(under: key)
    try blocks.build(
      parent: key,
      children: zip(children, positions).map {
        Block(position: $1, node: source.shape.slots[$0].subtree)
      },
      tiers: tiers, blockSize: reshaper.blockSize)
  }

  private func place(_ rank: Int, under parent: Int64, at position: Int64) throws {
    let match: SourceComparison.Match = comparison.matches[rank]
    var key: Int64 = match.key
    if key == 0 {
      let text = source.text(rank: rank)
      key = try writer.insert(
        id: text.id, name: text.name, data: text.data,
        isLazy: source.record(rank: rank).traits.contains(.lazy), tree: reshaper.tree.key,
        parent: parent,
        position: position)
      addedKeys[rank] = key
    } else if (match.parent, match.position) != (parent, position) {
      try writer.savePlace(parent: parent, position: position, key: key)
    }
    if comparison.differences[rank].contains(.place) { note(.reshaped, key) }
  }

  /// The siblings that stay keep their positions, if the others fit between them.
  private func positions(for children: [Int]) -> [Int64] {
    var positions: [Int64] = []
    var waiting: Int64 = 0
    for child in children {
      guard !comparison.differences[child].contains(.place) else {
        waiting += 1
        continue
      }
      let position: Int64 = comparison.matches[child].position
      let gap: Int64 = positions.last.map { (position &- $0) / (waiting + 1) } ?? Block.gap
      guard gap > 0 else { return children.indices.map { Int64($0) * Block.gap } }
      positions += stride(from: waiting, through: 0, by: -1).map { position &- $0 &* gap }
      waiting = 0
    }
    let last: Int64 = positions.last ?? -Block.gap
    return positions + (0..<waiting).map { last &+ ($0 + 1) * Block.gap }
  }

  private func note(_ kind: Journal.Kind, _ key: Int64) {
    if journal.count < Journal.length { journal.append(Journal.Entry(kind: kind, subject: key)) }
  }
}
