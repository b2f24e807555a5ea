import Espalier

/// Whole commands on the large tree with 20,000 marks, against the same on a tree of 20 nodes.
enum CommandMeasures {
  private struct Target {
    let branch: String
    let leaf: String
    let offset: Int
  }

  /// Toggles come in pairs, which leave the rows as they were. Expand-all retires marks, so it is last.
  private static let commands: [(name: String, words: @Sendable (Target) -> [String])] = [
    ("show --limit 50", { ["show", "--limit", "50", "--offset", String($0.offset)] }),
    ("count", { _ in ["count"] }), ("index", { ["index", $0.leaf] }),
    ("select", { ["select", $0.leaf] }), ("deselect", { ["deselect", $0.leaf] }),
    ("toggle", { ["toggle", $0.branch] }), ("selected --count", { _ in ["selected", "--count"] }),
    ("expand --all", { _ in ["expand", "--all"] }),
  ]

  static func run(_ subject: Subject) throws -> [Finding] {
    let user = try MarkedUser(in: subject)
    let rows = try subject.outline(user: MarkedUser.name).count
    let small = try Subject(
      source: SyntheticTree.bushy.write(nodes: 19, in: subject.folder), folder: subject.folder,
      espalier: subject.espalier)
    return try commands.map { name, words in
      let times = try Timing.race(
        rounds: 5,
        Timing.Contender(repeats: 20) { turn in
          let target = Target(
            branch: user.branch(turn / 2).text, leaf: user.leaf(turn).text,
            offset: scattered(turn, below: rows - 50))
          try Shell.run(subject.command("--user", MarkedUser.name) + words(target))
        },
        Timing.Contender(repeats: 20) { _ in
          try Shell.run(small.command() + words(Target(branch: "0", leaf: "19", offset: 0)))
        })
      return Finding(
        "`\(name)` with 20,000 marks / on 20 nodes", times[0], atMost: 2, times: times[1])
    }
  }
}
