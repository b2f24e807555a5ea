/// The nodes that a name or a path could mean.
struct Candidates {
  private static let limit: Int = 10

  private(set) var namesakeCount: Int = 0
  private(set) var pathCount: Int = 0
  /// The first few of each kind, as they are stored.
  private(set) var namesakes: [Int64] = []
  private(set) var pathEnds: [Int64] = []

  /// The node that is meant: the one with that whole name, or if none has it, the one at the end of that path.
  var only: Int64? {
    namesakeCount == 1 ? namesakes[0] : namesakeCount == 0 && pathCount == 1 ? pathEnds[0] : nil
  }

  mutating func add(namesake key: Int64) {
    namesakeCount += 1
    namesakes = Array((namesakes + [key]).sorted().prefix(Self.limit))
  }

  mutating func add(pathEnd key: Int64) {
    pathCount += 1
    pathEnds = Array((pathEnds + [key]).sorted().prefix(Self.limit))
  }
}

/// Finds the candidates for many references at once. `Name` decides which texts are the same.
struct CandidateFinder<Name: Hashable & Sendable> {
  private typealias Link = SparseTree<Void>.Link

  /// The most slashes that the name at the end of a path may itself have.
  private static var slashesInName: Int { 8 }

  let queries: QueryRepository
  /// The node that the candidates must lie under.
  let root: Int64
  let name: (String) -> Name
  /// Visits the nodes with any of some names.
  let forEachRow: (Set<Name>, (QueryRepository.Row) throws -> Void) throws -> Void

  func candidates(for references: [String]) throws -> [Name: Candidates] {
    guard !references.isEmpty else { return [:] }
    let paths = references.filter { $0.utf8.contains(UInt8(ascii: "/")) }
    let wholeNames = Set(references.map(name))
    let lastNames = Set(paths.flatMap { Self.lastNames(of: $0) }.map(name))
    var found: [Name: Candidates] = [:]
    var ends: [Link] = []
    var isInside: [Int64: Bool] = [:]
    try forEachRow(wholeNames.union(lastNames)) { row in
      guard
        try root == queries.tree.anchor
          || isNode(row.parent, within: root, knowing: &isInside, reading: queries.nodes.record)
      else { return }
      let own = name(row.name)
      if wholeNames.contains(own) { found[own, default: Candidates()].add(namesake: row.key) }
      guard lastNames.contains(own) else { return }
      try ends.requireRoomToAppend()
      ends.append(Link(place: row.place, value: ()))
    }
    if !ends.isEmpty { try match(paths, endingAt: ends, into: &found) }
    return found
  }

  /// The names that a node at the end of a path could have.
  private static func lastNames(of path: String) -> [String] {
    let bytes = path.utf8
    let slashes = bytes.indices.reversed().lazy.filter { bytes[$0] == UInt8(ascii: "/") }
    return slashes.prefix(slashesInName + 1).map {
      String(decoding: bytes[$0...].dropFirst(), as: UTF8.self)
    }
  }

  /// Walks down to the possible ends, and so reads each of their ancestors once.
  private func match(_ paths: [String], endingAt ends: [Link], into found: inout [Name: Candidates])
    throws
  {
    var matcher = PathMatcher(paths, name: name)
    // The anchor's name is empty, so a path that starts with a slash starts at the top.
    var line = [(state: matcher.state(after: PathMatcher<Name>.start, part: ""), partCount: 1)]
    // For each part on the way down, whether a name starts with it, as a path must.
    var startsName = [true]
    let tree = try SparseTree(ends, under: queries.tree.anchor, queries: queries)
    try tree.walk { step in
      let link = tree.links[step.index]
      line.removeLast(line.count - step.depth)
      var state = line[step.depth - 1].state
      startsName.removeLast(startsName.count - line[step.depth - 1].partCount)
      let parts = PathMatcher<Name>.parts(of: try queries.row(key: link.place.key).name)
      for (index, part) in parts.enumerated() {
        state = matcher.state(after: state, part: part)
        startsName.append(index == 0)
      }
      line.append((state, startsName.count))
      guard link.value != nil else { return true }
      matcher.forEachPath(endingIn: state) { path, length in
        guard length > parts.count, startsName[startsName.count - length] else { return }
        found[path, default: Candidates()].add(pathEnd: link.place.key)
      }
      return true
    }
  }
}
