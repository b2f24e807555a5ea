extension Snapshot {
  func place(forDropAt index: Int, level: Int, dragging dragged: [NodeID]) throws
    -> TreeEditor.Place
  {
    let locator = try locator()
    guard (0...(locator?.count ?? 0)).contains(index) else { throw EspalierError.noRow(index) }
    guard let locator else { return .first(under: scope.root) }
    // The dragged rows are as good as gone, so the rows around them are the drop's neighbours.
    let extents = try dragged.compactMap { try key(of: $0).flatMap(locator.extent(of:)) }
    let gap =
      RowChanges.merge(extents).first { ($0.lowerBound...$0.upperBound).contains(index) }
      ?? index..<index
    guard gap.lowerBound > 0 else { return .first(under: scope.root) }
    let above = try locator.path(toRow: gap.lowerBound - 1)
    // A node that is outdented where it stands goes after its parent's other children.
    let least =
      gap.isEmpty && gap.upperBound < locator.count
      ? try locator.path(toRow: gap.upperBound).count - 1 : 1
    let level = min(max(level, least), above.count)
    guard level == above.count else { return .after(try id(of: above[level])) }
    let parent = above[level - 1]
    let showsChildren = try locator.rows(under: parent.node.key)?.isEmpty == false
    return showsChildren ? .first(under: try id(of: parent)) : .under(try id(of: parent))
  }
}
