import Espalier
import EspalierSystem

/// Reads the NCBI Taxonomy from the files of its dump that give parents, ranks, names, and the ids that are gone.
enum TaxdumpReader {
  private static let files: (nodes: String, names: String) = ("nodes.dmp", "names.dmp")
  /// The classes of names that don't name the taxon itself.
  private static let otherClasses: Set<String> = [
    "authority", "type material", "includes", "in-part",
  ]

  static func isDump(_ folder: String) -> Bool {
    [files.nodes, files.names].allSatisfy { access("\(folder)/\($0)", F_OK) == 0 }
  }

  static func read(_ folder: String, into collector: NodeCollector) throws {
    collector.note("an NCBI taxdump, with the scientific names, and the rank as data")
    let names = SourceRecords()
    var aliases: [ExactText: [String]] = [:]
    try forEachRow(of: files.names, in: folder, width: 4) { cells, line in
      if cells[3].equals("scientific name") {
        try names.add(
          id: cells[0], parent: .empty, name: cells[1], data: .empty, traits: [], line: line)
      } else if !cells[1].isEmpty, !otherClasses.contains(cells[3].text) {
        aliases[ExactText(cells[0].text), default: []].append(cells[1].text)
      }
      try collector.progress.step(0)
    }
    try forEachRow(ofOptional: "delnodes.dmp", in: folder, width: 1) { cells, _ in
      try collector.records.deletedIDs.requireRoomToAppend()
      collector.records.deletedIDs.append(NodeID(cells[0].text))
    }
    let deleted = Set(collector.records.deletedIDs)
    for (old, new) in try mergedIDs(in: folder) {
      aliases[new, default: []].append(old.text)
      if deleted.contains(NodeID(new.text)) {
        collector.records.deletedIDs.append(NodeID(old.text))
      }
    }
    var aliasCount = 0
    // Both files are usually in one order, and then need no index.
    var next: Int = 0
    var index: Interner? = nil
    var object = DataObject()
    try forEachRow(of: files.nodes, in: folder, width: 3) { cells, line in
      if next >= names.count || !names[next].id.equals(cells[0]) {
        if index == nil { index = try Self.index(of: names) }
        guard let found = index?.number(of: cells[0]) else {
          throw EspalierError.malformed(
            line: line,
            "\(files.names) has no scientific name for \(quoted(cells[0].text)); it may be cut off")
        }
        next = found
      }
      object.removeAll()
      object.add("rank", text: cells[2])
      if let others = aliases[ExactText(cells[0].text)] {
        aliasCount += object.add(Aliases.key, distinct: others)
      }
      try collector.records.add(
        id: cells[0], parent: cells[1], name: names[next].name, data: object.finish(), traits: [],
        line: line)
      next += 1
      try collector.progress.step(Double(collector.records.count) / Double(names.count))
    }
    collector.note(names.count - collector.records.count, "name", "without a node skipped")
    if aliasCount > 0 { collector.note("synonyms and merged ids as aliases, \(aliasCount) in all") }
  }

  /// Each id that was merged, with the one that stands for it now, though that may have been merged in turn.
  private static func mergedIDs(in folder: String) throws -> [(old: ExactText, new: ExactText)] {
    var merges: [(old: ExactText, new: ExactText)] = []
    try forEachRow(ofOptional: "merged.dmp", in: folder, width: 2) { cells, _ in
      try merges.requireRoomToAppend()
      merges.append((ExactText(cells[0].text), ExactText(cells[1].text)))
    }
    var next = Dictionary(merges) { first, _ in first }
    return merges.map { old, new in
      // Each id on the way is taken out and then pointed at the end, so a ring ends, and a chain is followed once.
      var way: [ExactText] = []
      var end = new
      while let further = next.removeValue(forKey: end) {
        way.append(end)
        end = further
      }
      for id in way { next[id] = end }
      return (old, end)
    }
  }

  private static func forEachRow(
    ofOptional file: String, in folder: String, width: Int, _ body: ([Bytes], Int) throws -> Void
  ) throws {
    guard access("\(folder)/\(file)", F_OK) == 0 else { return }
    try forEachRow(of: file, in: folder, width: width, body)
  }

  private static func index(of names: SourceRecords) throws -> Interner {
    let index = Interner()
    for number in 0..<names.count where try !index.add(names[number].id).isNew {
      throw EspalierError(
        .invalidInput,
        "\(files.names) has a second scientific name for \(quoted(names[number].id.text)), on line \(names[number].line)"
      )
    }
    return index
  }

  /// Passes on the first cells of each line. Each cell ends in a tab and a bar.
  private static func forEachRow(
    of file: String, in folder: String, width: Int, _ body: ([Bytes], Int) throws -> Void
  ) throws {
    var cells = [Bytes](repeating: .empty, count: width)
    try EspalierError.locating(file) {
      try UnicodeInput.forEachLine(
        of: InputFile(path: "\(folder)/\(file)", limit: .source), limit: .line
      ) { line, number in
        var start = 0
        for column in 0..<width {
          guard let end = line.offset(of: "\t|", from: start) else {
            throw EspalierError.malformed(
              line: number, "it is not a row of a taxdump, or it is cut off")
          }
          cells[column] = line.part(start..<end).trimmed
          start = end + 2
        }
        try body(cells, number)
      }
    }
  }
}
