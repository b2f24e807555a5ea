/// Rolls numbers up a tree, in memory that grows with the nodes that have one.
struct Summation {
  private typealias Link = SparseTree<Amount>.Link

  private let queries: QueryRepository
  private let top: NodeRecord
  private var links: [Link] = []
  /// Repeats are merged once there are so many links.
  private var mergeCount: Int = 1 << 21

  init(under root: NodeID?, queries: QueryRepository) throws {
    (self.queries, top) = (queries, try queries.nodes.record(key: queries.key(of: root)))
  }

  /// A node's place is looked up later, in the order of the keys.
  mutating func add(_ amount: Amount, key: Int64) throws {
    try links.requireRoomToAppend()
    links.append(Link(place: Place(key: key), value: amount))
    guard links.count >= mergeCount else { return }
    try mergeRepeats()
    mergeCount = max(mergeCount, 2 * links.count)
  }

  /// Takes each node's value for a key of its data.
  mutating func addValues(of key: String) throws {
    try QueryRepository.requireKey(key, in: queries)
    let (queries, top, name) = (queries, top, Array(key.utf8))
    var isInside: [Int64: Bool] = [:]
    func add(_ place: Place, data: Bytes) throws {
      try name.withUnsafeBufferPointer { name in
        _ = try CompactJSON(data).withValue(of: name) { value in
          guard value.contains(where: { $0 != 0x20 }) else { return }
          if let amount = DecimalText(value).flatMap(Amount.init) {
            try links.requireRoomToAppend()
            links.append(Link(place: place, value: amount))
          } else if try isNode(
            place.key, within: top.key, knowing: &isInside, reading: queries.nodes.record)
          {
            throw EspalierError.notAnAmount(
              value.text,
              place: "the \(quoted(key)) of the node \(quoted(try queries.nodes.id(of: place.key)))"
            )
          }
        }
      }
    }
    guard try queries.isCheaperToWalk(top) else {
      return try queries.forEachPlace(data: QueryRepository.hasData) { try add($0, data: $2) }
    }
    try queries.visit(top.key, depth: 0) { try add($0.place, data: $0.data) }
    try queries.walk(under: top.key) { visit in
      try add(visit.place, data: visit.data)
      return true
    }
  }

  /// Visits the nodes that have a number in their subtree, in tree order. Returns nil if there are none.
  mutating func forEach(maxDepth: Int, _ body: (NodeSum) throws -> Void) throws -> NodeSum.Summary?
  {
    try mergeRepeats()
    for index in links.indices where links[index].place.parent == 0 {
      links[index].place = try queries.place(of: links[index].place.key)
    }
    let own = links.first { $0.place.key == top.key }?.value
    let tree = try SparseTree(links.take(), under: top.key, queries: queries)
    guard own != nil || tree.hasChildren(top.key) else { return nil }
    let (sums, summary) = try Self.rollUp(tree, own: own, isAnchor: top.isAnchor)
    var path = [top.isAnchor ? nil : try queries.nodes.node(key: top.key)]
    if let node = path[0] {
      try body(
        NodeSum(
          node: node, own: own ?? 0, sum: summary.total, depth: 0, isLastChild: true,
          summary: summary))
    }
    try tree.walk(maxDepth: maxDepth) { step in
      let link = tree.links[step.index]
      path.removeLast(path.count - step.depth)
      let node = try queries.row(key: link.place.key).node(under: path[step.depth - 1])
      path.append(node)
      try body(
        NodeSum(
          node: node, own: link.value ?? 0, sum: sums[step.index] ?? link.value ?? 0,
          depth: step.depth - (top.isAnchor ? 1 : 0), isLastChild: step.isLastChild,
          summary: summary))
      return true
    }
    return summary
  }

  /// The sums of the branches, by their place among the links.
  private static func rollUp(_ tree: SparseTree<Amount>, own: Amount?, isAnchor: Bool) throws -> (
    [Int: Amount], NodeSum.Summary
  ) {
    var (sums, path, summary): ([Int: Amount], [Amount], NodeSum.Summary) = (
      [:], [own ?? 0], NodeSum.Summary()
    )
    var wholeWidth = 1
    try tree.walk { step in
      path.append(tree.links[step.index].value ?? 0)
      return true
    } leave: { step in
      let sum = path.removeLast()
      try path[path.count - 1].add(sum)
      if tree.hasChildren(tree.links[step.index].place.key) { sums[step.index] = sum }
      wholeWidth = max(wholeWidth, sum.wholeWidth)
      guard isAnchor, step.depth == 1 else { return }
      (summary.topCount, summary.whole) = (
        summary.topCount + 1, summary.whole + abs(sum.approximation)
      )
    }
    (summary.total, summary.decimals) = (path[0], path[0].decimals)
    if summary.topCount <= 1 { (summary.topCount, summary.whole) = (1, path[0].approximation) }
    summary.width =
      max(wholeWidth, path[0].wholeWidth) + (summary.decimals > 0 ? summary.decimals + 1 : 0)
    return (sums, summary)
  }

  private mutating func mergeRepeats() throws {
    links.sort { $0.place.key < $1.place.key }
    var count = 0
    for index in links.indices {
      let link = links[index]
      if count > 0, links[count - 1].place.key == link.place.key {
        try links[count - 1].value?.add(link.value ?? 0)
      } else {
        (links[count], count) = (link, count + 1)
      }
    }
    links.removeLast(links.count - count)
  }
}

extension Array {
  /// Leaves it empty, so that the result is not a second reference to the same storage.
  fileprivate mutating func take() -> [Element] {
    defer { self = [] }
    return self
  }
}
