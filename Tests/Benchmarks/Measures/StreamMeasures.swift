/// Printing every row, and exporting every node, against the shell.
enum StreamMeasures {
  static func run(_ subject: Subject) throws -> [Finding] {
    var peak: Double = 0
    let times = try Timing.race(
      rounds: 3,
      Timing.Contender { _ in
        peak = max(peak, try Shell.peakMegabytes(subject.command("show"), scratch: subject.folder))
      },
      Timing.Contender { _ in
        try Shell.run(["sqlite3", subject.storePath, Subject.textbookWalk.text])
      },
      Timing.Contender { _ in try Shell.run(subject.command("export")) },
      Timing.Contender { _ in
        try Shell.run([
          "sqlite3", "-csv", subject.storePath, "SELECT id, parent, name, data FROM node",
        ])
      })
    return [
      Finding("Every row / the textbook CTE in the shell", times[0], atMost: 2, times: times[1]),
      Finding("Every row, peak memory", peak, atMost: 40, unit: "MB"),
      Finding(
        "CSV export / the shell's unordered CSV dump", times[2], atMost: 2.5, times: times[3]),
    ]
  }
}
