/// The rows of a search: the nodes whose name contains some text, with their ancestors, as they were
/// when it was made. An ``Outline`` shows them with ``Outline/rows(in:filter:)``, and can open a folder
/// among them with ``Outline/expand(_:filter:)``.
public struct TreeFilter: Sendable {
  struct Entry: Equatable {
    let key: Int64
    let level: Int32
    /// A hash that tells the node from a later one that is given its key.
    let fingerprint: Int32
    let role: Role
  }

  enum Role {
    case match, ancestor
    /// It is there because its parent has been opened.
    case child
  }

  let text: String

  /// The rows, in tree order.
  private(set) var entries: [Entry] = []
  /// The branches that show all their children, in the order of their opening.
  private(set) var opened: [NodeID] = []
  /// The number of nodes that match.
  public private(set) var matchCount: Int = 0

  /// The row of the first match, or nil if there is none.
  ///
  /// - Complexity: O(depth)
  public var firstMatchIndex: Int? { entries.firstIndex { $0.role == .match } }

  /// Whether a branch has been opened in it, to show all its children.
  ///
  /// - Complexity: O(branches that are)
  public func showsAllChildren(of id: NodeID) -> Bool { opened.contains(id) }

  /// The number of rows.
  public var count: Int { entries.count }

  static func fingerprint(id: NodeID, tree: Int64) -> Int32 {
    var hasher = Hasher()
    hasher.combine(id)
    hasher.combine(tree)
    return Int32(truncatingIfNeeded: hasher.finalize())
  }

  /// Whether the next row is a child of this one.
  func isFollowedByChild(at index: Int) -> Bool {
    index + 1 < count && entries[index + 1].level > entries[index].level
  }

  init(text: String) {
    self.text = text
  }

  init(text: String, root: Int64, queries: QueryRepository) throws {
    self.text = text
    var links: [SparseTree<Int32>.Link] = []
    try queries.scan(matching: NameMatcher(text)) { row in
      guard let place = try queries.place(of: row, in: KeySpace(of: root)) else { return true }
      links.append(
        SparseTree.Link(
          place: place, value: Self.fingerprint(id: row.id, tree: queries.tree.key)))
      return true
    }
    let tree = try SparseTree(consume links, under: root, queries: queries)
    try tree.walk { step in
      let link = tree.links[step.index]
      let fingerprint =
        try link.value
        ?? Self.fingerprint(id: queries.nodes.id(of: link.place.key), tree: queries.tree.key)
      entries.append(
        Entry(
          key: link.place.key, level: Int32(step.depth), fingerprint: fingerprint,
          role: link.value == nil ? .ancestor : .match))
      if link.value != nil { matchCount += 1 }
      return true
    }
  }

  /// The rows of a row's ancestors, from level 1 down.
  package func ancestorIndexes(ofRowAt index: Int) -> [Int] {
    sequence(first: index) { row in entries[..<row].lastIndex { $0.level < entries[row].level } }
      .dropFirst().reversed()
  }

  /// A row's place among those of its siblings that have rows, and their number.
  package func siblingPlace(ofRowAt index: Int) -> (index: Int, count: Int) {
    let level = entries[index].level
    let before = entries[..<index].reversed().prefix { $0.level >= level }.count {
      $0.level == level
    }
    return (
      before, before + entries[index...].prefix { $0.level >= level }.count { $0.level == level }
    )
  }

  /// How its rows differ from an earlier filter's: by one range, outside which they are the same nodes.
  package func changes(from earlier: TreeFilter) -> RowChanges {
    let head = zip(entries, earlier.entries).prefix(while: ==).count
    let tail = zip(entries[head...].reversed(), earlier.entries[head...].reversed()).prefix(
      while: ==
    ).count
    return RowChanges(
      removed: [head..<earlier.count - tail], inserted: [head..<count - tail], updated: [0..<count],
      count: count)
  }

  /// The rows under a row.
  func subtree(at index: Int) -> Range<Int> {
    index + 1..<(entries[(index + 1)...].firstIndex { $0.level <= entries[index].level } ?? count)
  }

  /// Adds the children of a row's node that have no row yet.
  mutating func open(_ id: NodeID, at index: Int, queries: QueryRepository) throws -> RowChanges {
    let range = subtree(at: index)
    let level = entries[index].level + 1
    var unplaced = range[...]
    let shown = Set(entries[range].lazy.filter { $0.level == level }.map(\.key))
    var rows: [Entry] = []
    var inserted: [Range<Int>] = []
    try queries.walk(under: entries[index].key, depth: 1) { child in
      if !shown.contains(child.key) {
        inserted.append(Range(start: range.lowerBound + rows.count, count: 1))
        let fingerprint = Self.fingerprint(id: NodeID(child.id.text), tree: queries.tree.key)
        rows.append(Entry(key: child.key, level: level, fingerprint: fingerprint, role: .child))
      } else if let first = unplaced.first {
        // The rows that were there keep their order, even if their nodes have moved since.
        let end = subtree(at: first).upperBound
        rows += entries[first..<end]
        unplaced = end..<range.upperBound
      }
      return true
    }
    entries.replaceSubrange(range, with: rows + entries[unplaced])
    if !opened.contains(id) { opened.append(id) }
    return RowChanges(inserted: inserted, updated: [index..<index + 1], count: count)
  }

  /// Takes out the rows under a row that lead to no match.
  mutating func close(at index: Int, tree: Int64) -> RowChanges {
    let range = subtree(at: index)
    let removed = range.filter { entries[$0].role == .child }
    let closed = Set(entries[index..<range.upperBound].map(\.fingerprint))
    opened.removeAll { closed.contains(Self.fingerprint(id: $0, tree: tree)) }
    entries.replaceSubrange(range, with: entries[range].filter { $0.role != .child })
    return RowChanges(
      removed: removed.map { $0..<$0 + 1 }, updated: [index..<subtree(at: index).upperBound],
      count: count)
  }
}
