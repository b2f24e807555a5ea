import Espalier

/// A chain that is imported into a synced tree and then reversed, against one a quarter as deep.
enum ChainMeasures {
  /// Times both imports, and another store's merge of each.
  static func run(depth: Int) throws -> [Finding] {
    let works = [
      "Importing a chain", "Merging that chain", "Reversing a chain", "Merging that reversal",
    ]
    let times = try Timing.race(rounds: 3, contenders(depth: depth) + contenders(depth: depth / 4))
    return works.enumerated().map { index, work in
      Finding(
        "\(work), of \(depth) levels / of \(depth / 4)", times[index], atMost: 8,
        times: times[index + works.count])
    }
  }

  /// Returns the four kinds of work, of which each goes on from the one before.
  private static func contenders(depth: Int) throws -> [Timing.Contender] {
    let forward = try chain(of: Array(1...depth))
    let backward = try chain(of: (1...depth).reversed())
    var trees: [UserTree] = []
    var changes: [TreeChange] = []
    var cursor: String?
    var origin = ""
    func startAnew(_: Int) throws {
      trees = try (0..<2).map { _ in try Store.temporary().user(named: Subject.user).tree() }
      for tree in trees { origin = try tree.startSyncing() }
      cursor = nil
    }
    func collect(_: Int) throws {
      changes = []
      cursor = try trees[0].nodes.forEachChange(since: cursor) { changes.append($0) }.end.cursor
    }
    let merge = Timing.Contender(
      prepare: collect, work: { _ in try trees[1].nodes.apply(changes, origin: origin) })
    return [
      Timing.Contender(prepare: startAnew, work: { _ in try trees[0].import(forward) }), merge,
      Timing.Contender { _ in try trees[0].replace(with: backward) }, merge,
    ]
  }

  /// Returns a source in which each node is the child of the one before.
  private static func chain(of links: [Int]) throws -> TreeSource {
    var builder = TreeSource.Builder()
    var parent: NodeID?
    for link in links {
      try builder.add("\(link)", under: parent, name: "Link \(link)")
      parent = NodeID("\(link)")
    }
    return try builder.build()
  }
}
