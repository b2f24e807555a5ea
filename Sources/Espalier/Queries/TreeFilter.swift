/// The rows of a search: the nodes whose name contains some text, with their ancestors, as they were
/// when it was made. An ``Outline`` shows them with ``Outline/rows(in:filter:)``.
public struct TreeFilter: Sendable {
  struct Entry {
    let key: Int64
    let level: Int32
    /// Tells the node from a later one that is given its key.
    let fingerprint: Int32
  }

  private typealias Link = (parent: Int64, position: Int64, key: Int64, fingerprint: Int32)

  let text: String

  /// In tree order.
  private(set) var entries: [Entry] = []
  /// The number of nodes that match.
  public private(set) var matchCount: Int = 0

  /// The row of the first match, or nil if there is none.
  public private(set) var firstMatchIndex: Int?

  /// The number of rows.
  ///
  /// - Complexity: O(1)
  public var count: Int { entries.count }

  static func fingerprint(id: NodeID, tree: Int64) -> Int32 {
    var hasher = Hasher()
    hasher.combine(id)
    hasher.combine(tree)
    return Int32(truncatingIfNeeded: hasher.finalize())
  }

  /// Whether the next row is a child of this one. If not, this one is there as a match.
  func leadsOn(at index: Int) -> Bool {
    index + 1 < count && entries[index + 1].level > entries[index].level
  }

  init(text: String) {
    self.text = text
  }

  init(text: String, root: Int64, queries: QueryRepository) throws {
    self.text = text
    func link(_ row: QueryRepository.Row) -> Link {
      (row.parent, row.position, row.key, Self.fingerprint(id: row.id, tree: queries.tree.key))
    }
    var links: [Link] = []
    var ancestors: Set<Int64> = [0, root]
    var matches: Set<Int64> = []
    try queries.scan(names: NameMatcher(text).matches) { row in
      links.append(link(row))
      links += try climb(
        from: row.parent, until: { !ancestors.insert($0).inserted }, reading: queries.row(key:)
      ).map(link)
      if row.hasChildren { matches.insert(row.key) }
      return true
    }
    links.sort { ($0.parent, $0.position) < ($1.parent, $1.position) }
    func children(of parent: Int64) -> Range<Int> {
      links.indices.partitionIndex {
        links[$0].parent >= parent
      }..<links.indices.partitionIndex { links[$0].parent > parent }
    }
    var path = [children(of: root)]
    while !path.isEmpty {
      guard let index = path[path.count - 1].popFirst() else {
        path.removeLast()
        continue
      }
      let key = links[index].key
      // A match that is an ancestor too was linked twice.
      guard index == 0 || links[index - 1].key != key else { continue }
      guard path.count <= Limits.depth else { throw EspalierError.cyclicStore }
      entries.append(
        Entry(key: key, level: Int32(path.count), fingerprint: links[index].fingerprint))
      let leadsOn = ancestors.contains(key)
      if !leadsOn || matches.contains(key) {
        (matchCount, firstMatchIndex) = (matchCount + 1, firstMatchIndex ?? entries.count - 1)
      }
      if leadsOn { path.append(children(of: key)) }
    }
  }
}
