import Foundation

/// Reading JSON and property lists, against reading a table of the same nodes.
enum DocumentMeasures {
  static func run(_ subject: Subject) throws -> [Finding] {
    let sources =
      try [("Table", subject.source)] + exports(of: subject) + propertyLists(of: subject)
    var peaks = sources.map { _ in 0.0 }
    let times = try Timing.race(
      rounds: 3,
      sources.indices.map { index in
        Timing.Contender { _ in
          let command = [
            subject.espalier, "import", sources[index].1, "--dry-run", "--db",
            try subject.scratchPath("none.db"),
          ]
          peaks[index] = try Shell.peakMegabytes(command, scratch: subject.folder)
        }
      })
    for (_, path) in sources.dropFirst() { try FileManager.default.removeItem(atPath: path) }
    return sources.indices.dropFirst().flatMap {
      [
        Finding("Reading \(sources[$0].0) / the table", times[$0], atMost: 2.5, times: times[0]),
        Finding(
          "Reading \(sources[$0].0), peak memory / the table's", megabytes: peaks[$0], atMost: 1.5,
          times: peaks[0]),
      ]
    }
  }

  private static func exports(of subject: Subject) throws -> [(String, String)] {
    try [("nested JSON", "json"), ("JSON Lines", "jsonl")].map { name, format in
      let path = try subject.scratchPath("nodes.\(format)")
      try Shell.run(
        ["sh", "-c", #"exec "$@" >"$0""#, path] + subject.command("export", "--format", format))
      return (name, path)
    }
  }

  private static func propertyLists(of subject: Subject) throws -> [(String, String)] {
    var keys: [String] = []
    var text: String = "<plist>\n<array>\n"
    var binary: BinaryList? = nil
    try subject.forEachRow { number, cells in
      guard number > 0 else {
        keys = cells
        binary = BinaryList(keys: cells)
        return
      }
      binary?.add(record: cells)
      text += "<dict>"
      for (key, value) in zip(keys, cells) {
        let isPlain = !value.utf8.contains { $0 == UInt8(ascii: "&") || $0 == UInt8(ascii: "<") }
        text += "<key>\(key)</key><string>\(isPlain ? value : "<![CDATA[\(value)]]>")</string>"
      }
      text += "</dict>\n"
    }
    let paths = try ["nodes.plist", "nodes.bplist"].map(subject.scratchPath)
    try (text + "</array>\n</plist>\n").write(toFile: paths[0], atomically: false, encoding: .utf8)
    try binary?.write(to: paths[1])
    return [("an XML property list", paths[0]), ("a binary property list", paths[1])]
  }
}
