import EspalierSQLite

/// Tells what a re-import would do. It goes through the source in tree order, and keeps little more than
/// the path, where a `SourceComparison` has a record for every node.
final class SourceDiff {
  /// A branch of the source whose children are being compared.
  private struct Family {
    let rank: Int
    /// The stored node's key, or 0 if the node is new.
    let key: Int64
    /// How many stored children it would lose if none of them were listed.
    let storedChildren: Int
    /// The children that it had before too.
    var ranks: [Int32] = []
    var positions: [Int64] = []
  }

  private static let columns: SQL =
    "SELECT key, parent, position, children, id, name, data, tree FROM node"

  private let source: TreeSource
  private let tree: Int64
  private let nodes: NodeRepository
  private let ignoresOrderOfKeys: Bool
  /// The stored rows. They mostly come in the source's order, so the next one is tried before the index.
  private let rows: Statement
  private var hasRow: Bool = false
  private var path: [Family] = []
  /// A bit for each key that the source lists.
  private var listed: [UInt64]
  /// The stored nodes that have lost children, by a move or a removal.
  private var deserted: [Int64] = []

  init(source: TreeSource, tree: TreeRecord?, ignoresOrderOfKeys: Bool, on connection: Connection)
    throws
  {
    self.source = source
    self.tree = tree?.key ?? 0
    nodes = connection.nodes
    self.ignoresOrderOfKeys = ignoresOrderOfKeys
    rows = try connection.prepare("\(Self.columns) WHERE key >= ?")
    let words = Int(try nodes.lastKey()) / 64 + 1
    try LargeMemory.require(8 * words)
    listed = [UInt64](repeating: 0, count: words)
  }

  /// Reports each difference. Under a node, one that is listed as lazy keeps what it has.
  func run(under top: NodeRecord?, _ body: (NodeDifference) throws -> Void) throws {
    defer { rows.reset() }
    let above =
      try top.map { try nodes.path(to: $0.key).dropFirst().map { try nodes.id(of: $0.key) } } ?? []
    try Limits.checkDepth(above.count + source.depth)
    let topID = above.last?.text
    if !above.isEmpty { try refuseCycle(through: Set(above)) }
    path = [Family(rank: 0, key: top?.key ?? 0, storedChildren: top?.subtree.children ?? 0)]
    for rank in source.shape.slots.indices.dropFirst() {
      let slot = source.shape.slots[rank]
      let record = source.record(rank: rank)
      while path[path.count - 1].rank != slot.parentRank { try close(path.removeLast(), body) }
      func report(_ kind: NodeDifference.Kind, from old: String?, to new: String?) throws {
        try body(
          NodeDifference(
            kind: kind, id: NodeID(record.id.text), name: record.name.text, old: old, new: new))
      }
      var parent: String? {
        slot.parentRank == 0 ? topID : source.record(rank: Int(slot.parentRank)).id.text
      }
      guard try seek(record.id) else {
        try report(.added, from: nil, to: parent)
        path.append(Family(rank: rank, key: 0, storedChildren: 0))
        continue
      }
      let key = rows.int64(0)
      listed[Int(key / 64)] |= 1 << (key % 64)
      if !record.name.equals(rows.bytes(5)) {
        try report(.renamed, from: rows.string(5), to: record.name.text)
      }
      if rows.int64(1) == path[path.count - 1].key {
        path[path.count - 1].ranks.append(Int32(rank))
        path[path.count - 1].positions.append(rows.int64(2))
      } else {
        try report(.moved, from: id(ofParent: rows.int64(1)), to: parent)
      }
      if !record.data.equals(rows.bytes(6)), case let text = source.text(rank: rank),
        !ignoresOrderOfKeys
          || !DataMembers.areEquivalent(rows.optionalString(6), text.data)
      {
        try report(.data, from: rows.optionalString(6), to: text.data)
      }
      let keepsChildren = topID != nil && source.isLazy(rank: rank)
      path.append(Family(rank: rank, key: key, storedChildren: keepsChildren ? 0 : rows.int(3)))
      hasRow = try rows.step()
    }
    while let family = path.popLast() { try close(family, body) }
    try reportRemovals(body)
  }

  /// Moves to the stored row with an id, if there is one.
  private func seek(_ id: Bytes) throws -> Bool {
    if hasRow, rows.int64(7) == tree, id.equals(rows.bytes(4)) { return true }
    guard let key = try nodes.key(of: NodeID(id.text), tree: tree) else { return false }
    rows.reset()
    rows.bind(key, at: 1)
    hasRow = try rows.step()
    return hasRow
  }

  private func close(_ family: Family, _ body: (NodeDifference) throws -> Void) throws {
    if family.ranks.count < family.storedChildren { deserted.append(family.key) }
    guard zip(family.positions, family.positions.dropFirst()).contains(where: >=) else { return }
    let staying = Set(family.positions.longestRise())
    for (index, rank) in family.ranks.enumerated() where !staying.contains(index) {
      let text = source.text(rank: Int(rank))
      try body(NodeDifference(kind: .reordered, id: text.id, name: text.name, old: nil, new: nil))
    }
  }

  private func reportRemovals(_ body: (NodeDifference) throws -> Void) throws {
    func unlisted(under key: Int64) throws -> [NodeRecord] {
      try nodes.children(of: key).reversed().filter {
        listed[Int($0.key / 64)] >> ($0.key % 64) & 1 == 0
      }
    }
    for key in deserted {
      var pending = try unlisted(under: key)
      while let node = pending.popLast() {
        let text = try nodes.text(of: node.key)
        try body(
          NodeDifference(
            kind: .removed, id: text.id, name: text.name, old: id(ofParent: node.parent), new: nil))
        if node.subtree.children > 0 { pending += try unlisted(under: node.key) }
      }
    }
  }

  private func id(ofParent key: Int64) throws -> String? {
    let id = try nodes.id(of: key)
    return id == .anchor ? nil : id.text
  }

  private func refuseCycle(through above: Set<NodeID>) throws {
    for rank in source.shape.slots.indices.dropFirst()
    where above.contains(NodeID(source.record(rank: rank).id.text)) {
      throw source.listedUnderItself(rank: rank)
    }
  }
}
