import Espalier
import EspalierFormats
import Foundation
import TestSupport
import Testing

struct DelimitedReaderTests {
  @Test(arguments: [
    "id,parent,name\n01,,Top\n01.10,01,Kid\n",
    "id,parent,name\n01.10,01,Kid\n01,,Top",
    "\u{FEFF}id,parent,name\r\n01,,Top\r\n01.10,01,Kid\r\n",
    "id,parent,name\r01,,Top\r01.10,01,Kid\r",
    "id\tparent\tname\n01\t01\tTop\n01.10\t01\tKid\n",
    "sep=;\n\"id\";\"parent\";\"name\"\n\"01\";\"\";\"Top\"\n\"01.10\";\"01\";\"Kid\"\n",
    "id|parent|name\n01|NULL|Top\n01.10|01|Kid\n",
    "Parents, and their kids\n\n# made today\nid,parent,name\n\n01,,Top\n,,\n# a note, really\n01.10,01,Kid\n",
    " id , parent , name \n01 , , Top\u{A0}\n 01.10, \"01\" ,Kid\n",
    "Title,Unique ID,Parent ID,,\nTop,01\nKid,01.10,01,,,\n",
    "label,childrenID,parentID\nTop,01,0\nKid,01.10,01\n",
    "taxon,reportsTo,Activity\n01,,Top\n01.10,01,Kid\n",
    "id,parent,name\n01,,Top\nid,parent,name\n01.10,01,Kid\n",
    "# columns: id, parent, \"name\nPrepared by,Manager,\nid,parent,name\n01,,Top\n# 02,01,Old\n01.10,01,Kid\n",
    "| id | parent | name |\n|---|:---|---|\n| 01 | | Top |\n| 01.10 | 01 | Kid |\n",
    " id | parent | name\n----+--------+-----\n 01 | | Top\n 01.10 | 01 | Kid\n(2 rows)\n",
    "\u{FEFF}id,parent,name\n01,,Top\n\u{FEFF}id,parent,name\n01.10,01,Kid\n",
    "PID,PPID,CMD\n01,0,Top\n01.10,01,Kid\n",
    "01,,Top\n01.10,01,Kid\n",
    "01.10,Kid,01\n01,Top,\n",
  ])
  func aTableReadsAlikeHoweverItWasSaved(text: String) throws {
    #expect(try readTree(text) == ["01<:Top", "01.10<01:Kid"])
  }

  @Test func quotedCellsKeepWhatIsInside() throws {
    #expect(
      try readTree("id,parent,name\n1,,\" a, \"\"b\"\"\nc \"\n2,1,5\" nail\n3,1,\"Big\" Apple\n")
        == ["1<: a, \"b\"\nc ", "2<1:5\" nail", "3<1:\"Big\" Apple"])
  }

  @Test func strayQuotesInTSVSwallowNoRows() throws {
    #expect(
      try readTree(
        "id\tparent\tname\n1\t\t\"open\n2\t1\tclose\"\n3\t1\t\"two\nlines\"\n4\t1\t\"last\n")
        == ["1<:\"open", "2<1:close\"", "3<1:two\nlines", "4<1:\"last"])
  }

  @Test func otherColumnsBecomeData() throws {
    #expect(
      try readTree("id,parent,name,note,note,\n1,,A,\"a\\\"\"\t\u{1}\",007,x\n2,1,B,,,\n")
        == [##"1<:A{"note":"a\\\"\t\u0001","note (column 5)":"007","column 6":"x"}"##, "2<1:B"])
  }

  @Test func theValuesDecideWhichColumnParentsReferTo() throws {
    #expect(
      try readTree("id,name,parent\n1,Top,\n2,Kid,Top\n") == [
        #"Top<:Top{"id":"1"}"#, #"Kid<Top:Kid{"id":"2"}"#,
      ])
    #expect(
      try readTree("id,name,parent_name,parent_id\n1,Top,,\n2,Kid,Top,1\n") == [
        "1<:Top", #"2<1:Kid{"parent_name":"Top"}"#,
      ])
  }

  @Test func aColumnOfRowNumbersIsNotTakenForTheID() throws {
    #expect(
      try readRows(",id,parent,name\n0,1,,A\n1,2,1.0,B\n2,3,1.0,C\n".utf8).map(\.parent) == [
        nil, "1", "1",
      ])
    let childrenFirst = (1...8_000).reversed().map {
      "\($0),\($0 < 10 ? "" : "\($0 / 10)"),\(8_001 - $0)\n"
    }
    let reading = try SourceReader().read(bytes: "id,parent,sort\n\(childrenFirst.joined())".utf8)
    #expect(reading.summary.contains(#"id "id""#))
    #expect(reading.source.statistics.depth == 4)
  }

  @Test(arguments: [
    "10,,Books\n30,10,Parenting\n40,30,Babies\n", "Ann,,CEO\nBob,Ann,Manager\nCy,Bob,Clerk\n",
  ])
  func aRowThatMentionsAParentIsNoHeader(text: String) throws {
    #expect(try readRows(text.utf8).map(\.level) == [1, 2, 3])
  }

  @Test func aCellThatSpansLinesIsPointedOut() throws {
    let text = "id,parent,name,note\n1,,A,\"\n2,1,B,\"\n"
    #expect(
      try SourceReader().read(bytes: text.utf8).summary.hasSuffix(
        "a quoted cell on line 2 spans lines"))
  }

  @Test func parentsSavedAsDecimalsFindTheirIDs() throws {
    #expect(try readTree("id,parent\n1,\n2,1.0\n") == ["1<:1", "2<1:2"])
    #expect(try readTree("id,parent\n1,\n1.0,1\n2,1.0\n") == ["1<:1", "1.0<1:1.0", "2<1.0:2"])
  }

  @Test func optionsNameColumnsInUnknownWords() throws {
    let text = "wer,chef,vorname,nachname\n1,,A,B\n2,1,C,D\n"
    #expect(try readings(of: text) { $0.parentColumn = "chef" } == ["A(C)", "B(D)"])
    #expect(
      try readTree(text) {
        $0.parentColumn = "Chef"
        $0.nameColumn = "4"
      } == [
        #"1<:B{"vorname":"A"}"#, #"2<1:D{"vorname":"C"}"#,
      ])
  }

  @Test func aFormulaGuardIsTakenOff() throws {
    let names = try readRows("id,parent,name\n1,,'=A1\n2,,''+x\n3,,'tis\n4,,-5\n".utf8).map(\.name)
    #expect(names == ["=A1", "'+x", "'tis", "-5"])
  }

  @Test func flagColumnsBecomeDefaults() throws {
    let sandbox = try Sandbox()
    let text = "id,parent,isOpen,selected\nA,,TRUE,\na,A,,yes\nb,A,,\nB,,0,no\nc,B,,\n"
    let rows = try sandbox.tree(SourceReader().read(bytes: text.utf8).source).outline().rows(
      in: 0...)
    #expect(
      rows.map { "\($0.id) \($0.check)\($0.data ?? "")" } == ["A mixed", "a on", "b off", "B off"])
  }

  @Test(arguments: [
    (
      "id,parent,name\nA,,\"a\nb\"\nx,A,x\nx,A,x\n",
      "line 5: the id \"x\" is already used on line 4"
    ),
    ("id,parent,name\n1,,Top\n2,1,Smith, John\n", "line 3: it has 4 cells"),
    ("id,parent,name\n1,,Top\n2,1,\"cut", "line 3: a quote is never closed"),
    ("id,parent,name\n1,,Top\n2,1", "line 3: the file stops"),
    ("id,parent,name\n1,,\"a\n2,1,\"b\"\n", "line 2: text follows a closing quote"),
    ("id,parent,name\n1,,Top\nEnd of list\n", "line 3: \"End of list\" has no separator"),
    ("row,id,parent\n1,1,\n2,2,1\n3,4,2\n4,5,3\n", "line 5: the parent \"3\""),
    (
      "id,parent,name,n\n1,,Top,2\nTotal,,,2\n",
      "line 3: \"Total\" looks like a row of totals or a note"
    ),
    (
      "id,parent,name\n1,,A\n,,\nSource: HR,,\n",
      "line 4: \"Source: HR\" looks like a row of totals or a note"
    ),
    (",id,parent,name\n0,1,,A\n1,2,1,B\n2,2,1,C\n", "line 4: the id \"2\" is already used"),
    ("id,parent,name,sort\n1,,A,1\n2,9,B,2\n3,9,C,9\n", "line 3: the parent \"9\""),
    ("id,parent,expanded\n1,,true\n2,1,ture\n3,1,false\n", "line 3: \"expanded\" is \"ture\""),
    ("id\tparent\tname\tnote\n1\t\t\"big\n2\t1\tB\n3\t1\tpipe 5\"\n", "line 2: a quote opens here"),
    ("id,parent\n4,5\n5,4\n", "cycle"),
    ("id,parent,name\n", "no nodes"),
    ("\n\n", "no nodes"),

    ("PK\u{3}\u{4}", "workbook"),
  ])
  func aDoubtfulFileIsRefusedWithItsCause(text: String, cause: String) throws {
    expectRefusal(of: text, saying: cause)
  }

  @Test(arguments: 0..<20)
  func randomCellsSurviveQuoting(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let separator = random.pick([",", ";", "\t"])
    let pieces = ["a", "é", "北", " ", ",", ";", "\"", "\n", "\r\n", "#", "\\", "0"]
    let names = (0..<30).map { _ in (0..<random.below(6)).map { _ in random.pick(pieces) }.joined()
    }
    let lines = names.enumerated().map {
      ["n\($0)", "", "\"\($1.replacingOccurrences(of: "\"", with: "\"\"", options: .literal))\""]
    }
    let text = ([["id", "parent", "name"]] + lines).map { $0.joined(separator: separator) }.joined(
      separator: "\n")
    #expect(try readRows(text.utf8).map(\.name) == names)
  }

  @Test func mangledTablesAreReadOrRefusedWithoutATrap() {
    var random = SeededRandom(seed: 1)
    let clean = Array("# title\nid,parent,name\n1,,\"Top, é\"\r\n2,1,'=x\n3,1,\u{A0}c\n".utf8)
    var outcomes: Set<Bool> = []
    for _ in 0..<3_000 {
      var bytes = Array(clean.prefix(1 + random.below(clean.count * 2)))
      for _ in 0..<random.below(4) {
        bytes[random.below(bytes.count)] = random.pick(clean + [0, 9, 0xFF, 0xFE])
      }
      outcomes.insert(refusal { try SourceReader().read(bytes: bytes) } == nil)
    }
    #expect(outcomes == [true, false])
  }
}
