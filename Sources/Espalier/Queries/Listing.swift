import EspalierSQLite

/// A tree's nodes as bytes, for writers. It can be gone through several times, and doesn't change.
package struct Listing {
  /// Which of an outline's nodes to list.
  package enum Scope: Sendable {
    case all
    /// The rows that the user sees.
    case visible
    /// The selected nodes, with their ancestors.
    case selected
  }

  /// A node, whose text is valid until the next.
  package struct Entry {
    package let id: Bytes
    package let name: Bytes
    /// Its data as compact JSON, or empty.
    package let data: Bytes
    /// Its level in the listing, from 1.
    package let level: Int
    /// Whether any of its children is listed.
    package let hasChildren: Bool
    /// The number of nodes under it, listed or not. It is 0 in a selection, which tells nothing of the others.
    package let descendantCount: Int
    package let isLazy: Bool
    /// Its sum for each of the listing's `summedKeys`.
    package let sums: [Amount]
    package fileprivate(set) var isExpanded: Bool = false
    package fileprivate(set) var check: Row.Check = .off

    package var isSelected: Bool { check == .on }
  }

  let queries: QueryRepository?
  let root: Int64
  let maxDepth: Int
  /// The nodes to list, in tree order, if not all are.
  var part: [(key: Int64, level: Int32)]?
  var isSelection: Bool = false
  /// Whether the root is listed too, as the one top node.
  package var includesRoot: Bool = false
  /// In a view, the keys that it sums.
  package internal(set) var summedKeys: [String] = []

  /// Whether any node under its root is lazy.
  package func hasLazyNodes() throws -> Bool {
    guard let top = try queries?.nodes.record(key: root) else { return false }
    return top.subtree.lazies > (top.isLazy && !includesRoot ? 1 : 0)
  }

  /// How many nodes it lists.
  package func count() throws -> Int {
    let below =
      try part?.count
      ?? queries?.descendantCount(under: root, maxDepth: maxDepth, leavesOnly: false)
    return (below ?? 0) + (includesRoot ? 1 : 0)
  }

  /// Narrows it to some nodes and their ancestors. Those that are not under its root are left out.
  package mutating func keep(_ ids: [NodeID]) throws {
    guard let queries else { return }
    var places: [Int64: Place] = [:]
    try queries.forEachRow(of: ids) { places[$1.key] = $1.place }
    let tree = try SparseTree(
      places.values.map { SparseTree<Void>.Link(place: $0) }, under: root, queries: queries)
    var kept: [(key: Int64, level: Int32)] = []
    try tree.walk(maxDepth: maxDepth) { step in
      kept.append((tree.links[step.index].place.key, Int32(step.depth)))
      return true
    }
    part = kept
    isSelection = true
  }

  /// Visits the nodes in any order, which is faster. Unless asked for, the id and the name may be left empty.
  package func forEachInAnyOrder(
    withNames: Bool, _ body: (_ id: Bytes, _ name: Bytes, _ data: Bytes) throws -> Void
  ) throws {
    guard let queries, root == queries.tree.anchor, part == nil, maxDepth == .max else {
      return try forEach(flagsOf: nil) { try body($0.id, $0.name, $0.data) }
    }
    try queries.nodes.scanText(tree: queries.tree.key, withNames: withNames, body: body)
  }

  /// Visits the nodes in tree order. Their flags are `user`'s, or off.
  package func forEach(flagsOf user: String?, _ body: (Entry) throws -> Void) throws {
    guard let queries else { return }
    let above = includesRoot ? try queries.place(of: root).parent : root
    var flags = try user.flatMap { try WalkedFlags(user: $0, root: above, queries: queries) }
    func list(_ visit: QueryRepository.Visit, hasChildren: Bool) throws {
      var entry = Entry(
        id: visit.id, name: visit.name, data: visit.data,
        level: visit.depth + (includesRoot ? 1 : 0),
        hasChildren: hasChildren, descendantCount: isSelection ? 0 : visit.descendantCount,
        isLazy: visit.isLazy,
        sums: summedKeys.isEmpty
          ? [] : try Total.unpack(visit.sums, count: summedKeys.count).map(\.amount))
      try flags?.fill(&entry, key: visit.key)
      try body(entry)
    }
    if includesRoot {
      let hasChildren = try count() > 1
      try queries.visit(root, depth: 0) { try list($0, hasChildren: hasChildren) }
    }
    guard let part else {
      return try queries.walk(under: root, depth: maxDepth) { visit in
        try list(visit, hasChildren: visit.hasChildren && visit.depth < maxDepth)
        return true
      }
    }
    for (index, node) in part.enumerated() {
      try queries.visit(node.key, depth: Int(node.level)) {
        try list($0, hasChildren: index + 1 < part.count && part[index + 1].level > node.level)
      }
    }
  }
}

/// One user's two flags along the path of a walk.
private struct WalkedFlags {
  private let open: TallyRepository
  private let selected: FlagReader
  private let mode: SelectionMode
  private var path: [(open: FlagState, selected: FlagState)]

  init?(user: String, root: Int64, queries: QueryRepository) throws {
    guard let profile = try queries.connection.profiles.find(user: user, tree: queries.tree.key)
    else { return nil }
    let readers = [Flag.open, .selected].map {
      FlagReader(connection: queries.connection, set: profile.set($0))
    }
    open = readers[0].tallies
    selected = readers[1]
    mode = try queries.connection.profiles.settings(of: profile).selection
    path = [(try readers[0].state(of: root), try readers[1].state(of: root))]
  }

  mutating func fill(_ entry: inout Listing.Entry, key: Int64) throws {
    path.removeLast(max(path.count - entry.level, 0))
    let found = try open.entry(key: key)
    let parent = path[path.count - 1]
    let opening = parent.open.child(found.node, tally: found.tally)
    let selection = parent.selected.child(
      found.node, tally: try selected.tallies.entry(key: key).tally)
    entry.isExpanded = found.node.isBranch && opening.isOn
    entry.check = try selected.check(of: selection, in: mode)
    path.append((opening, selection))
  }
}
