/// How a tree differs from a source, node by node.
struct SourceComparison {
  struct Differences: OptionSet {
    let rawValue: UInt8

    static let text: Differences = Differences(rawValue: 1)
    static let counts: Differences = Differences(rawValue: 2)
    static let laziness: Differences = Differences(rawValue: 4)
    /// It is new, has another parent, or has changed its order among the siblings that stay.
    static let place: Differences = Differences(rawValue: 8)
  }

  /// The stored node that has a source node's id.
  struct Match {
    /// The node's key, or 0 if there is none.
    var key: Int64 = 0
    var parent: Int64 = 0
    var position: Int64 = 0
  }

  let source: TreeSource
  /// The level that the source's deepest nodes will have.
  let depth: Int
  /// The matches, by rank in the source, as are the differences.
  var matches: [Match]
  var differences: [Differences]
  var removed: [(key: Int64, parent: Int64)] = []

  init(source: TreeSource, tree: TreeRecord, nodes: NodeRepository) throws {
    self.source = source
    depth = source.depth
    // The matches, an index of ids, and the nodes that may go.
    let stored = try nodes.record(key: tree.anchor).subtree.size
    try LargeMemory.require(32 * source.records.count + 16 * stored)
    matches = [Match](repeating: Match(), count: source.shape.slots.count)
    differences = [Differences](repeating: [], count: matches.count)
    try match(tree, nodes: nodes)
    findMoves()
  }

  var summary: ImportSummary {
    ImportSummary(
      added: matches.count { $0.key == 0 }, removed: removed.count,
      changed: matches.indices.count {
        matches[$0].key != 0 && !differences[$0].isDisjoint(with: [.text, .place])
      })
  }

  /// The new positions of some siblings. Those that stay keep theirs, if the others fit between them.
  func positions(for children: [Int]) -> [Int64] {
    var positions: [Int64] = []
    var waiting: Int64 = 0
    for child in children {
      guard !differences[child].contains(.place) else {
        waiting += 1
        continue
      }
      let position = matches[child].position
      let gap = positions.last.map { (position &- $0) / (waiting + 1) } ?? Block.gap
      guard gap > 0 else { return children.indices.map { Int64($0) * Block.gap } }
      positions += stride(from: waiting, through: 0, by: -1).map { position &- $0 &* gap }
      waiting = 0
    }
    let last = positions.last ?? -Block.gap
    return positions + (0..<waiting).map { last &+ ($0 + 1) * Block.gap }
  }

  private mutating func match(_ tree: TreeRecord, nodes: NodeRepository) throws {
    let source = source
    var lookup = RankLookup(source: source)
    try nodes.scanAll(tree: tree.key) { node, id, name, data in
      guard let rank = node.isAnchor ? 0 : try lookup.rank(of: id) else {
        return removed.append((node.key, node.parent))
      }
      matches[rank] = Match(key: node.key, parent: node.parent, position: node.position)
      if node.subtree != source.shape.subtree(of: rank) { differences[rank].insert(.counts) }
      guard rank > 0 else { return }
      let record = source.record(rank: rank)
      if !record.name.equals(name) || !record.data.equals(data) { differences[rank].insert(.text) }
      if source.isLazy(rank: rank) != node.isLazy { differences[rank].insert(.laziness) }
    }
  }

  /// Drops the differences that lie only in the order of data keys, for which a synced tree has its own.
  mutating func ignoreOrderOfDataKeys(nodes: NodeRepository) throws {
    for rank in differences.indices where differences[rank].contains(.text) {
      let stored = try nodes.text(of: matches[rank].key)
      let listed = source.text(rank: rank)
      if stored.name.isExactly(listed.name),
        DataMembers.areEquivalent(stored.data, listed.data)
      {
        differences[rank].remove(.text)
      }
    }
  }

  mutating func findMoves() {
    for rank in matches.indices where source.shape.subtree(of: rank).children > 0 {
      findMoves(under: rank)
    }
  }

  private mutating func findMoves(under rank: Int) {
    var stayers: [Int] = []
    for child in source.shape.children(of: rank) {
      differences[child].insert(.place)
      if matches[child].key != 0, matches[child].parent == matches[rank].key {
        stayers.append(child)
      }
    }
    for index in stayers.map({ matches[$0].position }).longestRise() {
      differences[stayers[index]].remove(.place)
    }
  }
}

/// Finds a source's nodes by id. Stored nodes mostly come in the source's own order, so it tries
/// the next rank first, and builds its index only when that fails.
private struct RankLookup {
  let source: TreeSource
  private var next: Int = 1
  private var index: SourceIndex?

  init(source: TreeSource) {
    self.source = source
  }

  mutating func rank(of id: Bytes) throws -> Int? {
    if next >= source.shape.slots.count || !source.record(rank: next).id.equals(id) {
      if index == nil { index = try source.makeIndex() }
      guard let number = index?.number(of: id) else { return nil }
      next = number + 1
    }
    next += 1
    return next - 1
  }
}
