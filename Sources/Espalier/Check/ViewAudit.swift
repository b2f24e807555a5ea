/// Compares a view's rows with those that its definition gives for the nodes.
struct ViewAudit {
  let keeper: ViewKeeper
  let treeName: String

  func check(into faults: FaultList) throws {
    var wrong: Int64?
    var expected: (rows: Int64, blocks: Int64) = (1, 0)
    var walk = ViewWalk(rules: rows.rules, queries: rows.queries)
    let anchor = try walk.run(from: keeper.tree.anchor) { parent, count, child in
      guard wrong == nil else { return }
      let blocks = try withoutActuallyEscaping(child) {
        try blockCount(under: parent, ifItsChildrenAre: (0..<count).lazy.map($0))
      }
      if blocks == nil { wrong = parent }
      expected.rows += Int64(count)
      expected.blocks += Int64(blocks ?? 0)
    }
    let top = try unlessDamaged { try rows.row(for: keeper.tree.anchor) } ?? nil
    let isTopRight =
      top.map {
        $0.record.isAnchor && $0.record.position == rows.space.view
          && $0.record.subtree == anchor?.subtree && $0.sums.packed == anchor?.sums
      } ?? false
    guard try wrong != nil || !isTopRight || rows.counts() != expected else { return }
    let user = try keeper.connection.profiles.userName(of: keeper.view.profile)
    let place = try FaultList.place(
      wrong ?? keeper.tree.anchor, tree: treeName, on: keeper.connection)
    faults.add(
      "the view \(quoted(keeper.view.name)) of the user \(quoted(user)) is wrong under \(place)")
  }

  private var rows: ViewRows { keeper.rows }

  /// The number of blocks over the rows under a node, or nil if those rows or blocks are wrong.
  private func blockCount(
    under parent: Int64, ifItsChildrenAre members: some Collection<ViewWalk.Member>
  )
    throws -> Int?
  {
    try unlessDamaged {
      var expected = members.makeIterator()
      var children: [Block] = []
      var isRight = true
      try rows.forEachChild(of: parent) { row, sums in
        let member = expected.next()
        isRight =
          isRight && member.map { rows.space.key(for: $0.key) } == row.key
          && member?.subtree == row.subtree && member?.isLazy == row.isLazy
          && member?.sums.elementsEqual(sums) == true && children.last?.position != row.position
          && (row.subtree.children > 0 || row.tiers == 0)
        children.append(Block(position: row.position, node: row.subtree))
      }
      let tiers = try keeper.connection.blocks.tiers(under: rows.space.key(for: parent))
      guard isRight, expected.next() == nil, try rows.row(for: parent)?.record.tiers == tiers.count,
        ShapeAudit.sumUp(tiers, over: children)
      else { return nil }
      return tiers.joined().count
    } ?? nil
  }

  /// Reads from the view, with nil for rows whose counts or sums are impossible.
  private func unlessDamaged<Value>(_ read: () throws -> Value) throws -> Value? {
    do { return try read() } catch let error as EspalierError where error.code == .damaged {
      return nil
    }
  }
}
