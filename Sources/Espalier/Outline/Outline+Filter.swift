import EspalierSQLite

extension Outline {
  /// The rows of a search: the nodes whose name contains `text`, in any letter case, with their
  /// ancestors, whether those are open or not. The flags and the max level play no part.
  ///
  /// - Parameters:
  ///   - text: What to look for.
  ///   - range: Which of those rows to give. They are numbered from 0.
  /// - Complexity: O(nodes in the store) time, and O(matches) memory.
  public func rows(matching text: String, in range: some RangeExpression<Int> = 0...) throws
    -> [Row]
  {
    var rows: [Row] = []
    try forEachRow(matching: text, in: range) { rows.append($0) }
    return rows
  }

  /// Passes the rows of a search to `body` one by one. See ``rows(matching:in:)``.
  ///
  /// - Complexity: As ``rows(matching:in:)``.
  public func forEachRow(
    matching text: String, in range: some RangeExpression<Int> = 0..., _ body: (Row) throws -> Void
  ) throws {
    try reading {
      try FilteredRows(snapshot: $0, text: text)?.read(range.clamped(toCount: .max), body: body)
    }
  }
}

/// The part of a tree that leads to the matches of a search.
private struct FilteredRows {
  private typealias Child = (key: Int64, position: Int64)

  private let snapshot: Snapshot
  private let root: Int64
  private var children: [Int64: [Child]] = [:]

  private var nodes: NodeRepository { NodeRepository(connection: snapshot.connection) }

  init?(snapshot: Snapshot, text: String) throws {
    guard let root: Int64 = snapshot.version.root else { return nil }
    self.snapshot = snapshot
    self.root = root
    var matches: [Int64] = []
    try QueryRepository(connection: snapshot.connection, treeName: snapshot.scope.tree)?
      .scan(names: NameMatcher(text).matches) { row in
        matches.append(row.key)
        return true
      }
    var seen: Set<Int64> = [0, root]
    for var key in matches {
      while seen.insert(key).inserted {
        let node: NodeRecord = try nodes.record(key: key)
        children[node.parent, default: []].append((key, node.position))
        key = node.parent
      }
    }
  }

  func read(_ range: Range<Int>, body: (Row) throws -> Void) throws {
    let selection: FlagReader = snapshot.reader(.selected)
    let top: FlagState = try selection.state(of: root)
    var path: [(state: FlagState, id: NodeID?, rest: [Child])] = [
      (top, snapshot.scope.root, lastToFirst(root))
    ]
    var index: Int = 0
    while index < range.upperBound, let (parent, parentID) = path.last.map({ ($0.state, $0.id) }) {
      guard let key: Int64 = path[path.count - 1].rest.popLast()?.key else {
        path.removeLast()
        continue
      }
      let (node, tally): TallyRepository.Entry = try selection.tallies.entry(key: key)
      let state: FlagState = parent.child(node, tally: tally)
      let (id, name, data): (NodeID, String, String?) = try nodes.text(of: key)
      if index >= range.lowerBound {
        try body(
          Row(
            index: index, id: id, name: name, parent: parentID, level: path.count,
            isLeaf: !node.isBranch,
            isExpanded: children[key] != nil,
            check: state.check(in: snapshot.version.settings.selection),
            childCount: node.subtree.children, data: data,
            loadState: node.isLazy ? .unloaded : .loaded))
      }
      index += 1
      path.append((state, id, lastToFirst(key)))
    }
  }

  private func lastToFirst(_ parent: Int64) -> [Child] {
    children[parent]?.sorted { $0.position > $1.position } ?? []
  }
}
