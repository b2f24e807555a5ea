import Espalier
import Foundation

/// Looking nodes up by id, name or word, as whole commands, against the `sqlite3` shell.
enum LookupMeasures {
  /// Lists what a scan looks for. Some occur in the NCBI Taxonomy, and one in the synthetic trees.
  static let searchWords: [String] = ["sapiens", "coli", "number 7777"]

  /// Takes every measure of the group. Those after `optimize` are left out on a flat tree.
  static func run(_ subject: Subject) throws -> [Finding] {
    let findings = try [startUp(subject), scan(subject)]
    guard subject.statistics.depth > 2 else { return findings }
    let optimized = try afterOptimizing(subject)
    return findings + [optimized.name, optimized.rareWord]
  }

  /// Times the look-up of a name and of a rare word, in a copy of the store that has indexes.
  static func afterOptimizing(_ subject: Subject) throws -> (name: Finding, rareWord: Finding) {
    let path = try subject.scratchPath("optimized.db")
    try Shell.run(subject.command("backup", path))
    try Shell.run([subject.espalier, "optimize", "--db", path])
    let nodes = try Store(path: path).user(named: Subject.user).tree().nodes
    let leafNames = try subject.leavesWithData().map(\.name)
    let uniqueNames = try zip(leafNames, nodes.resolveEach(leafNames)).filter {
      (try? $1.get()) != nil
    }.map(\.0)
    let words = try uniqueNames.compactMap { $0.split(separator: " ").last.map(String.init) }
      .filter { try $0.count >= 5 && nodes.nodes(matching: $0, limit: 20).count < 20 }
    guard !words.isEmpty else { throw BenchmarkError("the tree has no rare words") }
    func contender(_ command: String, _ arguments: [String]) -> Timing.Contender {
      Timing.Contender(repeats: 40) {
        try Shell.run([
          subject.espalier, "--db", path, command, "--", arguments[$0 % arguments.count],
        ])
      }
    }
    let times = try Timing.race(
      rounds: 5, contender("lineage", uniqueNames), contender("find", words),
      .shellStartUp(repeats: 40))
    return (
      name: Finding(
        "`lineage` of a name, after `optimize` / the shell's `select 1`", times[0], atMost: 5,
        times: times[2]),
      rareWord: Finding(
        "`find` of a rare word, after `optimize` / the shell's `select 1`", times[1], atMost: 10,
        times: times[2])
    )
  }

  /// Times `get` of one node, which is little more than starting the program and opening the store.
  private static func startUp(_ subject: Subject) throws -> Finding {
    let leaves = try subject.sample(200, where: "children = 0")
    let times = try Timing.race(
      rounds: 5,
      Timing.Contender(repeats: 40) { try Shell.run(subject.command("get", leaves[$0].text)) },
      .shellStartUp(repeats: 40))
    return Finding("`get` / the shell's `select 1`", times[0], atMost: 5, times: times[1])
  }

  /// Times `find` without indexes, when it reads every name.
  private static func scan(_ subject: Subject) throws -> Finding {
    let words = searchWords
    let times = try Timing.race(
      rounds: 5,
      Timing.Contender(repeats: words.count) {
        try Shell.run(subject.command("find", words[$0 % words.count]))
      },
      Timing.Contender(repeats: words.count) {
        try Shell.run([
          "sqlite3", subject.storePath,
          "SELECT id, name FROM node WHERE name LIKE '%\(words[$0 % words.count])%'",
        ])
      })
    return Finding("`find` / a `LIKE` scan in the shell", times[0], atMost: 2, times: times[1])
  }
}
