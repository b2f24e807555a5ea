/// Answers a `NodeQuery`, by a walk or by a scan, whichever reads less.
final class QueryRunner {
  private let queries: QueryRepository
  private let query: NodeQuery
  private let top: NodeRecord
  private let topLevel: Int
  private let filter: DataFilter
  private var lineage: Lineage
  private var isInside: [Int64: Bool] = [:]
  private var count: Int = 0

  init(_ query: NodeQuery, queries: QueryRepository) throws {
    self.query = query
    self.queries = queries
    lineage = Lineage(queries: queries)
    top = try queries.nodes.record(key: queries.key(of: query.root))
    topLevel = try lineage.path(to: top.key).count
    filter = DataFilter(query.conditions, queries: queries)
  }

  /// Passes the nodes that it finds to `body`, or without one only counts them.
  func answer(_ body: ((Node) throws -> Void)?) throws -> NodeQuery.Outcome {
    guard query.limit > 0, query.maxDepth > 0 else { return NodeQuery.Outcome() }
    // A refusal must come before any node is passed on.
    let holdsBack = filter.mayRefuse && body != nil
    var held: [Int64] = []
    func found(_ key: Int64, _ row: @autoclosure () throws -> QueryRepository.Row) throws -> Bool {
      if holdsBack { held.append(key) } else { try body?(lineage.node(row())) }
      count += 1
      return count < query.limit
    }
    if let text = query.text {
      let matcher = NameMatcher(text)
      try query.putsBestFirst
        ? rank(text, matcher) { try found($0, queries.row(key: $0)) }
        : search(matcher) { try found($0.key, $0) }
    } else if filter.isEmpty, body == nil {
      count = try queries.descendantCount(
        under: top.key, maxDepth: query.maxDepth, leavesOnly: query.leavesOnly)
    } else if let body, filter.isEmpty, query.limit == .max {
      try queries.forEachDescendant(
        of: query.root, maxDepth: query.maxDepth, leavesOnly: query.leavesOnly
      ) {
        try body($0)
        count += 1
      }
    } else if try filter.isEmpty || query.maxDepth < top.subtree.height || isSmall {
      try walk { try !filter.admits($0.data) || found($0.key, $0.row()) }
    } else if body == nil {
      try countByScan()
    } else {
      try scanInTreeOrder { try found($0, queries.row(key: $0)) }
    }
    try filter.refuseIfInDoubt()
    for key in held {
      try Task.checkCancellation()
      try body?(lineage.node(queries.row(key: key)))
    }
    return NodeQuery.Outcome(
      count: min(count, query.limit), nonNumbers: filter.nonNumbers,
      isPartial: query.maxDepth == 1 ? top.isLazy : top.subtree.lazies > 0)
  }

  private var isSmall: Bool { get throws { try queries.isCheaperToWalk(top) } }

  private func walk(while body: (QueryRepository.Visit) throws -> Bool) throws {
    try queries.walk(under: top.key, depth: query.maxDepth) { visit in
      try Task.checkCancellation()
      return try query.leavesOnly && !visit.isLeaf || body(visit)
    }
  }

  private func search(_ matcher: NameMatcher, while body: (QueryRepository.Row) throws -> Bool)
    throws
  {
    guard try isSmall else {
      return try queries.scan(matching: matcher, inData: query.searchesData) {
        try !admits($0) || body($0)
      }
    }
    try walk { visit in
      let isMatch =
        matcher.matches(name: visit.name, data: visit.data)
        || query.searchesData && matcher.matchesValue(in: visit.data)
      return try !isMatch || !filter.admits(visit.data) || body(visit.row())
    }
  }

  private func rank(_ text: String, _ matcher: NameMatcher, while body: (Int64) throws -> Bool)
    throws
  {
    var ranked = NameMatcher.Rank.allCases.map { _ in [Int64]() }
    let byID = try queries.nodes.key(of: NodeID(text), tree: queries.tree.key)
    if let byID, try admits(queries.row(key: byID)) { ranked[0] = [byID] }
    func isSettled() -> Bool { ranked[0].count + ranked[1].count >= query.limit }
    if !isSettled() {
      try search(matcher) { row in
        let rank = matcher.rank(ofName: row.name, data: row.data).rawValue
        if row.key != byID, ranked[rank].count < query.limit { ranked[rank].append(row.key) }
        return !isSettled()
      }
    }
    _ = try ranked.joined().allSatisfy(body)
  }

  private func countByScan() throws {
    let all = try queries.nodes.record(key: queries.tree.anchor).subtree.size
    let row = try queries.row(key: top.key)
    guard all - top.subtree.size > 1 || (row.data ?? "").withBytes(filter.hasConcern) else {
      count = try queries.count(data: filter.admits, leavesOnly: query.leavesOnly)
      // The scan has also met the one top node.
      if filter.admits(row.data), row.isLeaf || !query.leavesOnly { count -= 1 }
      return
    }
    try forEachPlace { _ in count += 1 }
  }

  private func scanInTreeOrder(while body: (Int64) throws -> Bool) throws {
    var links: [SparseTree<Void>.Link] = []
    try forEachPlace { links.append(SparseTree.Link(place: $0, value: ())) }
    let tree = try SparseTree(links, under: top.key, queries: queries)
    try tree.walk { try tree.links[$0.index].value == nil || body(tree.links[$0.index].place.key) }
  }

  private func forEachPlace(_ body: (Place) -> Void) throws {
    try queries.forEachPlace(data: filter.mayMatter) { place, isLeaf, data in
      if isLeaf || !query.leavesOnly, try isUnderTop(place.parent), filter.admits(data) {
        body(place)
      }
    }
  }

  private func admits(_ row: QueryRepository.Row) throws -> Bool {
    try (row.isLeaf || !query.leavesOnly) && isUnderTop(row.parent)
      && (query.maxDepth >= top.subtree.height
        || lineage.node(row).level - topLevel <= query.maxDepth)
      && filter.admits(row.data)
  }

  private func isUnderTop(_ parent: Int64) throws -> Bool {
    if top.isAnchor { return true }
    if let known = isInside[parent] { return known }
    if isInside.count > Lineage.capacity { isInside = [:] }
    return try isNode(parent, within: top.key, knowing: &isInside, reading: queries.nodes.record)
  }
}

extension QueryRepository {
  /// Whether walking a subtree is cheaper than a scan. A walk costs about ten times as much for each node.
  func isCheaperToWalk(_ top: NodeRecord) throws -> Bool {
    try top.subtree.size * 10 < nodes.lastKey()
  }
}
