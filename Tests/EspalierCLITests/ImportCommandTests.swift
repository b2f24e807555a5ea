import TestSupport
import Testing

struct ImportCommandTests {
  @Test func aPreviewDrawsTheTreeAndItsOptionsRepeatIt() throws {
    let shell = try Shell()
    try shell.sandbox.write("t.csv", "Item no.;Reports to;It's title\n1;;A\n2;1;b\n")
    let lines = try shell.lines("espalier import t.csv --preview; ls *.db 2>/dev/null || true")
    let options = #"--format csv --id 'Item no.' --parent 'Reports to' --name 'It'\''s title'"#
    #expect(
      lines == [
        "▾ A (1)", "    b (2)",
        #"2 nodes, with 1 top node ("A") and a depth of 2, such as "A" > "b""#,
        "to read it this way again: \(options)",
      ])
    let outcome = try shell.run("espalier import t.csv \(options) >/dev/null; espalier export")
    #expect(outcome.output == "id,parent,name\n1,,A\n2,1,b\n")
    #expect(outcome.errors.contains(lines[2]))
  }

  @Test(arguments: ["echo '[]'", "echo id,parent,name", "echo '<opml><body/></opml>'"])
  func anEmptyListingMakesALazyNodeALeaf(source: String) throws {
    let shell = try Shell()
    _ = try shell.lines("espalier init; espalier add L --id L --lazy")
    #expect(try shell.run("printf '' | espalier import - --under L").status == 1)
    #expect(try shell.run("\(source) | espalier import - --replace").status == 1)
    #expect(
      try shell.lines("\(source) | espalier import - --under L >/dev/null; espalier show") == [
        "  [ ] L (L)"
      ])
  }

  /// Whatever a refusal offers with a value is run as it stands.
  @Test(arguments: [
    (
      "Shop,Aisle,Remark\nNorth,Fruit,ripe\nNorth,Bread,stale\nSouth,Milk,sour\n",
      "--levels [^;]*", "North North/Fruit North/Bread South South/Milk"
    ),
    ("# shop\nFruit:\n- fig\n\nBread:\n- rye\n", "--format markdown", "fig rye"),
    ("parent,child\nA,b\nC,d\n", "--orphans parents", "A b C d"),
    (
      #"{"id":"1","guid":"g","name":"A","children":[{"id":"2","guid":"h","name":"b"}]}"#,
      "--id guid", "g h"
    ),
    (#"[{"id":1,"name":"A","children":[{"id":1,"name":"b"}]}]"#, "--path-ids", "A A/b"),
  ])
  func adviceLeadsToTheRightTree(text: String, offer: String, ids: String) throws {
    let shell = try Shell()
    try shell.sandbox.write("source", text)
    let lines = try shell.lines(
      """
      advice=$(espalier import source --dry-run 2>&1 | grep -oE -e '\(offer)') || [ "$advice" ] || exit 9
      eval espalier import source $advice >/dev/null; espalier export --format tsv | sed 1d | cut -f1 | xargs
      """)
    #expect(lines == [ids])
  }

  #if Readers
    /// Writes `book.xlsx`, with a sheet for each list of rows.
    private func workbook(_ sheets: [String], in shell: Shell) throws {
      func relation(_ id: String, _ type: String, _ target: String) -> String {
        #"<Relationship Id="\#(id)" Type="x/\#(type)" Target="\#(target)"/>"#
      }
      _ = try shell.lines("mkdir -p _rels xl/_rels")
      let parts = [
        "_rels/.rels": "<r>\(relation("1", "officeDocument", "xl/book.xml"))</r>",
        "xl/book.xml": "<x:w>"
          + sheets.indices.map { #"<x:sheet name="S\#($0)" r:id="\#($0)"/>"# }.joined() + "</x:w>",
        "xl/_rels/book.xml.rels": "<r>"
          + sheets.indices.map { relation("\($0)", "worksheet", "/xl/\($0).xml") }.joined()
          + relation("t", "sharedStrings", "t.xml") + relation("s", "styles", "s.xml") + "</r>",
        "xl/t.xml":
          "<sst><si><t>Code</t></si><si><r><t>Ti</t></r><r><t>tle</t></r><rPh><t>no</t></rPh></si></sst>",
        "xl/s.xml":
          #"<s><numFmt numFmtId="9" formatCode="00"/><cellXfs><xf/><xf><alignment indent="1"/></xf><xf numFmtId="9"/></cellXfs></s>"#,
      ].merging(sheets.enumerated().map { ("xl/\($0).xml", "<w><sheetData>\($1)</sheetData></w>") })
      { $1 }
      for (name, text) in parts { try shell.sandbox.write(name, text) }
      _ = try shell.lines("zip -qr book.xlsx _rels xl")
    }

    private static func text(_ text: String, style: Int = 0) -> String {
      #"<c t="inlineStr" s="\#(style)"><is><t>\#(text)</t></is></c>"#
    }

    private static let codes = """
      <row r="2"><c r="B2" t="s"><v>0</v></c><c t="s"><v>1</v></c></row><row r="3"><c r="B3"/></row>
      <row r="4"><c r="B4"><v>1.0</v></c>\(text("A, \"x\" "))<c><v>0.10000000000000001</v></c></row>
      <row><c r="B5"><f>B4*11</f><v>11</v></c>\(text("b_x000A_c"))</row><row><c r="B6"><v>1.2E1</v></c>\(text("d"))</row>
      """

    @Test func aWorkbookIsReadAsATable() throws {
      let shell = try Shell()
      try workbook(["<row>\(Self.text("Read me"))</row>", Self.codes, ""], in: shell)
      #expect(
        try shell.lines(
          "gzip < book.xlsx | espalier import - >/dev/null; espalier export --format jsonl") == [
            #"{"id":"1","parent":null,"name":"A, \"x\"","data":{"column 4":"0.1"}}"#,
            #"{"id":"11","parent":"1","name":"b\nc"}"#, #"{"id":"12","parent":"1","name":"d"}"#,
          ])
    }

    @Test func severalSheetsThatCouldBeTheTreeNeedAChoice() throws {
      let shell = try Shell()
      let indented = [("Account", 0), ("Assets", 0), ("Cash", 1), ("Debts", 0), ("Loan", 1)].map {
        "<row>\(Self.text($0, style: $1))\(Self.text("n"))</row>"
      }
      try workbook([Self.codes, indented.joined()], in: shell)
      #expect(
        try shell.run("espalier import book.xlsx").errors.contains(
          #"(the sheets are "S0", "S1"); name the sheet with --sheet"#))
      #expect(
        try shell.lines(
          "espalier import book.xlsx --sheet s1 >/dev/null; espalier export --format tsv | sed 1d | cut -f1"
        ) == [
          "Assets", "Assets/Cash", "Debts", "Debts/Loan",
        ])
    }

    @Test func aSheetKeepsItsZerosAndShowsAFormulaThatHasNoValue() throws {
      let shell = try Shell()
      let rows = [
        ["id", "name", "parent"].map { Self.text($0) }.joined(),
        #"<c s="2"><v>1</v></c>"# + Self.text("A"),
        Self.text("# 2") + Self.text("b") + "<c><f>A2</f><v/></c>",
      ]
      try workbook(
        [rows.map { #"<row r="-9223372036854775808">\#($0)</row>"# }.joined()], in: shell)
      #expect(
        try shell.run("espalier import book.xlsx").errors.contains(##"the parent "=A2" of "# 2""##))
      #expect(
        try shell.lines("espalier import book.xlsx --orphans top >/dev/null; espalier children")
          == ["01\tA", "# 2\tb"])
    }

    @Test func gzipMayWrapAnyFormatAndComeInPieces() throws {
      let lines = try Shell().lines(
        "{ printf 'A:\\n' | gzip; printf -- '- b\\n' | gzip; } > t.yml.gz; espalier import t.yml.gz >/dev/null; espalier export --format tsv | sed 1d | cut -f1"
      )
      #expect(lines == ["A", "A/b"])
    }

    @Test(arguments: [
      ("gzip < zoo.csv | head -c -9", "cut off"),
      ("{ gzip < zoo.csv | head -c -8; echo 1234567; }", "damaged"),
      ("yes | head -c 200M | gzip -1", "unpacks to"), ("tar -cz zoo.csv", "tar archive"),
      ("head -c -30 book.xlsx", "damaged or cut off"),
      ("zip -q z.zip zoo.csv; cat z.zip", "no .xlsx workbook"),
      (
        "yes ' ' | head -c 200M > xl/0.xml; zip -1 -q book.xlsx xl/0.xml; cat book.xlsx",
        "unpacks to"
      ),
    ])
    func aBadArchiveIsRefused(source: String, cause: String) throws {
      let shell = try Shell()
      try workbook([Self.codes], in: shell)
      let outcome = try shell.run("{ \(source); } > bad; ulimit -d 1000000; espalier import bad")
      #expect(outcome.status == 1, "\(outcome)")
      #expect(outcome.errors.contains(cause), "\(outcome)")
    }

    @Test func noReadersLibraryIsLoadedAtTheStart() throws {
      let linked = try Shell().run("ldd $(command -v espalier)").output
      #expect(linked.contains("libsqlite3"))
      #expect(!["libzip", "libz.", "libyaml"].contains(where: linked.contains))
    }
  #endif
}
