/// A checked hierarchy in memory, ready for ``Tree/import(_:options:progress:)``.
///
/// Make one with a ``Builder``, or read one from a file with the `EspalierFormats` module.
public struct TreeSource: Sendable {
  let records: SourceRecords
  private(set) var shape: SourceShape

  package init(_ records: SourceRecords, adoptingOrphans: Bool) throws {
    guard records.count > 0 else { throw EspalierError(.invalidInput, "there are no nodes") }
    // The index of ids, the links and the shape.
    try LargeMemory.require(48 * records.count)
    self.records = records
    shape = try SourceShape(
      records: records,
      parents: ParentResolver(records: records, adoptsOrphans: adoptingOrphans).resolve())
  }

  var depth: Int { shape.slots[0].subtree.height }

  /// The node at a place in preorder, from 1.
  func record(rank: Int) -> SourceRecords.Record {
    records[Int(shape.slots[rank].record)]
  }

  func text(rank: Int) -> NodeText {
    let record = record(rank: rank)
    return NodeText(
      id: NodeID(record.id.text), name: record.name.text,
      data: record.data.isEmpty ? nil : record.data.text)
  }

  func isLazy(rank: Int) -> Bool {
    let subtree = shape.slots[rank].subtree
    return subtree.children == 0 ? subtree.lazies > 0 : record(rank: rank).traits.contains(.lazy)
  }

  /// The same source, in which those of these nodes that have no children are lazy.
  func keepingLazy(_ ids: Set<NodeID>) -> TreeSource {
    var source = self
    source.shape.makeLazy { ids.contains(NodeID(record(rank: $0).id.text)) }
    return source
  }

  /// The id that the first top node names as its parent, unless that is a word for "no parent".
  package var missingTopParent: String? {
    let top = record(rank: 1)
    return top.parent.isEmpty || top.parent.equals(top.id)
      || Self.isPlaceholder(parent: top.parent.text) ? nil : top.parent.text
  }

  /// Whether a parent id is one of the words that sources use for "no parent".
  package static func isPlaceholder(parent: String) -> Bool {
    ["null", "none", "0", "-1", "#"].contains(parent.lowercased())
  }
}
