import TestSupport
import Testing

/// Answers as CSV and as workbooks. Those for LibreOffice run where `Scripts/test` has installed it.
struct SpreadsheetTests {
  private static let names = [
    "=1+1", "007", "1e5", "2026-03-01", "<r><t>x</t></r>", "_x0041_", "梨 & <b>",
  ]

  let shell: Shell

  init() throws {
    shell = try Shell()
    let nodes = Self.names.enumerated().map { index, name in
      #"{"id":"00\#(index)","parent":"top","name":"\#(name)","data":{"price":\#(index).50}}"#
    }
    try shell.sandbox.write(
      "shop.jsonl",
      ([#"{"id":"top","parent":null,"name":"Shop","data":{"serial":12345678901234567890}}"#] + nodes)
        .joined(separator: "\n"))
    _ = try shell.lines("espalier import shop.jsonl")
  }

  /// What LibreOffice makes of a workbook, as CSV in which only its text is in quotes.
  private func opened(_ command: String) throws -> [String] {
    try shell.lines(
      """
      set -e; espalier \(command) --format xlsx > answer.xlsx
      HOME=$PWD timeout 200 soffice --headless --convert-to 'csv:Text - txt - csv (StarCalc):44,34,76,1,,0,true' answer.xlsx >/dev/null
      cat answer.csv
      """)
  }

  @Test(.enabled(if: BackEnd.server != nil)) func textStaysTextAndSumsAreNumbersInLibreOffice()
    throws
  {
    let rows = Self.names.enumerated().map { #""00\#($0)","\#($1)",2,\#($0).50,\#($0).50"# }
    #expect(
      try opened("sum --key price")
        == [#""id","name","level","own","sum""#, #""top","Shop",1,0.00,24.50"#] + rows)
    #expect(
      try opened("export").prefix(3) == [
        #""id","parent","name","serial","price","espalier.json""#,
        #""top",,"Shop","12345678901234567890",,"serial""#, #""000","top","=1+1",,0.50,"price""#,
      ])
  }

  @Test func aWorkbookOfAnswersIsReadAgain() throws {
    #expect(
      try shell.lines(
        """
        espalier children top --columns data.price,id --format xlsx > prices.xlsx
        espalier sum --from prices.xlsx --field id --depth 1 --columns id
        """) == ["top\t0.00\t24.50"])
  }

  @Test(arguments: ["csv", "tsv", "xlsx"]) func valuesOfEveryTypeKeepTheirColumns(format: String)
    throws
  {
    _ = try shell.lines(
      #"espalier set-data 001 '{"price":"7","tags":["a\tb",null],"note":"","sold":true,"by":{"x":-1}}'"#
    )
    let copy = try shell.lines(
      "espalier export --format \(format) > copy.\(format) && espalier diff copy.\(format) && espalier export"
    )
    #expect(copy[0] == "id,parent,name,serial,price,tags,note,sold,by,espalier.json")
  }

  @Test(arguments: ["csv", "tsv", "xlsx"]) func keysInAnotherOrderKeepTheirColumns(format: String)
    throws
  {
    let lines = try shell.lines(
      #"""
      set -e; export ESPALIER_TREE=budget
      printf 'id,parent,name,budget,owner\n1,,All,,ana\n2,1,Rent,70,bo\n3,1,Food,30,cy\n' | espalier import - >/dev/null
      espalier set-data 1 --key budget '"100"' >/dev/null
      espalier export --format \#(format) | espalier import - --tree copy >/dev/null
      espalier export --format jsonl | cmp - <(espalier export --format jsonl --tree copy)
      espalier export
      """#)
    #expect(
      lines == [
        "id,parent,name,budget,owner,espalier.order", "1,,All,100,ana,owner|budget",
        "2,1,Rent,70,bo,", "3,1,Food,30,cy,",
      ])
  }

  @Test(.enabled(if: BackEnd.server != nil)) func aLineagePassesOnOnlySureNumbers() throws {
    try shell.sandbox.write(
      "in.csv", "id;a;b;c;d\n000;3,5;1.000;1.125;7\n001;4;2.500;0.5;NA\n001;;;5e-1;\n")
    #expect(
      try opened("lineage --from in.csv")[1...2] == [
        #""000","3,5","1.000",1.125,7,"Shop;=1+1""#, #""001","4","2.500",0.5,"NA","Shop;007""#,
      ])
    _ = try shell.lines(
      "espalier rename 001 123; espalier get 001 --columns id,name,data.price --format xlsx > in.xlsx"
    )
    #expect(try opened("lineage --from in.xlsx").dropFirst() == [#""001","123",1.50,"Shop;123""#])
  }

  @Test func aCellThatIsNoLongerJSONIsText() throws {
    _ = try shell.lines("espalier export | sed 's/,0.50,/,ask us,/' | espalier import - --replace")
    #expect(try shell.lines("espalier get 000 --json")[0].hasSuffix(#""data":{"price":"ask us"}}"#))
  }

  @Test(arguments: [
    ("get 000", ["id,name", "000,'=1+1"]), ("find nothing", ["id,name"]),
    ("ancestors 001 --keyed", ["of,id,name", "001,top,Shop"]),
    ("lineage 001", ["of,lineage", "001,Shop;007"]),
    ("common-ancestor 001 002 --columns path,children", ["path,children", "Shop,7"]),
  ])
  func eachQueryHasAHeader(line: String, rows: [String]) throws {
    #expect(try shell.lines("espalier \(line) --format csv") == rows)
  }

  @Test(arguments: [
    ("espalier rename 001 $(printf %40000s | tr ' ' a) >/dev/null; espalier children top", "32767"),
    ("TMPDIR=missing espalier children top", "TMPDIR"), ("espalier get top nope", "nope"),
  ])
  func aWorkbookIsWholeOrNotWritten(line: String, cause: String) throws {
    let outcome = try shell.run("\(line) --format xlsx")
    #expect(outcome.status == 1)
    #expect(outcome.output == "")
    #expect(outcome.errors.contains(cause))
  }
}
