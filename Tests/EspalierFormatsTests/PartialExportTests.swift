import Espalier
import EspalierFormats
import TestSupport
import Testing

struct PartialExportTests {
  private static let readable: [ExportFormat] = [
    .csv, .json, .jsonLines, .opml, .markdown, .newick,
  ]

  @Test(arguments: readable)
  func aPartIsATreeOfItsOwn(format: ExportFormat) throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(zoo)
    try tree.of("ana").outline().expand(["Animals"])
    try tree.of("ana").outline().select(["Wren", "Plants"])
    func names(_ configure: (inout TreeWriter) -> Void) throws -> String {
      var writer = TreeWriter(format: format)
      configure(&writer)
      return try readNames(writer.text(of: tree.nodes))
    }
    #expect(try names { $0.part = .visible(to: "ana") } == "Animals(Birds, Fish), Plants")
    #expect(try names { $0.part = .selected(by: "ana") } == "Animals(Birds(Wren)), Plants(Moss)")
    #expect(try names { $0.maxDepth = 2 } == "Animals(Birds, Fish), Plants(Moss)")
    #expect(
      try names {
        $0.root = "Animals"
        $0.part = .selected(by: "ana")
      } == "Birds(Wren)")
  }

  @Test func newickKeepsNamesAndLengths() throws {
    var builder = TreeSource.Builder()
    try builder.add("1", name: "a_b")
    try builder.add("2", under: "1", name: "it's (x):1, [y];", data: #"{"length":0.25}"#)
    try builder.add("3", under: "1", name: "Pan", data: #"{"length":"long"}"#)
    let sandbox = try Sandbox()
    let text = try TreeWriter(format: .newick).text(of: sandbox.tree(builder.build()).nodes)
    #expect(text == "('it''s (x):1, [y];':0.25,Pan)'a_b';\n")
    #expect(try readNames(text) == "a_b(it's (x):1, [y];, Pan)")
  }

  @Test func aLetteredListIsNotTakenForNewick() throws {
    #expect(try statedNames("(a) first thing;\n(b) second thing;\n") == nil)
  }

  @Test func aDrawingPastItsLimitIsRefusedBeforeAnyOutput() throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(TreeSource(count: 5_001) { $0 == 0 ? nil : 0 })
    var writer = TreeWriter(format: .svg)
    #expect(
      refusal { try writer.write(tree) { _ in Issue.record("it wrote") } }?.code == .limitExceeded)
    writer.maxDepth = 1
    #expect(try writer.text(of: tree.nodes).contains("+5000"))
  }
}
