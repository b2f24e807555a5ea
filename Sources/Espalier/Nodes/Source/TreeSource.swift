/// A checked hierarchy in memory, ready for ``UserTree/import(_:options:progress:)``.
///
/// Make one with a ``Builder``, or read one from a file with the `EspalierFormats` module.
public struct TreeSource: Sendable {
  let records: SourceRecords
  private(set) var shape: SourceShape
  /// The id that the first top node names as its parent, unless that is a word for "no parent".
  package private(set) var missingTopParent: String?

  package init(_ records: SourceRecords, adoptingOrphans: Bool, allowingEmpty: Bool = false) throws
  {
    guard records.count > 0 || allowingEmpty else { throw EspalierError.noNodes }
    // The index of ids, the links and the shape.
    try LargeMemory.require(24 * records.count)
    self.records = records
    let (slots, missingParent) = try Self.link(records, adoptingOrphans: adoptingOrphans)
    missingTopParent = missingParent
    let hasLazies = records.traits.contains(.lazy)
    shape = SourceShape(slots: slots) {
      hasLazies && records[Int(slots[$0].record)].traits.contains(.lazy)
    }
  }

  private static func link(_ records: SourceRecords, adoptingOrphans: Bool) throws -> (
    [SourceShape.Slot], String?
  ) {
    let (parents, missingTopParent) = try ParentResolver(
      records: records, adoptsOrphans: adoptingOrphans
    ).resolve()
    records.forgetParents()
    return (try SourceLinks(records, parents: consume parents).preorder(), missingTopParent)
  }

  /// Builds an index by id, which numbers the nodes by their rank less one.
  func makeIndex() throws -> SourceIndex { try SourceIndex(records, slots: shape.slots) }

  func parentID(ofRank rank: Int) -> NodeID {
    let parent = Int(shape.slots[rank].parentRank)
    return parent == 0 ? .anchor : NodeID(record(rank: parent).id.text)
  }

  var depth: Int { shape.subtree(of: 0).height }

  /// The node at a place in preorder, from 1.
  func record(rank: Int) -> SourceRecords.Record {
    records[Int(shape.slots[rank].record)]
  }

  func id(rank: Int) -> NodeID { NodeID(record(rank: rank).id.text) }

  func text(rank: Int) -> NodeText {
    let record = record(rank: rank)
    return NodeText(
      id: NodeID(record.id.text), name: record.name.text,
      data: record.data.isEmpty ? nil : record.data.text)
  }

  func isLazy(rank: Int) -> Bool {
    let subtree = shape.subtree(of: rank)
    return subtree.children == 0 ? subtree.lazies > 0 : record(rank: rank).traits.contains(.lazy)
  }

  func listedUnderItself(rank: Int) -> EspalierError {
    let record = record(rank: rank)
    return EspalierError(
      .cycle,
      "\(records.place(record.line)): \(quoted(record.id.text)) cannot be listed under itself or one of its descendants"
    )
  }

  /// The same source, in which those of these nodes that have no children are lazy.
  func keepingLazy(_ ids: Set<NodeID>) -> TreeSource {
    var source = self
    source.shape = SourceShape(slots: shape.slots) {
      isLazy(rank: $0)
        || shape.subtree(of: $0).children == 0 && ids.contains(NodeID(record(rank: $0).id.text))
    }
    return source
  }

  /// Whether a parent id is one of the words that sources use for "no parent".
  package static func isPlaceholder(parent: String) -> Bool {
    ["null", "none", "0", "-1", "#"].contains(parent.lowercased())
  }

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

  /// A hash that is equal for two sources with the same names in the same places.
  package var fingerprint: Int {
    var hasher = Hasher()
    for rank in shape.slots.indices.dropFirst() {
      hasher.combine(shape.slots[rank].parentRank)
      hasher.combine(bytes: UnsafeRawBufferPointer(record(rank: rank).name))
    }
    return hasher.finalize()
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
