/// Exporting every node, and printing every row, against the `sqlite3` shell on the same store.
enum ExportMeasures {
  /// Takes every measure of the group.
  static func run(_ subject: Subject) throws -> [Finding] {
    try [csv(subject)] + everyRow(subject)
  }

  /// Times an export in tree order against the shell's dump in no order.
  static func csv(_ subject: Subject) throws -> Finding {
    let times = try Timing.race(
      rounds: 3, Timing.Contender { _ in try Shell.run(subject.command("export")) },
      Timing.Contender { _ in
        try Shell.run([
          "sqlite3", "-csv", subject.storePath, "SELECT id, parent, name, data FROM node",
        ])
      })
    return Finding(
      "CSV export / the shell's unordered CSV dump", times[0], atMost: 2.5, times: times[1])
  }

  /// Times `show` of the whole tree, and finds its peak memory.
  private static func everyRow(_ subject: Subject) throws -> [Finding] {
    var peak: Double = 0
    let times = try Timing.race(
      rounds: 3,
      Timing.Contender { _ in
        peak = max(peak, try Shell.peakMegabytes(subject.command("show"), scratch: subject.folder))
      },
      Timing.Contender { _ in
        try Shell.run(["sqlite3", subject.storePath, Subject.textbookWalk.text])
      })
    return [
      Finding("Every row / the textbook CTE in the shell", times[0], atMost: 2, times: times[1]),
      Finding("Every row, peak memory", peak, atMost: 40, unit: "MB"),
    ]
  }
}
