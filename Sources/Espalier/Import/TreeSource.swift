import EspalierSQLite

/// A checked hierarchy in memory, ready for ``Tree/import(_:options:progress:)``.
///
/// Make one with a ``Builder``, or read one from a file with the `EspalierFormats` module.
public struct TreeSource: Sendable {
  let records: SourceRecords
  private(set) var shape: SourceShape

  package init(_ records: SourceRecords, adoptingOrphans: Bool) throws {
    guard records.count > 0 else { throw EspalierError(.invalidInput, "there are no nodes") }
    self.records = records
    shape = try SourceShape(
      records: records,
      parents: ParentResolver(records: records, adoptsOrphans: adoptingOrphans).resolve())
  }

  /// The figures of the tree that it describes.
  ///
  /// - Complexity: O(1)
  public var statistics: Tree.Statistics { Tree.Statistics(anchor: shape.slots[0].subtree) }

  /// The node at a place in preorder, from 1.
  func record(rank: Int) -> SourceRecords.Record {
    records[Int(shape.slots[rank].record)]
  }

  func isLazy(rank: Int) -> Bool {
    let subtree: Subtree = shape.slots[rank].subtree
    return subtree.children == 0 ? subtree.lazies > 0 : record(rank: rank).traits.contains(.lazy)
  }

  /// The same source, in which those of these nodes that have no children are lazy.
  func keepingLazy(_ ids: Set<NodeID>) -> TreeSource {
    var source: TreeSource = self
    source.shape.makeLazy { ids.contains(NodeID(record(rank: $0).id.text)) }
    return source
  }

  /// The id that the first top node names as its parent, unless that is a word for "no parent".
  package var missingTopParent: String? {
    let top: SourceRecords.Record = record(rank: 1)
    return top.parent.isEmpty || top.parent.equals(top.id)
      || Self.isPlaceholder(parent: top.parent.text) ? nil : top.parent.text
  }

  /// Whether a parent id is one of the words that sources use for "no parent".
  package static func isPlaceholder(parent: String) -> Bool {
    ParentResolver.isPlaceholder(parent)
  }

  /// Collects nodes in any order. Siblings keep the order in which they were added.
  public struct Builder: ~Copyable {
    private let records: SourceRecords = SourceRecords()
    private var dataChecker: NodeData?

    /// An empty builder.
    ///
    /// - Complexity: O(1)
    public init() {}

    /// Adds a node.
    ///
    /// - Parameters:
    ///   - id: Unique in the source.
    ///   - parent: Nil for a top node. The parent may be added later.
    ///   - name: The node's name.
    ///   - data: The text of a JSON object.
    ///   - isLazy: Whether it has children that a ``ChildProvider`` will load.
    ///   - isExpanded: Whether it is open until the importing user says otherwise.
    ///   - isSelected: Whether it is selected until the importing user says otherwise.
    ///   - line: Its line in a file, for messages. The default counts the nodes from 1.
    /// - Complexity: O(length of its text)
    public mutating func add(
      _ id: NodeID, under parent: NodeID? = nil, name: String, data: String? = nil,
      isLazy: Bool = false, isExpanded: Bool = false, isSelected: Bool = false, line: Int? = nil
    ) throws {
      let line: Int = line ?? records.count + 1
      var idText: String = id.text
      var parentText: String = parent?.text ?? ""
      var nameText: String = name
      var dataText: String = try data.flatMap { try compact($0, line: line) } ?? ""
      let traits: SourceTraits = SourceTraits(isExpanded: isExpanded, isSelected: isSelected).union(
        isLazy ? .lazy : [])
      try idText.withUTF8 { id in
        try parentText.withUTF8 { parent in
          try nameText.withUTF8 { name in
            try dataText.withUTF8 { data in
              try records.add(
                id: id, parent: parent, name: name, data: data, traits: traits, line: line)
            }
          }
        }
      }
    }

    /// Links the nodes, refusing a duplicate id, a cycle, a missing parent or an empty source.
    ///
    /// A node is a top node if its parent is nil, empty or itself, or is `null`, `none`, `0`, `-1`
    /// or `#` and no node has that id. If that gives no top node and all the missing parents are
    /// one id, that id stands for the top.
    ///
    /// - Parameter adoptingOrphans: Whether any other node with a missing parent becomes a top node.
    /// - Complexity: O(nodes)
    public consuming func build(adoptingOrphans: Bool = false) throws -> TreeSource {
      try TreeSource(records, adoptingOrphans: adoptingOrphans)
    }

    private mutating func compact(_ data: String, line: Int) throws -> String? {
      do {
        let checker: NodeData =
          try dataChecker
          ?? NodeData(connection: Connection(path: ":memory:", mode: .create, busyTimeout: .zero))
        dataChecker = checker
        return try EspalierError.locating(records.place(line)) { try checker.compact(data) }
      } catch let error as SQLiteError {
        throw EspalierError(error, path: "memory")
      }
    }
  }
}
