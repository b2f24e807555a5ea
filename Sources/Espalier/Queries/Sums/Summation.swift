/// Adds numbers up the tree under one node, and passes on the sums.
struct Summation {
  /// A node to pass on, in little room.
  private struct Stop {
    let index: Int32
    let depth: Int16
    let isLastChild: Bool
  }

  /// How many nodes are read ahead while the last ones are passed on.
  private static let batchSize: Int = 8_192

  let top: NodeRecord
  private let branchNumbers: NodeSum.BranchNumbers?
  private let queries: QueryRepository
  private let maxDepth: Int
  private let largest: Int?

  init(
    under root: NodeID?, maxDepth: Int, largest: Int?, branchNumbers: NodeSum.BranchNumbers?,
    queries: QueryRepository
  ) throws {
    top = try queries.nodes.record(key: queries.key(of: root))
    self.queries = queries
    self.maxDepth = maxDepth
    self.largest = largest
    self.branchNumbers = branchNumbers
  }

  /// Visits the nodes that have a number in their subtree, each before its children.
  ///
  /// - Parameter allAmounts: Reads the numbers of the whole tree, if `amounts` may lack those outside `top`.
  func forEach(
    of amounts: inout NodeAmounts, allAmounts: (() throws -> NodeAmounts)? = nil,
    _ body: (NodeSum) throws -> Void
  ) throws -> NodeSum.Summary {
    var tree = try amounts.takeTree(under: top.key, queries: queries)
    let rows = amounts.rows
    let topRow = tree.links.first { $0.place.key == top.key }?.value
    guard topRow != nil || !tree.isEmpty else {
      return NodeSum.Summary(isPartial: top.subtree.lazies > 0)
    }
    let columns = try (0..<rows.width).map { column in
      let number = rows[topRow, column]
      let sums = try RollUp(
        tree, of: rows, column: column, under: top, number: number,
        areSubtotals: branchNumbers == .subtotals)
      if branchNumbers == nil, sums.hasNumberedBranch {
        try refuseSubtotals(
          in: tree, of: rows, column: column, number: number, allAmounts: allAmounts)
      }
      return sums
    }
    var summary = columns[0].summary
    summary.others = columns.dropFirst().map(\.summary)
    if let largest { keepLargest(largest, in: &tree, by: columns[0], rows: rows) }

    var path = [top.isAnchor ? nil : try queries.nodes.node(key: top.key)]
    if let node = path[0] {
      try body(
        NodeSum(
          node: node, own: columns[0].rootOwn, sum: summary.total,
          otherSums: summary.others.map(\.total), isPartial: summary.isPartial, depth: 0,
          isLastChild: true, summary: summary))
    }
    let first = columns[0]
    let others = Array(columns.dropFirst())
    try forEachRow(of: tree) { [tree] stop, row in
      let index = Int(stop.index)
      path.removeLast(path.count - Int(stop.depth))
      let node = row.node(under: path[path.count - 1])
      if tree.branchNumber(at: index) != nil { path.append(node) }
      let figures = first.figures(at: index, of: tree, rows: rows)
      let isPartial = try summary.isPartial && queries.nodes.record(key: row.key).subtree.lazies > 0
      try body(
        NodeSum(
          node: node, own: figures.own, sum: figures.sum,
          otherSums: others.map { $0.figures(at: index, of: tree, rows: rows).sum },
          isPartial: isPartial, depth: Int(stop.depth) - (top.isAnchor ? 1 : 0),
          isLastChild: stop.isLastChild, summary: summary))
    }
    return summary
  }

  private func keepLargest(
    _ count: Int, in tree: inout SparseTree<Int32>, by column: RollUp, rows: AmountRows
  ) {
    tree.arrange { [tree] children in
      let sums = children.map { (index: $0, sum: column.figures(at: $0, of: tree, rows: rows).sum) }
      return sums.sorted { $1.sum.isLess(than: $0.sum) }.map(\.index).prefix(max(count, 0))
    }
  }

  /// Reads the nodes of a walk. In a long one, a second thread reads each batch while `body` is given the last.
  private func forEachRow(
    of tree: SparseTree<Int32>, _ body: (Stop, QueryRepository.Row) throws -> Void
  ) throws {
    var stops: [Stop] = []
    try tree.walk(maxDepth: maxDepth) { step in
      try stops.requireRoomToAppend()
      stops.append(
        Stop(index: Int32(step.index), depth: Int16(step.depth), isLastChild: step.isLastChild))
      return true
    }
    let isShared = queries.isWorthSharing(rows: stops.count)
    var rest = stops[...]
    var ready: [QueryRepository.Row] = []
    while !rest.isEmpty {
      try Task.checkCancellation()
      let keys = rest.dropFirst(ready.count).prefix(Self.batchSize).map {
        tree.links[Int($0.index)].place.key
      }
      // The second thread takes most of the reading, since this one also runs `body`.
      let split = isShared ? keys.count / 4 : keys.count
      var earlier: [QueryRepository.Row] = []
      func work() throws -> Bool {
        for (stop, row) in zip(rest, ready) { try body(stop, row) }
        rest = rest.dropFirst(ready.count)
        earlier = try queries.firstRows(of: keys[..<split])
        return true
      }
      let read: QueryRepository.Errand = { queries, _ in try queries.firstRows(of: keys[split...]) }
      var later: [QueryRepository.Row]?
      if isShared { later = try queries.run(read, while: work) } else { _ = try work() }
      if let later, earlier.count == split { earlier += later }
      ready = earlier
    }
  }

  /// Throws if the branches' numbers look like subtotals. The whole tree decides that, so that a node has
  /// one sum wherever the adding starts.
  private func refuseSubtotals(
    in tree: SparseTree<Int32>, of rows: AmountRows, column: Int, number: Amount?,
    allAmounts: (() throws -> NodeAmounts)?
  ) throws {
    var evidence = try SubtotalEvidence(tree, of: rows, column: column, root: top.key, own: number)
    guard evidence.isOpen, let example = evidence.example else { return }
    if !top.isAnchor {
      var all =
        try allAmounts?() ?? NodeAmounts(links: tree.links.filter { $0.value != nil }, rows: rows)
      let anchor = queries.tree.anchor
      evidence = try SubtotalEvidence(
        all.takeTree(under: anchor, queries: queries), of: all.rows, column: column, root: anchor,
        own: nil)
    }
    guard evidence.suggestsSubtotals else { return }
    let id = try queries.nodes.id(of: example.key)
    throw EspalierError(
      .invalidInput,
      "the branches' numbers may be subtotals already, as \(quoted(id)) has \(example.number) and its children "
        + "\(example.children)", remedies: [.useSubtotals, .useOwnNumbers])
  }
}
