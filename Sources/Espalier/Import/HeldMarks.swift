import EspalierSQLite

/// The marks of all users that make a difference to a tree's nodes today.
struct HeldMarks {
  /// A mark without its node and its stamp.
  struct Decision: Hashable {
    let set: MarkSet
    let reach: Reach
    let isOn: Bool
  }

  /// What the marks decide, by node key.
  private(set) var decisions: [Int64: Set<Decision>] = [:]
  /// The ids that count namesakes, have no node now, and would switch a flag on for one that took them.
  private(set) var waitingIDs: Set<NodeID> = []
  /// The parent of each marked node, and of each of its ancestors.
  private var parents: [Int64: Int64] = [:]

  /// Reads a tree's marks, without the defaults of the importing user, which the import replaces.
  init(tree: TreeRecord, importingUser: String, on connection: Connection) throws {
    let importer = try connection.profiles.find(user: importingUser, tree: tree.key)
    for profile in try connection.profiles.all(tree: tree.key) {
      for set in Flag.allCases.map(profile.set) {
        let marks = try connection.marks.marks(in: set, tree: tree.key)
        waitingIDs.formUnion(try connection.marks.waitingNamesakes(in: set, tree: tree.key))
        var passedDown: [Int64: MarkValue] = [:]
        for (key, pair) in marks where key != tree.anchor {
          let steps = try climb(
            from: key, until: { passedDown[$0] != nil }, reading: connection.nodes.record)
          for step in steps.reversed() {
            parents[step.key] = step.parent
            passedDown[step.key] = max(
              passedDown[step.parent] ?? .absent, marks[step.key]?.below ?? .absent)
          }
          let inherited = parents[key].flatMap { passedDown[$0] } ?? .absent
          for (reach, mark) in [(Reach.own, pair.own), (.below, pair.below)]
          where mark > inherited && mark.isOn != inherited.isOn {
            guard mark != .onByDefault || profile.key != importer?.key else { continue }
            decisions[key, default: []].insert(Decision(set: set, reach: reach, isOn: mark.isOn))
          }
        }
      }
    }
  }

  /// The nodes that have a marked node under them, counting only the marked nodes that pass a test.
  func ancestors(ofMarked isIncluded: (Int64) -> Bool = { _ in true }) -> Set<Int64> {
    var ancestors: Set<Int64> = []
    for key in decisions.keys where isIncluded(key) {
      var next = parents[key]
      while let ancestor = next, ancestors.insert(ancestor).inserted { next = parents[ancestor] }
    }
    return ancestors
  }
}
