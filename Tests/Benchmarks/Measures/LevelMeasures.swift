/// Opening a tree level by level.
enum LevelMeasures {
  /// Times `expand --to-level` down to the last level, on a tree of more than twelve.
  ///
  /// On the NCBI Taxonomy it lies so near its need that some runs miss it. It must write a mark, a
  /// log entry and a tally for each of 236,000 branches, and SQLite's own steps are two thirds of
  /// the time.
  static func run(_ subject: Subject) throws -> [Finding] {
    let depth = subject.statistics.depth
    guard depth > 12 else { return [] }
    let users = (0..<3).map { "opener \($0)" }
    let times = try Timing.race(
      rounds: users.count,
      Timing.Contender {
        try Shell.run(subject.command("expand", "--to-level", String(depth), "--user", users[$0]))
      }, Timing.Contender { _ in try subject.importInShell() })
    for user in users { try Shell.run(subject.command("user", "remove", user)) }
    return [
      Finding(
        "`expand --to-level` the last / the shell's import", times[0],
        atMost: subject.isReal ? 0.3 : 1, times: times[1])
    ]
  }
}
