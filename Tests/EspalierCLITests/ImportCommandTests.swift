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
        "the rule: a column of parents", "to read it this way again: \(options)",
      ])
    let outcome = try shell.run("espalier import t.csv \(options) >/dev/null; espalier export")
    #expect(outcome.output == "id,parent,name\n1,,A\n2,1,b\n")
    #expect(outcome.errors.contains(lines[2]))
  }

  private static let places = "Land,Ort,Zahl\nNord,Alt,1\nNord,Neu,2\nOst,Tal,3\n"

  @Test func aScriptIsRefusedWithEachReadingAndThenRemembered() throws {
    let shell = try Shell()
    try shell.sandbox.write("t.csv", Self.places)
    let refused = try shell.run("espalier import t.csv || ls *.db")
    #expect(refused.output == "")
    #expect(refused.errors.contains("\n   --format csv --levels Land,Ort\n"))
    #expect(
      try shell.lines("espalier import t.csv --readings --json | head -1") == [
        #"{"options":["--format","csv","--levels","Land,Ort"],"stated":false,"nodes":5,"tops":2,"depth":2,"sample":["Nord","Alt"],"rule":"columns that divide each other"}"#
      ])
    #expect(
      try shell.lines(
        "espalier import t.csv --guess >/dev/null; echo Ost,See,4 >> t.csv; espalier diff t.csv | cut -f1,2; espalier import t.csv --replace"
      ) == ["added\tOst/See", "added: 1, removed: 0, changed: 0"])
  }

  @Test(arguments: [("Enter", "Nord Ost"), ("n Enter", "Alt Neu Tal"), ("q", ""), ("C-c", "")])
  func onATerminalOneKeyTakesAReadingOrShowsTheNextOrGivesUp(keys: String, tops: String) throws {
    let shell = try Shell()
    try shell.sandbox.write("t.csv", Self.places)
    try shell.startTerminal(running: "bash --norc")
    defer { _ = try? shell.run("tmux -S tmux kill-server") }
    let lines = try shell.lines(
      """
      await() { for _ in {1..600}; do tmux -S tmux capture-pane -p | grep -q "$1" && return; sleep 0.1; done; exit 9; }
      tmux -S tmux send 'espalier import t.csv; echo $((40 + 2)) done' Enter; await 'q gives up'; await '▾ Nord'
      tmux -S tmux send \(keys); await '42 done'
      echo "[$(espalier children 2>/dev/null | cut -f2 | xargs)]"
      """)
    #expect(lines == ["[\(tops)]"])
  }

  @Test(arguments: ["csv", "json", "jsonl"])
  func theExportOfAViewImportsWithTheSameData(format: String) throws {
    let lines = try Shell().lines(
      """
      echo '{"id":"a","name":"A","n":1,"children":[{"id":"b","name":"Total","n":2}]}' | espalier import - >/dev/null
      espalier view add all --sum n >/dev/null; espalier export --view all --format \(format) > view
      espalier import view --replace
      """)
    #expect(lines == ["added: 0, removed: 0, changed: 0"])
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
      "--levels Shop.*", "North North/Fruit North/Bread South South/Milk"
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
      advice=$(espalier import source --dry-run 2>&1 | grep -m1 -oE -e '\(offer)') || [ "$advice" ] || exit 9
      eval espalier import source $advice >/dev/null; espalier export --format tsv | sed 1d | cut -f1 | xargs
      """)
    #expect(lines == [ids])
  }

  #if Readers
    /// Writes `book.xlsx`, with a sheet for each list of rows.
    private func workbook(_ sheets: [String], settings: String = "", in shell: Shell) throws {
      func relation(_ id: String, _ type: String, _ target: String) -> String {
        #"<Relationship Id="\#(id)" Type="x/\#(type)" Target="\#(target)"/>"#
      }
      _ = try shell.lines("mkdir -p _rels xl/_rels")
      let parts = [
        "_rels/.rels": "<r>\(relation("1", "officeDocument", "xl/book.xml"))</r>",
        "xl/book.xml": "<x:w>" + settings
          + sheets.indices.map { #"<x:sheet name="S\#($0)" r:id="\#($0)"/>"# }.joined() + "</x:w>",
        "xl/_rels/book.xml.rels": "<r>"
          + sheets.indices.map { relation("\($0)", "worksheet", "/xl/\($0).xml") }.joined()
          + relation("t", "sharedStrings", "./t.xml") + relation("s", "styles", "../xl/s.xml")
          + "</r>",
        "xl/t.xml":
          "<sst><si><t>Code</t></si><si><r><t>Ti</t></r><r><t>tle</t></r><rPh><t>no</t></rPh></si></sst>",
        "xl/s.xml":
          #"<s><numFmt numFmtId="9" formatCode="00"/><numFmt numFmtId="164" formatCode="[$-407]d\.\ mmm\ yy\ hh:mm"/><numFmt numFmtId="165" formatCode="00\-000"/><cellXfs><xf/><xf><alignment indent="1"/></xf><xf numFmtId="9"/><xf numFmtId="14"/><xf numFmtId="2"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></s>"#,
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
          "gzip < book.xlsx | espalier import - --guess >/dev/null; espalier export --format jsonl")
          == [
            #"{"id":"1","parent":null,"name":"A, \"x\"","data":{"column 4":"0.1"}}"#,
            #"{"id":"11","parent":"1","name":"b\nc"}"#, #"{"id":"12","parent":"1","name":"d"}"#,
          ])
    }

    @Test func severalSheetsThatCouldBeTheTreeNeedAChoice() throws {
      let shell = try Shell()
      let indented = [("Account", 0), ("Assets", 0), ("Cash", 1), ("Debts", 0), ("Loan", 1)].map {
        "<row>\(Self.text($0, style: $1))\(Self.text($0 == "Account" ? "Sum" : "5"))</row>"
      }
      try workbook([indented.dropLast().joined(), indented.joined()], in: shell)
      #expect(
        try shell.run("espalier import book.xlsx").errors.contains(
          "several of its sheets could be the tree"))
      #expect(
        try shell.lines(
          "espalier import book.xlsx --sheet s1 >/dev/null; espalier export --format tsv | sed 1d | cut -f1"
        ) == [
          "Assets", "Assets/Cash", "Debts", "Debts/Loan",
        ])
    }

    @Test func aSmallSheetThatLooksLikeATreeDoesNotWinOverALargeOne() throws {
      let shell = try Shell()
      let notes = Self.rows([
        ["Notes", ""], ["", "Prices are net"], ["Sources", ""], ["", "Our till"],
      ])
      let stock = (0..<30).map { ["Aisle \($0 / 10)", "Bolt \($0)"] }
      try workbook([notes, Self.rows([["Where", "What"]] + stock)], in: shell)
      #expect(try shell.run("espalier import book.xlsx").errors.contains("several of its sheets"))
      #expect(
        try shell.lines("espalier import book.xlsx --readings").prefix(3).contains {
          $0.contains("--sheet S1 --levels Where,What")
        })
    }

    private static func rows(_ rows: [[String]], groups: [Int] = []) -> String {
      rows.enumerated().map { index, cells in
        let group = index < groups.count ? #" outlineLevel="\#(groups[index])""# : ""
        return "<row\(group)>" + cells.map { $0.hasPrefix("<") ? $0 : text($0) }.joined() + "</row>"
      }.joined()
    }

    private func paths(of sheet: String) throws -> [String] {
      let shell = try Shell()
      try workbook([sheet], in: shell)
      return try shell.lines(
        "espalier import book.xlsx >/dev/null && espalier export --format paths")
    }

    @Test(arguments: [("", 46_082), (#"<x:workbookPr date1904="1"/>"#, 44_620)])
    func cellsAreReadAsTheyLook(settings: String, day: Int) throws {
      let shell = try Shell()
      let cells = [
        (2, "1"), (3, "\(day)"), (4, "1.1"), (0, "1210.0000000000002"), (5, "\(day).5"),
        (6, "1234"),
      ]
      .map { #"<c s="\#($0)"><v>\#($1)</v></c>"# }
      try workbook(
        [Self.rows([["id", "day", "price", "sum", "time", "code", "parent"], cells])],
        settings: settings, in: shell)
      #expect(
        try shell.lines("espalier import book.xlsx --name id >/dev/null; espalier export | sed 1d")
          == ["01,,01,2026-03-01,1.10,1210,2026-03-01 12:00:00,01-234"])
    }

    @Test func aFormulaWithoutAStoredValueIsRefused() throws {
      let shell = try Shell()
      try workbook(
        [Self.rows([["id", "parent"], ["a"], ["b", "<c><f>A2</f><v/></c>"]])], in: shell)
      #expect(
        try shell.run("espalier import book.xlsx").errors.contains(
          #"row 3: the formula "=A2" has no stored value"#))
    }

    @Test func aMergedRangeFillsItsCells() throws {
      let rows = Self.rows([
        ["id", "parent", "name"], ["1", "", "Sales"], ["2", "1", "East"], ["3", "", "West"],
      ])
      #expect(
        try paths(of: rows + #"<mergeCell ref="B3:B4"/>"#) == ["Sales", "Sales/East", "Sales/West"])
    }

    @Test func aMergedAmountCountsOnce() throws {
      let shell = try Shell()
      let rows = Self.rows([["Level 1", "Level 2", "Budget"], ["A", "b", "100"], ["", "c"]])
      try workbook([rows + #"<mergeCell ref="A2:A3"/><mergeCell ref="C2:C3"/>"#], in: shell)
      #expect(
        try shell.lines(
          "espalier import book.xlsx >/dev/null; espalier sum --key Budget --depth 1 --columns name"
        ) == ["A\t0\t100"])
    }

    @Test func groupsThatFitBothOfTheirNeighboursAreAskedAbout() throws {
      let shell = try Shell()
      try workbook(
        [
          Self.rows(
            [["Item", "Price"], ["Sales", "9"], ["Rent", "5"], ["Costs", "5"]],
            groups: [0, 0, 1, 0])
        ], in: shell)
      #expect(try shell.run("espalier import book.xlsx").errors.contains("--grouped below"))
      #expect(
        try shell.lines(
          "espalier import book.xlsx --grouped below >/dev/null; espalier export --format paths")
          == ["Sales", "Costs", "Costs/Rent"])
    }

    @Test func groupedRowsStateATreeWhereverTheirSummariesStand() throws {
      let above = Self.rows([["Item", "Price"], ["Saws"], ["Fretsaw", "9"]], groups: [0, 0, 1])
      #expect(try paths(of: above) == ["Saws", "Saws/Fretsaw"])
      let below = Self.rows(
        [
          ["Item", "Price"], ["Fretsaw", "9"], ["Hand", "9"], ["Band", "5"], ["Saws", "14"],
          ["Glue", "1"],
        ], groups: [0, 2, 1, 1, 0, 0])
      #expect(
        try paths(of: below) == ["Saws", "Saws/Hand", "Saws/Hand/Fretsaw", "Saws/Band", "Glue"])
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
