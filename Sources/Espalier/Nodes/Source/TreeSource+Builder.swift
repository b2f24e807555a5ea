import EspalierSQLite

extension TreeSource {
  /// Collects nodes in any order. Siblings keep the order in which they were added.
  public struct Builder: ~Copyable {
    private let records: SourceRecords = SourceRecords()
    private var dataChecker: NodeData?

    /// An empty builder, which finds the top nodes as an import of a file does.
    public init() {}

    /// An empty builder.
    ///
    /// - Parameter exactIDs: Whether ids are taken as they are. Only a parent of nil then makes a top
    ///   node, so a missing parent called `0` or `null` is refused like any other.
    public init(exactIDs: Bool) {
      records.hasExactIDs = exactIDs
    }

    /// An empty builder with exact ids, whose messages count its nodes as `unit`.
    init(unit: String) {
      records.hasExactIDs = true
      records.unit = unit
    }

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
    public mutating func add(
      _ id: NodeID, under parent: NodeID? = nil, name: String, data: String? = nil,
      isLazy: Bool = false, isExpanded: Bool = false, isSelected: Bool = false, line: Int? = nil
    ) throws {
      let line = line ?? records.count + 1
      let data = try data.flatMap { try compact($0, line: line) }
      let traits = SourceTraits(isExpanded: isExpanded, isSelected: isSelected).union(
        isLazy ? .lazy : [])
      if records.hasExactIDs, let parent {
        try EspalierError.locating(records.place(line)) {
          try Limits.checkIdentifier("the parent's id", bytes: parent.text.utf8.count)
        }
      }
      try records.add(
        NodeText(id: id, name: name, data: data), under: parent ?? .anchor, traits: traits,
        line: line)
    }

    /// Links the nodes, refusing a duplicate id, a cycle or a missing parent. There may be no nodes.
    ///
    /// Without `exactIDs`, a node is a top node if its parent is nil, empty or itself, or is `null`,
    /// `none`, `0`, `-1` or `#` and no node has that id. If that gives no top node and all the missing parents are
    /// one id, that id stands for the top.
    ///
    /// - Parameter adoptingOrphans: Whether any other node with a missing parent becomes a top node.
    /// - Complexity: O(nodes)
    public consuming func build(adoptingOrphans: Bool = false) throws -> TreeSource {
      do {
        return try TreeSource(records, adoptingOrphans: adoptingOrphans, allowingEmpty: true)
      } catch let error as EspalierError where error.code == .missingParent {
        throw error.reworded(error.description, or: [.adoptOrphans])
      }
    }

    private mutating func compact(_ data: String, line: Int) throws -> String? {
      do {
        let checker =
          try dataChecker
          ?? NodeData(connection: Connection(path: ":memory:", mode: .create, busyTimeout: .zero))
        dataChecker = checker
        return try EspalierError.locating(records.place(line)) { try checker.compact(data) }
      } catch let error as SQLiteError { throw EspalierError(error, path: "memory") }
    }
  }
}
