import Foundation

/// The sources that are not one file of text.
extension SampleSource {
  @Sendable static func writeBinaryList(nodes: Int, path: String) throws {
    var list = BinaryList(keys: ["id", "parent", "name"])
    forEachPath(nodes: nodes) { list.add(record: [String($0.own), $0.parent, $0.name]) }
    try list.write(to: path)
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
