import Espalier
import EspalierFormats
import TestSupport
import Testing

/// A tree remembers how its source was read.
struct EarlierEditionTests {
  private let sandbox: Sandbox
  private let tree: UserTree
  private let places = "Land,Ort,n\nNord,Alt,1\nNord,Neu,2\nOst,Tal,3\n"

  init() throws {
    sandbox = try Sandbox()
    tree = try sandbox.store().user(named: "ana").tree()
  }

  private func fill(_ bytes: some Sequence<UInt8>, _ configure: (inout SourceReader) -> Void) throws
  {
    var reader = SourceReader()
    configure(&reader)
    try tree.import(reader.read(bytes: bytes).source)
  }

  private func edition(
    _ bytes: some Sequence<UInt8>, _ configure: (inout SourceReader) -> Void = { _ in }
  ) throws -> String {
    var reader = SourceReader()
    configure(&reader)
    return notation(try reader.read(bytes: bytes, replacing: tree.nodes).source.firstNodes(.max))
  }

  @Test func theLastReadingIsTriedFirstWhateverTheRowsAre() throws {
    try fill(places.utf8) { $0.levelColumns = ["Ort", "Land"] }
    #expect(try edition("Our places\nn,Land,Ort\n1,West,Au\n".utf8) == "Au(West)")
  }

  @Test func anOptionIsNeverOverridden() throws {
    try fill("id,pid,a,b\n1,,x,y\n".utf8) { $0.nameColumn = "a" }
    #expect(try edition("id,pid,a,b\n1,,x,y\n".utf8) == "x")
    #expect(try edition("id,pid,a,b\n1,,x,y\n".utf8) { $0.nameColumn = "b" } == "y")
  }

  @Test func theEncodingIsRememberedForTextThatNeedsOne() throws {
    let western = Array("Caf".utf8) + [0xE9] + "\n  a\n".utf8
    try fill(western) { $0.encoding = "windows-1252" }
    #expect(try edition(western) == "Café(a)")
    #expect(try edition("Café\n  a\n".utf8) == "Café(a)")
  }

  @Test func aSourceOfAnotherKindIsReadAsItStatesItself() throws {
    try fill("A\n  b\n".utf8) { $0.format = .indentedText }
    #expect(try edition("id,parent,name\n1,,A\n2,1,b\n".utf8) == "A(b)")
  }

  @Test func aFlatListThatGainsParentsIsNested() throws {
    try fill("id,name,n\n1,A,5\n2,b,6\n".utf8) { $0.isFlat = true }
    #expect(try edition("id,name,n\n1,A,5\n2,b,7\n".utf8) == "A, b")
    #expect(try edition("id,name,n,parent\n1,A,5,\n2,b,6,1\n".utf8) == "A(b)")
  }

  @Test func withoutAMemoryAReadingThatGivesMostOfTheNodesIsConfirmed() throws {
    var reader = SourceReader()
    reader.guesses = true
    var source = try reader.read(bytes: places.utf8).source
    source.reading = nil
    try tree.import(source)
    #expect(try edition((places + "Ost,See,4\n").utf8) == "Nord(Alt, Neu), Ost(Tal, See)")
    let others = "Land,Ort,n\nWest,Au,1\nWest,Bach,2\nOst,See,3\n"
    #expect(refusal { try edition(others.utf8) }?.remedies.first == .chooseReading)
  }

  @Test(arguments: [
    "Inbox\nSomeday\n\nWork\n  Mail\n  Call\nHome\n  Cook\n",
    "Ring the vet\n\nWork\n  Mail\n  Call\nHome\n  Cook\n",
    "name,parent,value\nFuel,,\nShell,Fuel,8\nBP,Fuel,7\nTotal,Fuel,9\n",
    "name,parent,value\nA,,15\nB,A,20\nC,,30\nD,,65\nE,,110\n",
  ])
  func withoutAMemoryTheSameFileLosesNoNodes(text: String) throws {
    var reader = SourceReader()
    if text.contains(",") { reader.totals = .keep } else { reader.firstLine = 1 }
    var source = try reader.read(bytes: text.utf8).source
    source.reading = nil
    try tree.import(source)
    #expect(try edition(text.utf8) == notation(source.firstNodes(.max)))
  }

  @Test(arguments: [(1, "Ring the bank, Work(Mail), Home(Cook)"), (3, "Work(Mail), Home(Cook)")])
  func withoutAMemoryAnEditedFirstLineIsWhatItWas(firstLine: Int, names: String) throws {
    let rest = "\n\nWork\n  Mail\nHome\n  Cook\n"
    var reader = SourceReader()
    reader.firstLine = firstLine
    var source = try reader.read(bytes: ("Ring the vet" + rest).utf8).source
    source.reading = nil
    try tree.import(source)
    #expect(try edition(("Ring the bank" + rest).utf8) == names)
  }

  @Test(arguments: [
    ("path,n\na/b,1\na/c,2\n", "path,n\na > b,1\na > c,2\n", "a(b, c)"),
    (
      "Level 1,Level 2\nA,b\nA,c\n", "Level 1,Level 2,Level 3\nA,b,x\nA,b,z\nA,c,y\n",
      "A(b(x, z), c(y))"
    ),
    (
      "Plan 1\n\nFruit\n  Fig\nVeg\n  Leek\n", "Nuts\n  Cob\nFruit\n  Fig\nVeg\n  Leek\n",
      "Nuts(Cob), Fruit(Fig), Veg(Leek)"
    ),
    (
      "Plan 1\n\nFruit\n  Fig\nVeg\n  Leek\n", "News\n\nFruit\n  Fig\nVeg\n  Leek\n  Kale\n",
      "Fruit(Fig), Veg(Leek, Kale)"
    ),
  ])
  func anEditionMayChangeItsForm(first: String, next: String, names: String) throws {
    try fill(first.utf8) { $0.guesses = true }
    #expect(try edition(next.utf8) == names)
  }

  @Test func anExportIsReadAsOne() throws {
    try fill("name,parent\nA,\nB,A\nC,A\n".utf8) { _ in }
    let text = "id,parent,name\nA,,A\nB,A,Bee\nC,A,C\n"
    #expect(
      try SourceReader().read(bytes: text.utf8, replacing: tree.nodes).source.firstNodes(9).map(
        \.id) == ["A", "B", "C"])
  }

  @Test(arguments: ["A,c,5\n", "Total,,3\n"])
  func aNewQuestionIsStillAsked(row: String) throws {
    let text = "Level 1,Level 2,Amount\nA,b,1\nA,c,2\n"
    try fill(text.utf8) { _ in }
    #expect(refusal { try edition((text + row).utf8) }?.remedies.first == .chooseReading)
  }

  @Test func aFirstRowThatIsNewMayBeAHeader() throws {
    let text = "Fungi,Caps,Cep\nPlants,Trees,Oak\nPlants,Trees,Ash\n"
    try fill(text.utf8) {
      $0.hasNoHeader = true
      $0.levelColumns = ["1", "2", "3"]
    }
    #expect(try edition(text.utf8) == "Fungi(Caps(Cep)), Plants(Trees(Oak, Ash))")
    #expect(
      refusal { try edition(("Reich,Gruppe,Art\n" + text).utf8) }?.remedies.first == .chooseReading)
  }

  @Test func aFaultOfTheNewEditionIsReported() throws {
    try fill("n,what\n1,A\n12,b\n".utf8) { $0.codeColumn = "n" }
    #expect(refusal { try edition("n,what\n1,A\n12,b\n12,c\n".utf8) }?.code == .duplicateID)
  }
}
