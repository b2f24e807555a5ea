/// Opening a tree to its last level, and showing it under a max level.
enum LevelMeasures {
  static func run(_ subject: Subject) throws -> [Finding] {
    guard subject.figures.depth > 12 else { return [] }
    var peak: Double = 0
    let openings = try Timing.race(
      rounds: 3,
      Timing.Contender {
        let command = subject.command(
          "expand", "--to-level", String(subject.figures.depth), "--user", "leveller \($0)")
        peak = try Shell.peakMegabytes(command, scratch: subject.folder)
      }, Timing.Contender { _ in try subject.importInShell() })
    for round in 0..<3 { try Shell.run(subject.command("user", "remove", "leveller \(round)")) }
    let show = subject.command("show", "--limit", "50", "--user", "shallow")
    try Shell.run(subject.command("expand", "--all", "--user", "shallow"))
    try Shell.run(subject.command("config", "max-level", "12", "--user", "shallow"))
    let screens = try Timing.race(
      rounds: 5, Timing.Contender(repeats: 40) { _ in try Shell.run(show) },
      Timing.Contender(repeats: 4) { _ in try Shell.run(show + ["--offset", "10000"]) },
      Timing.Contender(repeats: 40) { _ in try Shell.run(["sqlite3", ":memory:", "select 1"]) })
    return [
      Finding(
        "`expand --to-level` the last / the shell's import", openings[0],
        atMost: subject.isReal ? 0.3 : 1, times: openings[1]),
      Finding("`expand --to-level`, peak memory", peak, atMost: 100, unit: "MB"),
      Finding(
        "The first screen under a max level of 12 / the shell's `select 1`", screens[0], atMost: 5,
        times: screens[2]),
      Finding(
        "A later screen, which counts the rows / the shell's `select 1`", screens[1],
        beside: screens[2]),
    ]
  }
}
