import Foundation

/// The sources that are not one file of text.
extension SampleSource {
  /// A list of flat records, in which each has its own three values and shares its keys.
  @Sendable static func writeBinaryList(nodes: Int, path: String) throws {
    var bytes = Array("bplist00".utf8)
    var offsets: [Int] = []
    func number(_ value: Int, size: Int = 4) -> [UInt8] {
      (0..<size).reversed().map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
    }
    func add(_ object: [UInt8]) {
      offsets.append(bytes.count)
      bytes += object
    }
    func add(text: String) { add([0x5F, 0x10, UInt8(text.utf8.count)] + text.utf8) }
    for key in ["id", "parent", "name"] { add(text: key) }
    forEachPath(nodes: nodes) { node in
      for text in [String(node.own), node.parent, node.name] { add(text: text) }
      add(
        [0xD3]
          + [0, 1, 2, offsets.count - 3, offsets.count - 2, offsets.count - 1].flatMap {
            number($0)
          })
    }
    add([0xAF, 0x12] + number(nodes) + (0..<nodes).flatMap { number(4 * $0 + 6) })
    let trailer = [0x0404, offsets.count, offsets.count - 1, bytes.count].flatMap {
      number($0, size: 8)
    }
    try Data(bytes + offsets.flatMap { number($0) } + trailer).write(to: URL(filePath: path))
  }

  /// The files of a folder are links to one, since a disk may not have millions of inodes.
  @Sendable static func writeFolder(nodes: Int, path: String) throws {
    var first: String?
    try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: false)
    try forEachPath(nodes: nodes) { node in
      let entry = "\(path)/\(node.names("/"))"
      let status =
        node.count < 4
        ? mkdir(entry, 0o700) : first.map { link($0, entry) } ?? close(creat(entry, 0o600))
      guard status == 0 else { throw BenchmarkError("cannot make \(entry)") }
      first = node.count < 4 ? nil : first ?? entry
    }
  }

  @Sendable static func writeGzip(nodes: Int, path: String) throws {
    try table.fill(nodes, path + ".csv")
    try Shell.run(["gzip", path + ".csv"])
    try FileManager.default.moveItem(atPath: path + ".csv.gz", toPath: path)
  }

  @Sendable static func writeTaxdump(nodes: Int, path: String) throws {
    var dump = Taxdump()
    forEachPath(nodes: nodes) {
      dump.add(String($0.own), parent: $0.parent, name: $0.name, rank: "clade")
    }
    try dump.write(to: path)
  }

  @Sendable static func writeWorkbook(nodes: Int, path: String) throws {
    func row(_ cells: String...) -> String {
      "<row>" + cells.map { #"<c t="inlineStr"><is><t>\#($0)</t></is></c>"# }.joined() + "</row>"
    }
    func link(_ type: String, to part: String) -> String {
      #"<Relationships><Relationship Id="r" Type="/\#(type)" Target="\#(part)"/></Relationships>"#
    }
    var rows = row("id", "parent", "name")
    forEachPath(nodes: nodes) { rows += row(String($0.own), $0.parent, $0.name) }
    let parts = [
      "_rels/.rels": link("officeDocument", to: "book.xml"),
      "_rels/book.xml.rels": link("worksheet", to: "sheet.xml"),
      "book.xml": #"<workbook><sheets><sheet name="Taxa" id="r"/></sheets></workbook>"#,
      "sheet.xml": "<worksheet><sheetData>\(rows)</sheetData></worksheet>",
    ]
    let folder = path + "-parts"
    try FileManager.default.createDirectory(
      atPath: folder + "/_rels", withIntermediateDirectories: true)
    for (name, text) in parts {
      try text.write(toFile: "\(folder)/\(name)", atomically: false, encoding: .utf8)
    }
    try Shell.run(["/usr/bin/env", "-C", folder, "zip", "-qr", "../workbook.zip", "."])
    try FileManager.default.removeItem(atPath: folder)
    try FileManager.default.moveItem(
      at: URL(filePath: path).deletingLastPathComponent().appending(path: "workbook.zip"),
      to: URL(filePath: path))
  }
}
