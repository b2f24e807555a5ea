import Foundation

/// Import of a table against the same nodes in gzip, and as a taxdump.
enum PackagingMeasures {
  static func run(_ subject: Subject) throws -> [Finding] {
    let (copy, dumped) = (try subject.scratchPath("packed.tsv"), try subject.scratchPath("taxdump"))
    try FileManager.default.copyItem(atPath: subject.source, toPath: copy)
    try Shell.run(["gzip", "-f", copy])
    try taxdump(of: subject.source).write(to: dumped)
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

  private static func taxdump(of table: String) throws -> Taxdump {
    var dump = Taxdump()
    for line in try Data(contentsOf: URL(filePath: table)).split(separator: 0x0A).dropFirst() {
      let cells = line.split(separator: 0x09, omittingEmptySubsequences: false).map {
        String(decoding: $0, as: UTF8.self)
      }
      guard cells.count >= 3 else {
        throw BenchmarkError("\(table) needs the columns id, parent and name")
      }
      dump.add(cells[0], parent: cells[1], name: cells[2], rank: cells.count > 3 ? cells[3] : "")
    }
    return dump
  }
}
