extension QueryRepository {
  func forEachDescendant(
    of id: NodeID?, maxDepth: Int, leavesOnly: Bool, _ body: (Node) throws -> Void
  ) throws {
    let key = try key(of: id)
    var path = [id == nil ? nil : try nodes.node(key: key)]
    try walk(under: key, depth: maxDepth) { visit in
      path.removeLast(max(path.count - visit.depth, 0))
      let node = try visit.row().node(under: path.last ?? nil)
      if !leavesOnly || visit.isLeaf { try body(node) }
      path.append(node)
      return true
    }
  }

  func descendantCount(of id: NodeID?, maxDepth: Int, leavesOnly: Bool) throws -> Int {
    let top = try nodes.record(key: key(of: id))
    guard top.subtree.children > 0, maxDepth > 0 else { return 0 }
    if maxDepth >= top.subtree.height {
      return leavesOnly ? top.subtree.leaves : top.subtree.size - 1
    }
    if maxDepth == 1, !leavesOnly { return top.subtree.children }
    return try count(under: top.key, depth: maxDepth, leavesOnly: leavesOnly)
  }

  func forEachNode(
    matching text: String, under id: NodeID?, limit: Int, _ body: (Node) throws -> Void
  ) throws {
    let top = try nodes.record(key: key(of: id))
    guard limit > 0 else { return }
    var lineage = Lineage(queries: self)
    var remaining = limit
    var known: [Int64: Bool] = [:]
    func found(_ row: QueryRepository.Row) throws -> Bool {
      if known.count > Lineage.capacity { known = [:] }
      if try top.isAnchor
        || isNode(row.parent, within: top.key, knowing: &known, reading: nodes.record)
      {
        try body(lineage.node(row))
        remaining -= 1
      }
      return remaining > 0
    }
    let matcher = NameMatcher(text)
    // A walk costs about ten times a scan for each node.
    if try top.subtree.size * 10 < nodes.lastKey() {
      try walk(under: top.key) { visit in
        try Task.checkCancellation()
        return try !matcher.matches(visit.name) || found(visit.row())
      }
    } else {
      try scan(names: matcher.matches, while: found)
    }
  }
}
