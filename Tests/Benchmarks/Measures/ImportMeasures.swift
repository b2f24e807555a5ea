import Espalier

/// Importing a table, and importing it again.
enum ImportMeasures {
  /// Takes every measure of the group.
  static func run(_ subject: Subject) throws -> [Finding] {
    try firstImport(subject) + reimport(subject)
  }

  /// Times an import against the shell's `.import` and two indexes, and finds its peak memory.
  static func firstImport(_ subject: Subject) throws -> [Finding] {
    var peak: Double = 0
    let times = try Timing.race(
      rounds: 5,
      Timing.Contender { _ in
        let command = try subject.importCommand(for: subject.source)
        peak = max(peak, try Shell.peakMegabytes(command, scratch: subject.folder))
      }, Timing.Contender { _ in try subject.importInShell() })
    return [
      Finding(
        "Import / the shell's `.import` and two indexes", times[0],
        atMost: subject.isReal ? 0.85 : 1.5, times: times[1]),
      Finding("Import, peak memory", peak, atMost: 200 + 400 * growth(of: subject), unit: "MB"),
    ]
  }

  /// Times an import that changes nothing, and finds the peak memory of one that changes much.
  private static func reimport(_ subject: Subject) throws -> [Finding] {
    let times = try Timing.race(
      rounds: 3,
      Timing.Contender { _ in try Shell.run(subject.command("import", "--replace", subject.source))
      }, Timing.Contender { _ in try Shell.run(subject.importCommand(for: subject.source)) })
    let peak = try Shell.peakMegabytes(
      [
        subject.espalier, "import", "--replace", writeEdition(of: subject), "--db",
        subject.importPath,
      ], scratch: subject.folder)
    return [
      Finding(
        "Re-import of the same file / the first import", times[0], atMost: 1, times: times[1]),
      Finding(
        "Re-import of a changed edition, peak memory", peak,
        atMost: 250 + 650 * growth(of: subject), unit: "MB"),
    ]
  }

  /// Returns how far the needs for memory grow: 0 up to the NCBI Taxonomy's size, and 1 at ten
  /// million nodes.
  private static func growth(of subject: Subject) -> Double {
    max(Double(subject.statistics.nodeCount - 2_609_295) / 7_390_705, 0)
  }

  /// Writes a changed edition of the source, and returns its path. Of each 100 nodes it renames
  /// one, and gives one a new child. Of 400 leaves, half move and half go.
  private static func writeEdition(of subject: Subject) throws -> String {
    let leaves = try subject.distinctSample(400, where: "children = 0")
    let newParent = try subject.tree().nodes.nodes([leaves[0]])[0].parent?.text ?? ""
    let moves = Dictionary(uniqueKeysWithValues: leaves.enumerated().map { ($1.text, $0 % 2 == 0) })
    var edition = ""
    try subject.forEachRow { number, row in
      guard moves[row[0]] != false else { return }
      var cells = row
      if moves[cells[0]] == true { cells[1] = newParent }
      if number % 100 == 50 { cells[2] += " (revised)" }
      edition += cells.joined(separator: "\t") + "\n"
      if number % 100 == 99 {
        edition +=
          (["new \(number)", cells[0]] + cells.dropFirst(2)).joined(separator: "\t") + "\n"
      }
    }
    return try subject.write(edition, to: "edition.tsv")
  }
}
