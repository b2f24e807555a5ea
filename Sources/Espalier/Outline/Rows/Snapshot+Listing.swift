extension Snapshot {
  func listing(of scope: Listing.Scope, maxDepth: Int) throws -> Listing {
    guard let queries = try queries(), let root = version.root else {
      return Listing(queries: nil, root: 0, maxDepth: maxDepth)
    }
    var listing = Listing(queries: queries, root: root, maxDepth: maxDepth)
    listing.summedKeys = try summedKeys()
    guard scope != .all else { return listing }
    var part: [(key: Int64, level: Int32)] = []
    func add(_ key: Int64, level: Int) throws {
      guard level <= maxDepth else { return }
      try part.requireRoomToAppend()
      part.append((key, Int32(level)))
    }
    if scope == .selected {
      var path: [Int64] = [root]
      var onPath: Set<Int64> = [root]
      try SelectionRepository(snapshot: self)?.forEach(topmost: false) { node in
        let steps = try climb(
          from: version.space.key(for: queries.key(of: node.id)), until: onPath.contains,
          reading: queries.place)
        while let last = path.last, last != steps.last?.parent { onPath.remove(path.removeLast()) }
        for step in steps.reversed() {
          try add(step.key, level: path.count)
          path.append(step.key)
          onPath.insert(step.key)
        }
      }
    } else {
      let depth = min(maxDepth, version.settings.maxLevel ?? .max)
      try walks.walkAll(under: reader(.open).state(of: root), depth: depth) {
        try add($0.key, level: $0.depth)
      }
    }
    listing.part = part
    listing.isSelection = scope == .selected
    return listing
  }
}
