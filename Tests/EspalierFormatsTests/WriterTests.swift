import Espalier
import EspalierFormats
import TestSupport
import Testing

struct WriterTests {
  @Test(arguments: [
    (ExportFormat.csv, "id,parent,name,k\n-1,,'=A1,'@x\nb,-1,\"<\"\"a/b\"\">&\\\",\n"),
    (.tsv, "id\tparent\tname\tk\n-1\t\t'=A1\t'@x\nb\t-1\t\"<\"\"a/b\"\">&\\\"\t\n"),
    (
      .jsonLines,
      #"{"id":"-1","parent":null,"name":"=A1","data":{"k":"@x"}}"# + "\n"
        + #"{"id":"b","parent":"-1","name":"<\"a/b\">&\\"}"#
    ),
    (
      .opml,
      "  <outline text=\"=A1\" id=\"-1\" k=\"@x\">\n    <outline text=\"&lt;&quot;a/b&quot;&gt;&amp;\\\" id=\"b\"/>\n  </outline>\n"
    ),
    (.paths, "=A1\n=A1/<\"a\\/b\">&\\\\\n"),
    (.markdown, "- \\=A1\n  - \\<\"a/b\"\\>\\&\\\\\n"),
    (.dot, #""b" [label="<\"a/b\">&amp;\\"];"# + "\n  \"-1\" -> \"b\";\n}\n"),
  ])
  func textStaysText(format: ExportFormat, expected: String) throws {
    var builder = TreeSource.Builder()
    try builder.add("-1", name: "=A1", data: #"{"k":"@x"}"#)
    try builder.add("b", under: "-1", name: #"<"a/b">&\"#)
    let sandbox = try Sandbox()
    let text = try TreeWriter(format: format).text(of: sandbox.tree(builder.build()).nodes)
    #expect(text.contains(expected))
  }

  @Test func aRootsChildrenBecomeTheTopNodes() throws {
    let sandbox = try Sandbox()
    var writer = TreeWriter()
    writer.root = "A"
    #expect(
      try writer.text(of: sandbox.tree("A(b(c)), D").nodes) == "id,parent,name\nb,,b\nc,b,c\n")
    writer.root = "missing"
    #expect(
      refusal { try writer.text(of: sandbox.store().defaultUser.tree().nodes) }?.code
        == .nodeNotFound)
  }

  @Test(arguments: [ExportFormat.csv, .json, .opml])
  func theDeepestChainIsWrittenInPiecesAndReadBack(format: ExportFormat) throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(TreeSource(count: 10_000) { $0 == 0 ? nil : $0 - 1 })
    var pieces: [[UInt8]] = []
    try TreeWriter(format: format).write(tree) { pieces.append($0) }
    #expect(pieces.count > 1)
    #expect(try SourceReader().read(bytes: pieces.joined()).source.statistics.depth == 10_000)
  }

  @Test func topNodesAloneAreNotTakenForPaths() throws {
    let sandbox = try Sandbox()
    let text = try TreeWriter(format: .json).text(of: sandbox.tree("a>b, a>c").nodes)
    #expect(try readNames(text) == "a>b, a>c")
  }
}
