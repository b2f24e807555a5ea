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
      Timing.Contender { _ in try subject.importInShell() },
      Timing.Contender { _ in try Shell.run(subject.command("import", "--replace", subject.source))
      })
    let commits = try observer.integer("PRAGMA data_version") - version
    let changedPeak = try Shell.peakMegabytes(
      [
        subject.espalier, "import", "--replace", subject.writeEdition(), "--db",
        subject.folder.appending(path: "import.db").path,
      ],
      scratch: subject.folder)
    // From the NCBI Taxonomy's size, the need grows to 600 MB at ten million nodes.
    let growth = max(Double(subject.figures.nodeCount - 2_609_295) / 7_390_705, 0)
    return [
      Finding(
        "Import / the shell's `.import` and two indexes", times[0],
        atMost: subject.isReal ? 0.9 : 1.5, times: times[1]),
      Finding("Import, peak memory", peak, atMost: 200 + 400 * growth, unit: "MB"),
      Finding(
        "Re-import of a changed edition, peak memory", changedPeak, atMost: 250 + 650 * growth,
        unit: "MB"),
      Finding(
        "Re-import of the same file / the first import", times[2], atMost: 1, times: times[0]),
      Finding(
        "Re-import of the same file, commits that wrote", Double(commits), atMost: 0, unit: ""),
    ]
  }
}
