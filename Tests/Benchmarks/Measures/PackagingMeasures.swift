import Foundation

/// Import of a table against the same nodes in gzip, and as a taxdump.
enum PackagingMeasures {
  static func run(_ subject: Subject) throws -> [Finding] {
    let copy = try subject.scratchPath("packed.tsv")
    let dumped = try subject.scratchPath("taxdump")
    try FileManager.default.copyItem(atPath: subject.source, toPath: copy)
    try Shell.run(["gzip", "-f", copy])
    var dump = Taxdump()
    try subject.forEachRow { number, cells in
      if number > 0 {
        dump.add(cells[0], parent: cells[1], name: cells[2], rank: cells.count > 3 ? cells[3] : "")
      }
    }
    try dump.write(to: dumped)
    func contender(_ source: String) -> Timing.Contender {
      Timing.Contender { _ in
        try Shell.run([
          subject.espalier, "import", source, "--db", subject.scratchPath("import.db"),
        ])
      }
    }
    let times = try Timing.race(
      rounds: 3, contender(subject.source), contender(copy + ".gz"), contender(dumped))
    return [
      Finding("Import from gzip / from the table", times[1], atMost: 1.25, times: times[0]),
      Finding("Import as a taxdump / as the table", times[2], atMost: 1.5, times: times[0]),
    ]
  }
}
