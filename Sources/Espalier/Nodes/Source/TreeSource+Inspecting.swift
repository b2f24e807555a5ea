// What a reader, and the person who chooses among its readings, need to know about a source.
extension TreeSource {
  /// The first nodes in tree order, to show what an import would store.
  package func firstNodes(_ limit: Int) -> [Node] {
    shape.slots.indices.dropFirst().prefix(max(limit, 0)).map(node(rank:))
  }

  /// The first top nodes.
  package func topNodes(_ limit: Int) -> [Node] {
    shape.children(of: 0).prefix(limit).map(node(rank:))
  }

  /// The names from the top down to the first of the deepest nodes.
  package var deepestPath: [String] {
    sequence(first: 0) { rank in
      shape.children(of: rank).first {
        shape.subtree(of: $0).height + 1 == shape.subtree(of: rank).height
      }
    }.dropFirst().map { record(rank: $0).name.text }
  }

  /// Whether another source has the same names in the same places.
  package func hasSameNames(as other: TreeSource) -> Bool {
    shape.slots.count == other.shape.slots.count
      && shape.slots.indices.dropFirst().allSatisfy { rank in
        shape.slots[rank].parentRank == other.shape.slots[rank].parentRank
          && record(rank: rank).name.equals(other.record(rank: rank).name)
      }
  }

  /// A node without children, and where it stands.
  package struct Leaf {
    /// Its place in tree order, from 1.
    package let rank: Int
    package let record: SourceRecords.Record
    package let isTop: Bool
    /// Whether it is the last of its siblings.
    package let isLast: Bool
  }

  /// The last node, if that is a top node.
  package var lastTopLeaf: Leaf? {
    shape.slots.indices.dropFirst().last.map(leaf(rank:)).flatMap { $0.isTop ? $0 : nil }
  }

  /// The leaves that pass a test.
  package func leaves(where test: (SourceRecords.Record) -> Bool) -> [Leaf] {
    // In the order of the records this is several times as fast, and it seldom finds any.
    let passing = Set((0..<records.count).filter { test(records[$0]) })
    guard !passing.isEmpty else { return [] }
    let slots = shape.slots
    return slots.indices.dropFirst().filter {
      passing.contains(Int(slots[$0].record)) && shape.subtree(of: $0).children == 0
    }.map(leaf(rank:))
  }

  /// Visits the data of a leaf's earlier siblings and of all that is under them.
  package func forEachNode(
    before leaf: Leaf, _ body: (_ data: Bytes, _ isSibling: Bool, _ isLeaf: Bool) -> Void
  ) {
    let parent = shape.slots[leaf.rank].parentRank
    for rank in Int(parent) + 1..<leaf.rank {
      body(
        record(rank: rank).data, shape.slots[rank].parentRank == parent,
        shape.subtree(of: rank).children == 0)
    }
  }

  /// Whether a node with children has one of some names, which are in lower case.
  package func hasBranch(namedOneOf names: Set<String>) -> Bool {
    !names.isEmpty
      && shape.slots.indices.dropFirst().contains { rank in
        shape.subtree(of: rank).children > 0
          && names.contains(record(rank: rank).name.text.lowercased())
      }
  }

  private func leaf(rank: Int) -> Leaf {
    let parent = shape.slots[rank].parentRank
    return Leaf(
      rank: rank, record: record(rank: rank), isTop: parent == 0,
      isLast: rank + 1 == shape.slots.count || shape.slots[rank + 1].parentRank != parent)
  }

  private func node(rank: Int) -> Node {
    let text = text(rank: rank)
    let subtree = shape.subtree(of: rank)
    let line = Array(
      sequence(first: Int(shape.slots[rank].parentRank)) {
        $0 == 0 ? nil : Int(shape.slots[$0].parentRank)
      })
    return Node(
      id: text.id, name: text.name,
      parent: line[0] == 0 ? nil : NodeID(record(rank: line[0]).id.text),
      level: line.count, childCount: subtree.children, descendantCount: subtree.size - 1,
      data: text.data, isLazy: isLazy(rank: rank))
  }
}
