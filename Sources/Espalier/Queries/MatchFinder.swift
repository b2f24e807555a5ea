/// Finds the match that follows, or precedes, a node in tree order.
struct MatchFinder {
  /// A node's position and those of its ancestors, from under the root down. They sort as tree order does.
  private typealias Address = [Int64]

  /// How many nodes it steps through before it scans. Where matches are many, one is near, and a scan would
  /// have to place them all.
  private static let steps: Int = 2_000

  let queries: QueryRepository
  let root: Int64
  let matcher: NameMatcher
  let isBackwards: Bool
  /// The addresses found so far, with nil for the nodes that lie outside the root.
  private var addresses: [Int64: Address?]

  init(queries: QueryRepository, root: Int64, text: String, isBackwards: Bool) {
    self.queries = queries
    self.root = root
    self.isBackwards = isBackwards
    matcher = NameMatcher(text)
    addresses = [0: nil, root: []]
  }

  /// Finds the next match from a node. It goes round at the end, so the match may be the start itself.
  mutating func match(from start: Int64, includingStart: Bool) throws -> Int64? {
    guard let origin = try address(of: start) else { return nil }
    var node = try queries.nodes.record(key: start)
    if includingStart, try isMatch(start) { return start }
    for _ in 0..<Self.steps {
      node = try isBackwards ? previous(node) : next(node)
      if try isMatch(node.key) { return node.key }
      if node.key == start { return nil }
    }
    var best: (isAhead: Bool, address: Address, key: Int64)?
    try queries.scan(matching: matcher) { row in
      guard let place = try queries.place(of: row, in: KeySpace(of: root)),
        let address = try address(of: place.parent).map({ $0 + [place.position] })
      else { return true }
      let isAhead = comes(origin, before: address)
      if best.map({ isAhead == $0.isAhead ? comes(address, before: $0.address) : isAhead }) ?? true
      {
        best = (isAhead, address, place.key)
      }
      return true
    }
    return best?.key
  }

  private func isMatch(_ key: Int64) throws -> Bool {
    try key != root && matcher.matches(node: queries.nodes.text(of: key))
  }

  private func comes(_ first: Address, before second: Address) -> Bool {
    isBackwards ? second.lexicographicallyPrecedes(first) : first.lexicographicallyPrecedes(second)
  }

  private mutating func address(of key: Int64) throws -> Address? {
    if let known = addresses[key] { return known }
    if addresses.count > 20_000 { addresses = [0: nil, root: []] }
    let line = try climb(from: key, until: { addresses[$0] != nil }, reading: queries.nodes.record)
    let address = addresses[line.last?.parent ?? key]?.map { $0 + line.reversed().map(\.position) }
    addresses.updateValue(address, forKey: key)
    return address
  }

  /// The next node in tree order, or after the last one the root.
  private func next(_ start: NodeRecord) throws -> NodeRecord {
    if start.subtree.children > 0, let first = try queries.nodes.child(of: start.key, after: .min) {
      return first
    }
    var node = start
    while node.key != root {
      if let sibling = try queries.nodes.child(of: node.parent, after: node.position) {
        return sibling
      }
      node = try queries.nodes.record(key: node.parent)
    }
    return node
  }

  private func previous(_ start: NodeRecord) throws -> NodeRecord {
    guard
      var node = start.key == root
        ? start : try queries.nodes.child(of: start.parent, before: start.position)
    else { return try queries.nodes.record(key: start.parent) }
    while node.subtree.children > 0, let last = try queries.nodes.child(of: node.key) {
      node = last
    }
    return node
  }
}
