/// A checked hierarchy in memory, ready for ``UserTree/import(_:options:progress:)``.
///
/// Make one with a ``Builder``, or read one from a file with the `EspalierFormats` module.
public struct TreeSource: Sendable {
  package let records: SourceRecords
  private(set) var shape: SourceShape
  /// The id that the first top node names as its parent, unless that is a word for "no parent".
  package private(set) var missingTopParent: String?
  /// How it was read from its file, which a tree that it fills or replaces remembers.
  package var reading: String?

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
}
