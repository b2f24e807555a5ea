import EspalierSQLite

/// Import against the shell's `.import`, with indexes on id and parent.
enum ImportMeasures {
  static func run(_ subject: Subject) throws -> [Finding] {
    var peak: Double = 0
    let observer = try Connection(
      path: subject.storePath, mode: .readWrite, busyTimeout: .seconds(1))
    let version = try observer.integer("PRAGMA data_version")
    let times = try Timing.race(
      rounds: 3,
      Timing.Contender { _ in
        let command = [
          subject.espalier, "import", subject.source, "--db", try subject.scratchPath("import.db"),
        ]
        peak = max(peak, try Shell.peakMegabytes(command, scratch: subject.folder))
      },
      Timing.Contender { _ in
        try Shell.run([
          "sqlite3", subject.scratchPath("shell.db"), ".mode ascii", #".separator "\t" "\n""#,
          ".import '\(subject.source)' node", "CREATE INDEX by_id ON node (id)",
          "CREATE INDEX by_parent ON node (parent)",
        ])
      },
      Timing.Contender { _ in try Shell.run(subject.command("import", "--replace", subject.source))
      })
    let commits = try observer.integer("PRAGMA data_version") - version
    // The need is set for a tree of the NCBI Taxonomy's size, and grows with larger ones.
    let allowance = 450 * max(1, Double(subject.figures.nodeCount) / 2_609_295)
    return [
      Finding(
        "Import / the shell's `.import` and two indexes", times[0], atMost: 1.5, times: times[1]),
      Finding("Import, peak memory", peak, atMost: allowance, unit: "MB"),
      Finding(
        "Re-import of the same file / the first import", times[2], atMost: 1, times: times[0]),
      Finding(
        "Re-import of the same file, commits that wrote", Double(commits), atMost: 0, unit: ""),
    ]
  }
}
