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

  func descendantCount(under key: Int64, maxDepth: Int, leavesOnly: Bool) throws -> Int {
    let top = try nodes.record(key: key)
    guard top.subtree.children > 0, maxDepth > 0 else { return 0 }
    if maxDepth >= top.subtree.height {
      return leavesOnly ? top.subtree.leaves : top.subtree.size - 1
    }
    if maxDepth == 1, !leavesOnly { return top.subtree.children }
    return try count(under: top.key, depth: maxDepth, leavesOnly: leavesOnly)
  }
}
