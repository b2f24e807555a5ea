import Espalier
import EspalierFormats
import Foundation
import TestSupport
import Testing

struct ChoiceTests {
  /// The sources of the other tests, with the nodes that the first release read from each.
  @Test(arguments: [
    "txt", "csv", "tsv", "md", "org", "yaml", "xml", "json", "html", "xlsx", "nwk", "gz",
  ])
  func whatTheReleaseReadRightlyIsReadAlikeUnderAnyName(fileExtension: String) throws {
    struct Reading: Decodable {
      let source: String
      let nodes: [[String?]]
    }
    let lines = try String(
      contentsOf: Sandbox.projectRoot.appending(path: "Tests/Fixtures/released-readings.jsonl"),
      encoding: .utf8
    ).utf8.split(separator: 0x0A)
    #expect(lines.count > 150)
    for line in lines {
      let old = try JSONDecoder().decode(Reading.self, from: Data(line))
      let nodes = try? readNodes(old.source, named: "tree.\(fileExtension)")
      #expect(
        nodes?.map { [$0.id.text, $0.parent?.text, $0.name, $0.data] } == old.nodes, "\(old.source)"
      )
    }
  }

  @Test func aCommentDoesNotTurnAnOutlineIntoMarkdown() throws {
    let text = "A:\n  B:\n    - c\n  D:\n    - e\n"
    #expect(try statedNames("# shop\n" + text) == nil)
    #expect(try readings(of: "# shop\n" + text).prefix(3).contains(readNames(text)))
  }

  @Test func aTieIsRefusedWithEachReadingAndSettledByTheFilesName() throws {
    let text = "# shop\nFruit:\n- fig\n- pear\n\nBread:\n- rye\n"
    expectRefusal(of: text, offering: .chooseReading)
    #expect(try readNames(text, named: "a.md") == "fig, pear, rye")
    #if Readers
      #expect(try readNames(text, named: "A.YAML") == "Fruit(fig, pear), Bread(rye)")
    #endif
  }

  @Test func proseWithAFewIndentsOrBulletsIsNoTree() {
    let paragraph =
      "  It was a long time ago, in a place that nobody here has seen, and\nthe people who lived there did not think that it would ever be so\nquiet again.\n\n"
    expectRefusal(
      of: String(repeating: paragraph, count: 9) + "1. One\n2. Two\n",
      saying: "found no table, paths, indentation or list")
  }

  @Test func aReaderWithoutTheLibrariesSaysWhatIsMissing() {
    for bytes in [Array("a:\n  b: c\n".utf8), [0x1F, 0x8B, 8, 0], Array("PK\u{3}\u{4}".utf8)] {
      #expect(
        refusal { try SourceReader().read(bytes: bytes) }?.remedies == [.addReaders])
    }
  }

  @Test(arguments: [
    "id;pid;name\n1;;A\n2;1;b\n", "Code\tTitle\n1\tA\n1.1\ta\n", "name,lft,rgt\nA,1,4\nb,2,3\n",
    "4\tA/b\n20\tA\n",
    "Level 1,Level 2,Name\nA,b,c\nA,b,d\n", "s1\tA;B\ns2\tA;B\ns3\tA;C\n", "A\n  b\n",
    "code,title\n1,A\n11,b\n12,c\n",
  ])
  func theReaderOfAReadingRepeatsIt(text: String) throws {
    var reader = SourceReader()
    reader.guesses = true
    let reading = try reader.read(bytes: text.utf8)
    #expect(reading.reader.format != nil)
    #expect(
      try reading.reader.read(bytes: text.utf8).source.firstNodes(99)
        == reading.source.firstNodes(99))
  }

  private func state(of text: String) throws -> String {
    let sandbox = try Sandbox()
    let rows = try sandbox.tree(SourceReader().read(bytes: text.utf8).source).outline().rows(
      in: 0...)
    return withExtendedLifetime(sandbox) {
      rows.map { "\($0.name)\($0.check == .off ? "" : " \($0.check)")\($0.data ?? "")" }.joined(
        separator: ", ")
    }
  }

  @Test(arguments: [
    (
      #"{"name":"A","selected":true,"expanded":true,"children":[{"name":"b","selected":false},{"name":"c"}]}"#,
      "A mixed, b, c on"
    ),
    (
      "id,parent,expanded,selected\nA,,y,y\nB,A,y,\nb,B,,no\nc,B,,\nd,A,,\n",
      "A mixed, B mixed, b, c on, d on"
    ),
    ("- [x] A <!-- expanded -->\n  - [ ] b\n  - c\n", "A mixed, b, c on"),
    (
      #"{"text":"A","state":{"opened":true},"children":[{"text":"b","state":{"selected":true,"disabled":true}},{"text":"c"}]}"#,
      #"A mixed, b on{"state":{"disabled":true}}, c"#
    ),
    (#"[{"id":"A","parent":"0","state":{"opened":true}},{"id":"b","parent":"A"}]"#, "A, b"),
    (
      "<opml><head><expansionState>0,2</expansionState></head><body>"
        + ["A", "B", "C"].map {
          #"<outline text="\#($0)"><outline text="\#($0.lowercased())"/></outline>"#
        }.joined() + "</body></opml>",
      "A, a, B, b, C"
    ),
  ])
  func aSourcesStateBecomesDefaults(text: String, rows: String) throws {
    #expect(try state(of: text) == rows)
  }

  @Test func anExportListsTheOpenRows() throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree("A(a(x)), B(b(y)), C(c)")
    try tree.outline().expand(["a", "B", "b", "C"])
    var writer = TreeWriter(format: .opml)
    writer.user = "default"
    #expect(try writer.text(of: tree.nodes).contains("<expansionState>1,2,4</expansionState>"))
  }

  @Test func idsThatMayDifferBetweenDevicesGetANote() throws {
    let text = #"{"id":"1","guid":"g1","name":"A","children":[{"id":"2","guid":"g2","name":"b"}]}"#
    let reading = try SourceReader().read(bytes: text.utf8)
    #expect(reading.summary.contains(#"from device to device in "guid""#))
    #expect(reading.remedies == [.set(.idColumn, to: ["guid"])])
    #expect(reading.source.firstNodes(9).map(\.id) == ["1", "2"])
    #expect(try readRows(text.utf8) { $0.idColumn = "guid" }.map(\.id) == ["g1", "g2"])
  }
}
