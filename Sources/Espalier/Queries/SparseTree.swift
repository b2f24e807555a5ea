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
  private let root: Int64
  /// Where the children of each node lie among the links.
  private var families: [Int64: Range<Int32>] = [:]

  /// Joins some nodes, each given once, to their ancestors. Those that are not under `root` are never visited.
  init(_ given: consuming [Link], under root: Int64, queries: QueryRepository) throws {
    links = given
    self.root = root
    var ancestors: Set<Int64> = [0, root]
    var above: [Int64: Place] = [:]
    for link in links where !ancestors.contains(link.place.parent) {
      for place in try climb(
        from: link.place.parent, until: { !ancestors.insert($0).inserted }, reading: queries.place)
      {
        above[place.key] = place
      }
    }
    for link in links where !above.isEmpty { above[link.place.key] = nil }
    links.reserveCapacity(links.count + above.count)
    for place in above.values { links.append(Link(place: place)) }
    links.sort { ($0.place.parent, $0.place.position) < ($1.place.parent, $1.place.position) }
    var start = 0
    for end in links.indices
    where end + 1 == links.count || links[end + 1].place.parent != links[end].place.parent {
      families[links[end].place.parent] = Int32(start)..<Int32(end + 1)
      start = end + 1
    }
  }

  func hasChildren(_ key: Int64) -> Bool { families[key] != nil }

  /// Visits the nodes in tree order, for as long as `enter` returns true. `leave` follows each one's subtree.
  func walk(
    maxDepth: Int = .max, while enter: (Step) throws -> Bool,
    leave: (Step) throws -> Void = { _ in }
  ) throws {
    var path: [(step: Step?, rest: Range<Int32>)] =
      maxDepth > 0 ? [(nil, families[root] ?? 0..<0)] : []
    while let last = path.indices.last {
      guard let index = path[last].rest.popFirst() else {
        try path.removeLast().step.map(leave)
        continue
      }
      guard path.count <= Limits.depth else { throw EspalierError.cyclicStore }
      let step = Step(index: Int(index), depth: path.count, isLastChild: path[last].rest.isEmpty)
      guard try enter(step) else { return }
      if path.count < maxDepth, let children = families[links[step.index].place.key] {
        path.append((step, children))
      } else {
        try leave(step)
      }
    }
  }
}
