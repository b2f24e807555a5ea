import EspalierSQLite

/// Where a node stands.
struct Place: Climbable {
  let key: Int64
  var parent: Int64 = 0
  var position: Int64 = 0
}

extension Place {
  /// Reads the columns key, parent and position.
  init(_ row: Statement) {
    self.init(key: row.int64(0), parent: row.int64(1), position: row.int64(2))
  }
}

/// Some nodes and their ancestors, put into tree order without a walk over all the others.
struct SparseTree<Value> {
  struct Link {
    var place: Place
    /// The node's value, or nil if it is there only as an ancestor.
    var value: Value?
  }

  struct Step {
    /// Its place among the links.
    let index: Int
    /// Levels below the root, from 1.
    let depth: Int
    let isLastChild: Bool
  }

  /// The nodes, sorted by parent and then by position.
  private(set) var links: [Link]
  /// Where each list of siblings lies among the links, or in `chosen`.
  private var families: [Range<Int32>] = []
  /// For each link, the number of its children's family, or -1.
  private var familyNumbers: [Int32] = []
  private var topFamily: Range<Int32> = 0..<0
  /// The places of the links that a walk visits, if that is not all of them in their order.
  private var chosen: [Int32]?

  /// Joins some nodes, each given once, to their ancestors. Those that are not under `root` are never visited.
  init(_ given: consuming [Link], under root: Int64, queries: QueryRepository) throws {
    links = given
    var ancestors: Set<Int64> = [0, root]
    var above: [Int64: Place] = [:]
    // Siblings often stand together.
    var lastParent: Int64 = 0
    for link in links where link.place.parent != lastParent {
      lastParent = link.place.parent
      for place in try climb(
        from: lastParent, until: { !ancestors.insert($0).inserted }, reading: queries.place)
      {
        above[place.key] = place
      }
    }
    for link in links where above[link.place.key] != nil { above[link.place.key] = nil }
    links.reserveCapacity(links.count + above.count)
    for place in above.values { links.append(Link(place: place)) }
    links.sort { ($0.place.parent, $0.place.position) < ($1.place.parent, $1.place.position) }
    var numbers: [Int64: Int32] = Dictionary(minimumCapacity: ancestors.count)
    for end in links.indices
    where end + 1 == links.count || links[end + 1].place.parent != links[end].place.parent {
      numbers[links[end].place.parent] = Int32(families.count)
      families.append((families.last?.upperBound ?? 0)..<Int32(end + 1))
    }
    familyNumbers = links.map { numbers[$0.place.key] ?? -1 }
    topFamily = numbers[root].map { families[Int($0)] } ?? 0..<0
  }

  /// Whether any node lies under the root.
  var isEmpty: Bool { topFamily.isEmpty }
  /// The number of nodes that have children.
  var branchCount: Int { families.count }

  /// The number of a link among those with children, from 0, or nil if it has none.
  func branchNumber(at index: Int) -> Int? {
    familyNumbers[index] < 0 ? nil : Int(familyNumbers[index])
  }

  /// Has later walks visit only those of each node's children that `choose` returns, in that order.
  mutating func arrange(_ choose: (_ children: Range<Int>) -> ArraySlice<Int>) {
    var chosen: [Int32] = []
    let oldTop = topFamily
    for (number, family) in families.enumerated() {
      let start = Int32(chosen.count)
      chosen += choose(Int(family.lowerBound)..<Int(family.upperBound)).lazy.map(Int32.init)
      families[number] = start..<Int32(chosen.count)
      if family == oldTop { topFamily = families[number] }
    }
    self.chosen = chosen
  }

  /// Visits the nodes in tree order, for as long as `enter` returns true. `leave` follows each one's subtree.
  func walk(
    maxDepth: Int = .max, while enter: (Step) throws -> Bool,
    leave: (Step) throws -> Void = { _ in }
  ) throws {
    var path: [(step: Step?, rest: Range<Int32>)] = maxDepth > 0 ? [(nil, topFamily)] : []
    while let last = path.indices.last {
      guard let next = path[last].rest.popFirst() else {
        try path.removeLast().step.map(leave)
        continue
      }
      guard path.count <= Limits.depth else { throw EspalierError.cyclicStore }
      let step = Step(
        index: Int(chosen?[Int(next)] ?? next), depth: path.count,
        isLastChild: path[last].rest.isEmpty)
      guard try enter(step) else { return }
      if path.count < maxDepth, let branch = branchNumber(at: step.index) {
        path.append((step, families[branch]))
      } else {
        try leave(step)
      }
    }
  }
}
