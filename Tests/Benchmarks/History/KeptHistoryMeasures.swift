import Espalier

/// Edits and imports of a tree that keeps its history, against the same with `keep-days 0`.
enum KeptHistoryMeasures {
  private static let rounds: Int = 5

  /// Takes the measures on a plain tree, and on a synced one.
  static func run(nodes: Int) throws -> [Finding] {
    let churning = ChurningTree(nodes: nodes, piece: .leaf)
    let sources = try (0...rounds).map(churning.source)
    return try measure(sources, isSynced: false) + measure(sources, isSynced: true)
  }

  /// Starts from the first source, and imports one of the others in each round.
  private static func measure(_ sources: [TreeSource], isSynced: Bool) throws -> [Finding] {
    let trees = try [30, 0].map { days in
      let tree = try Store.temporary().user(named: Subject.user).tree()
      try tree.nodes.setKeepDays(days)
      try tree.import(sources[0])
      if isSynced { try tree.startSyncing() }
      return tree
    }
    let edits = try Timing.race(
      rounds: rounds,
      trees.map { tree in Timing.Contender(repeats: 200) { try edit(tree, turn: $0) } })
    let imports = try Timing.race(
      rounds: rounds,
      trees.map { tree in Timing.Contender { try tree.replace(with: sources[$0 + 1]) } })
    let kind = isSynced ? "synced" : "plain"
    return [
      Finding(
        "An edit of a \(kind) tree / without history", edits[0], atMost: 1.3, times: edits[1]),
      Finding(
        "A re-import that replaces a tenth of a \(kind) tree / without history", imports[0],
        atMost: 1.3, times: imports[1]),
    ]
  }

  /// Adds, renames, moves and removes a node in four turns.
  private static func edit(_ tree: UserTree, turn: Int) throws {
    let id = NodeID("added \(turn / 4)")
    try tree.edit {
      switch turn % 4 {
      case 0: try $0.add("Added", id: id, at: .under("folder 0"))
      case 1: try $0.rename(id, to: "Renamed")
      case 2: try $0.move(id, to: .first(under: "folder 1"))
      default: try $0.remove(id)
      }
    }
  }
}
