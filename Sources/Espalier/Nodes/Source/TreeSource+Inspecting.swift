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

  /// The leaves that pass a test, each with whether it is a top node, and the last of its siblings.
  package func leaves(where test: (SourceRecords.Record) -> Bool) -> [(
    record: SourceRecords.Record, isTop: Bool, isLast: Bool
  )] {
    // In the order of the records this is several times as fast, and it seldom finds any.
    let passing = Set((0..<records.count).filter { test(records[$0]) })
    guard !passing.isEmpty else { return [] }
    let slots = shape.slots
    return slots.indices.dropFirst().filter {
      passing.contains(Int(slots[$0].record)) && shape.subtree(of: $0).children == 0
    }.map { rank in
      let parent = slots[rank].parentRank
      return (
        record(rank: rank), parent == 0,
        rank + 1 == slots.count || slots[rank + 1].parentRank != parent
      )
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
