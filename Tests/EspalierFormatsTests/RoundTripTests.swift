import Espalier
import EspalierFormats
import Foundation
import TestSupport
import Testing

struct RoundTripTests {
  private static let seeds =
    0..<(ProcessInfo.processInfo.environment["ESPALIER_TREES"].flatMap { Int($0) } ?? 60)

  @Test(arguments: [ExportFormat.csv, .tsv, .json, .jsonLines, .opml])
  func anExportImportsAsTheSameTree(format: ExportFormat) throws {
    let sandbox = try Sandbox()
    let store = try sandbox.store()
    for seed in Self.seeds {
      var random = SeededRandom(seed: seed)
      let tree = store.defaultUser.tree(named: "\(seed)")
      try tree.import(RandomTree(using: &random).source())
      let nodes = try tree.nodes.descendants(of: nil)
      var writer = TreeWriter(format: format)
      writer.user = random.oneIn(2) ? "default" : nil
      let text = try writer.text(of: tree.nodes)
      let source = Result { try SourceReader().read(bytes: text.utf8).source }
      let summary = source.map { try? tree.import($0, options: .with(.replace)) }
      #expect(
        (try? summary.get()) == ImportSummary(added: 0),
        "seed \(seed): \(summary) \(text.debugDescription)")
      #expect(try source.get().firstNodes(.max) == nodes, "seed \(seed)")
    }
  }

  @Test(arguments: [(ExportFormat.paths, SourceFormat.paths), (.markdown, .markdown)])
  func namesAndLevelsSurvive(format: ExportFormat, source: SourceFormat) throws {
    let sandbox = try Sandbox()
    let store = try sandbox.store()
    var reader = SourceReader()
    reader.format = source
    reader.separator = source == .paths ? "/" : nil
    for seed in Self.seeds {
      var random = SeededRandom(seed: seed)
      let model = RandomTree(using: &random)
      // A path can't tell equal siblings apart.
      guard
        source != .paths
          || Set(model.nodes.map { [$0.parent, $0.name] }).count == model.nodes.count
      else { continue }
      let tree = store.defaultUser.tree(named: "\(seed)")
      let copy = store.defaultUser.tree(named: "copy \(seed)")
      try tree.import(model.source())
      let text = try TreeWriter(format: format).text(of: tree.nodes)
      try copy.import(reader.read(bytes: text.utf8).source)
      #expect(
        try copy.nodes.descendants(of: nil).map { "\($0.level) \($0.name)" }
          == model.nodes.map { "\($0.level) \($0.name)" }, "seed \(seed): \(text)")
    }
  }

  @Test(arguments: 0..<20)
  func randomIndentedTextIsReadBack(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let nodes = RandomTree(using: &random, pieces: ["a", "é", " ", ",", "/", "|", "\"", "-", "#"])
      .nodes
    let unit = random.pick(["\t", " ", "  ", "    "])
    let lineEnd = random.pick(["\n", "\r\n", "\r", " \n\n"])
    let text = nodes.map { String(repeating: unit, count: $0.level - 1) + "n\($0.name)n" + lineEnd }
      .joined()
    let rows = try readRows(text.utf8) { $0.format = .indentedText }
    #expect(rows.map { "\($0.level) \($0.name)" } == nodes.map { "\($0.level) n\($0.name)n" })
  }

  @Test(arguments: [ExportFormat.csv, .tsv, .json, .jsonLines, .opml, .markdown])
  func flagsSurviveOnRequest(format: ExportFormat) throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree("A(B(c, d), E(f)), G(H(i))")
    let outline = try tree.outline()
    try outline.expand(["A", "B", "H"])
    try outline.select(["c", "E"])
    var writer = TreeWriter(format: format)
    writer.user = "default"
    let copy = try sandbox.store().defaultUser.tree(named: "copy")
    try copy.import(SourceReader().read(bytes: writer.text(of: tree.nodes).utf8).source)
    let shown = try copy.outline()
    try shown.expand([try copy.nodes.resolve(["G"])[0]])
    #expect(
      try shown.rows(in: 0...).map { "\($0.name) \($0.check)" }.joined(separator: ", ")
        == "A mixed, B mixed, c on, d off, E on, G off, H off, i off")
  }

  @Test func dataHasOneSpelling() throws {
    var builder = TreeSource.Builder()
    try builder.add("a", name: "a", data: #"{"k": "Z\u00fcrich\/\ud83c\udf33\u000A\b"}"#)
    #expect(
      refusal { try builder.add("b", name: "b", data: #"{"k":"\ud800"}"#) }?.code == .invalidInput)
    let sandbox = try Sandbox()
    #expect(try sandbox.tree(builder.build()).node("a")?.data == #"{"k":"Zürich/🌳\n\u0008"}"#)
  }

  @Test(arguments: [ExportFormat.csv, .tsv], ["\0", "a\0", "\0\t", "x\0\0\0\0\0\0\0\0y"])
  func aTableOfManyZerosImportsAgain(format: ExportFormat, piece: String) throws {
    var builder = TreeSource.Builder()
    let text = String(repeating: piece, count: 300)
    try builder.add("1", name: text)
    try builder.add(NodeID(text), under: "1", name: piece)
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(builder.build())
    let source = try SourceReader().read(
      bytes: TreeWriter(format: format).text(of: tree.nodes).utf8
    )
    .source
    #expect(try tree.import(source, options: .with(.replace)) == ImportSummary(added: 0))
  }
}
