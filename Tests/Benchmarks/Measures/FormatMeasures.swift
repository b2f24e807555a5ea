import Foundation

/// Other kinds of file, against a table of the same nodes.
enum FormatMeasures {
  /// Takes every measure of the group.
  static func run(_ subject: Subject) throws -> [Finding] {
    try [taxdumpImport(subject)] + reading(subject)
  }

  /// Times the import of the pair of files in which the NCBI publishes its taxonomy.
  private static func taxdumpImport(_ subject: Subject) throws -> Finding {
    let times = try Timing.race(
      rounds: 3,
      [writeTaxdump(of: subject), subject.source].map { source in
        Timing.Contender { _ in try Shell.run(subject.importCommand(for: source)) }
      })
    return Finding("Import as a taxdump / as the table", times[0], atMost: 1.5, times: times[1])
  }

  /// Times `import --dry-run`, which reads a file and stores nothing.
  private static func reading(_ subject: Subject) throws -> [Finding] {
    let json = try subject.scratchPath("nodes.json")
    try Shell.run(
      ["sh", "-c", #"exec "$@" >"$0""#, json] + subject.command("export", "--format", "json"))
    let propertyList = try writePropertyList(of: subject)
    let times = try Timing.race(
      rounds: 3,
      [subject.source, json, propertyList].map { source in
        Timing.Contender { _ in try Shell.run(subject.importCommand(for: source) + ["--dry-run"]) }
      })
    for path in [json, propertyList] { try FileManager.default.removeItem(atPath: path) }
    return [
      Finding("Reading nested JSON / the table", times[1], atMost: 2.5, times: times[0]),
      Finding("Reading an XML property list / the table", times[2], atMost: 2.5, times: times[0]),
    ]
  }

  /// Writes the source as a taxdump with as many columns as the real one, and returns its folder.
  private static func writeTaxdump(of subject: Subject) throws -> String {
    let otherColumns = "\t|\t\t|\t0\t|\t1\t|\t11\t|\t1\t|\t0\t|\t1\t|\t0\t|\t0\t|\t\t|\n"
    var nodes = ""
    var names = ""
    try subject.forEachRow { number, cells in
      guard number > 0 else { return }
      let id = cells[0]
      let rank = cells.count > 3 ? cells[3] : ""
      nodes += "\(id)\t|\t\(cells[1])\t|\t\(rank)\(otherColumns)"
      names += "\(id)\t|\t\(cells[2])\t|\t\t|\tscientific name\t|\n"
      // The real dump has about three names for every two nodes.
      if id.utf8.last?.isMultiple(of: 2) == true {
        names += "\(id)\t|\t\(cells[2]) L. 1758\t|\t\t|\tauthority\t|\n"
      }
    }
    let folder = try subject.scratchPath("taxdump")
    try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: false)
    try nodes.write(toFile: folder + "/nodes.dmp", atomically: false, encoding: .utf8)
    try names.write(toFile: folder + "/names.dmp", atomically: false, encoding: .utf8)
    return folder
  }

  /// Writes the source as an XML property list of flat records, and returns its path.
  private static func writePropertyList(of subject: Subject) throws -> String {
    var keys: [String] = []
    var text = "<plist>\n<array>\n"
    try subject.forEachRow { number, cells in
      guard number > 0 else {
        keys = cells
        return
      }
      text += "<dict>"
      for (key, value) in zip(keys, cells) {
        let isPlain = !value.utf8.contains { $0 == UInt8(ascii: "&") || $0 == UInt8(ascii: "<") }
        text += "<key>\(key)</key><string>\(isPlain ? value : "<![CDATA[\(value)]]>")</string>"
      }
      text += "</dict>\n"
    }
    return try subject.write(text + "</array>\n</plist>\n", to: "nodes.plist")
  }
}
