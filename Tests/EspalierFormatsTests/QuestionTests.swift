import Espalier
import EspalierFormats
import TestSupport
import Testing

/// What is read at once, what is asked about, and which readings are then on offer.
struct QuestionTests {
  private static let priceList =
    "id,name,price\n" + (0..<20).map { "\($0),Thing \($0),\($0 * 7 % 9 + 1)\n" }.joined()
  private static let packingList: String =
    "box,seq,name\n"
    + (0..<18).map { (row: Int) in "\(row / 3 * 7 + 100),\(row % 3),Bolt \(row)\n" }.joined()
  private static let boltNames = (0..<18).map { "Bolt \($0)" }.joined(separator: ", ")
  private static let serialCodes = "Code,Name,n\n" + (1...30).map { "P\($0),x\($0),5\n" }.joined()
  private static let serialNames = (1...30).map { "x\($0)" }.joined(separator: ", ")

  @Test(arguments: [
    (
      "level,part_number,description,order_qty\n0,K-1,Kite,10\n1,F-1,Frame,10.0\n2,S-1,Spar,None\n2,S-2,Spine,None\n1,C-1,Cloth,10.0\n1,L-1,Line,None\n2,S-1,Spar,None\n",
      "Kite(Frame(Spar, Spine), Cloth, Line(Spar))"
    ),
    (
      "Account Name,Parent Account,Number\nAssets,,1\nStaff,Assets,12\nDebts,,2\nStaff,Debts,21\n",
      "Assets(Staff), Debts(Staff)"
    ),
    ("name,parent\nTools,\n# 2 pencil,Tools\nPen,Tools\n", "Tools(# 2 pencil, Pen)"),
    (
      "name,parent,note\nTools,,\n# 2 pencil,Tools,\"soft, black\"\nPen,Tools,\n",
      "Tools(# 2 pencil, Pen)"
    ),
    (
      "<DL><DT><A HREF=x>Caf&eacute; &amp;eacute; &euro;&hellip;&hearts;&zcaron; &no;</A></DL>",
      "Café &eacute; €…♥ž &no;"
    ),
    ("https://a.example/x/1\nhttps://a.example/x/2\nhttp://a.example/y\n", "a.example(x(1, 2), y)"),
    ("- [-] A\n\t- [+] b\n\t- c\n", "A(b, c)"),
    (
      "No,Name,,\n1,Animals,,\n,1.1,Birds,\n,,1.1.1,Wren\n,1.2,Fish,\n2,Plants,,\n",
      "Animals(Birds(Wren), Fish), Plants"
    ),
    (
      "\"\",\"Kingdom\",\"Phylum\",\"Class\",\"Order\"\n\"s1\",\"Ba\",\"Fi\",\"NA\",\"NA\"\n\"s2\",\"Ba\",\"NA\",\"NA\",\"NA\"\n\"s3\",\"Ba\",\"NA\",\"NA\",\"NA\"\n\"s4\",\"Ba\",\"Fi\",\"Cl\",\"Or\"\n\"s5\",\"NA\",\"NA\",\"NA\",\"NA\"\n",
      "Ba(Fi(s1, Cl(Or(s4))), s2, s3), s5"
    ),
    ("Nivel,Nombre\n1,Kite\n2,Frame\n3,Spar\n2,Cloth\n", "Kite(Frame(Spar), Cloth)"),
    ("Level,Part\n.1,Frame\n..2,Spar\n.1,Cloth\n", "Frame(Spar), Cloth"),
    ("Level 1,Level 2\nRent,Office\nRent,Office\n", "Rent(Office)"),
    ("[+] A\n\t[-] b\n", "A(b)"), ("A;\n'B c';\n", "A, B c"),
    ("id,title,path\n1,Home,/\n2,About,/about\n3,Team,/about/team\n", "Home, About(Team)"),
    (
      "id,parent,name,note\n1,,Row,Ash\n2,1,Row,Elm\n3,1,Row,Fir\n4,1,Row,Oak\n",
      "Row(Row, Row, Row)"
    ),
    ("id,parent,name,sales\n1,,Oil,9\n2,1,\"Total\",4\n", "Oil(Total)"),
    ("Misc\nFruit\n  Fig\n", "Misc, Fruit(Fig)"),
    (
      "Code,Name\nA,Farms\n01,Crops\n01.1,Rice\n02,Woods\nB,Mines\n05,Coal\n",
      "Farms(Crops(Rice), Woods), Mines(Coal)"
    ),
    (
      "name,region,sub-region\nAsh,North,Hill\nElm,North,Hill\nFir,,\nOak,South,Bay\n",
      "North(Hill(Ash, Elm)), Fir, South(Bay(Oak))"
    ),
  ])
  func whatASourceStatesOrProvesIsReadAtOnce(text: String, names: String) throws {
    #expect(try statedNames(text) == names)
  }

  @Test(arguments: [
    (priceList, (0..<20).map { "Thing \($0)" }.joined(separator: ", ")),
    (
      "Source,Code,Name\ngov,110000,North\ngov,110100,Ash\ngov,110101,Mill\ngov,110200,Elm\n",
      "North(Ash(Mill), Elm)"
    ),
    ("id,parent,name,n\n1,,Rent,\n2,1,Office,9\n3,,Total,9\n", "Rent(Office)"),
    ("Code,Name\n1.0.00,North\n1.1.00,Ash\n1.1.01,Mill\n1.2.00,Elm\n", "North(Ash(Mill), Elm)"),
    (
      "1,,Tools,,,1\n3,T1,Saws,1,,1\n4,T1.0,Fretsaw,3,,1\n5,T1.1,Hacksaw,3,,1\n6,T2,Planes,1,,1\n7,T2.0,Jack,6,,1\n",
      "Tools(Saws(Fretsaw, Hacksaw), Planes(Jack))"
    ),
    (
      #"<data><record id="g1"><field name="name">Stock</field></record><record id="g2"><field name="parent_id" ref="g1"/><field name="name">Seed</field></record></data>"#,
      "Stock(Seed)"
    ),
    (
      "Role,,1depth,,2depth\nGuest,,Home,,\n,,Help,,Search\nStaff,,Stock,,Count\n,,Help,,Edit\n",
      "Guest(Home, Help(Search)), Staff(Stock(Count), Help(Edit))"
    ),
    (
      "Animals,Birds,Owl\nPlants,Trees,Oak\nPlants,Trees,Ash\nPlants,Flowers,Rose\nPlants,Flowers,Lily\nFungi,Caps,Cep\nFungi,Caps,Morel\n",
      "Animals(Birds(Owl)), Plants(Trees(Oak, Ash), Flowers(Rose, Lily)), Fungi(Caps(Cep, Morel))"
    ),
    ("# Fruit\n- Apple\n- Pear\n# Veg\n- Leek\n", "Fruit(Apple, Pear), Veg(Leek)"),
    ("# Fruit\n  Apple\n    Cox\n  Pear\n# Veg\n  Leek\n", "Fruit(Apple(Cox), Pear), Veg(Leek)"),
    ("Fruit\n\tApple\n# Veg\n\tLeek\n", "Fruit(Apple), Veg(Leek)"),
    ("Fruit\n  Apple\n# new this year\n  Pear\n", "Fruit(Apple, Pear)"),
    ("Account,Amount\nRent,\n  Office,100\n  Depot,50\nTotal,150\n", "Rent(Office, Depot)"),
    ("Account,Amount\nRent,\n  Office,100\n  Depot,50\nTotal Rent,150\n", "Rent(Office, Depot)"),
    ("Level,Name,Amount\n1,Rent,\n2,Office,9\n1,Food,1\n,Summe,10\n", "Rent(Office), Food"),
    ("Level 1,Level 2,Amount\nRent,Office,100\nRent,Office,100\n", "Rent(Office, Office)"),
    (
      "Level 1,Level 2,Amount\nRent,Office,100\nRent,Depot,50\nPay,Staff,7\nKokku,,157\n",
      "Rent(Office, Depot), Pay(Staff)"
    ),
    ("path;sum\nRent/Office;1.000,50\nRent/Depot;50\nYhteensä;1.050,50\n", "Rent(Office, Depot)"),
    (
      #"<x><db name="shop"><t name="cat"><c name="id">1</c><c name="parent_id">NULL</c><c name="name">A</c></t><t name="cat"><c name="id">2</c><c name="parent_id">1</c><c name="name">B</c></t></db></x>"#,
      "A(B)"
    ),
    (
      #"<o><d name="A"><e><f name="name">x</f><f name="manager"/></e></d><d name="B"><e><f name="name">y</f><f name="manager"/></e></d></o>"#,
      "A(x), B(y)"
    ),
    ("parent,child\nA,B\nB,C\n", "A(B(C))"),
    ("id,name,parent\n1,Apple,Fruit\n2,Pear,Fruit\n", "Fruit(Apple, Pear)"),
    ("name,parent,grams\nBlood,,\nTotal Protein,Blood,7\n", "Blood(Total Protein)"),
    ("Account,Amount\nRent,\n  Office,100\n  Depot,50\nTotal costs,150\n", "Rent(Office, Depot)"),
    (serialCodes, serialNames),
    ("id,name,is_parent\n1,Tools,0\n2,Saw,1\n3,Nail,1\n4,Pin,0\n", "Tools, Saw, Nail, Pin"),
    ("code,name,next\nin,Intro,up\nup,Setup,us\nus,Use,\n", "Intro, Setup, Use"),
    ("id,name,path\n1,Apple,img/a.png\n2,Pear,img/b.png\n", "Apple, Pear"),
    ("Product,Level 1,Level 2\nSaw,9.50,9.00\nDrill,30,28\n", "Saw, Drill"),
    (
      "Category,Subcategory,Product\nTools,Saws,Fretsaw\nWood,Oak,Plank\n",
      "Tools(Saws(Fretsaw)), Wood(Oak(Plank))"
    ),
    (#"[{"employeeID":1,"reports":[{"employeeID":2,"reports":[]}]}]"#, "1(2)"),
    ("just\nsome\nwords\n", "just, some, words"),
    (
      "WBS,Task\n1,Plan\n1.1,Ask\n1.2,Draw\n1.2.1,Ink\n1.1,Tenth\n2,Dig\n",
      "Plan(Ask, Draw(Ink), Tenth), Dig"
    ),
    (
      "name,region,sub-region,minor region\nAsh,North,Hill,Top\nElm,North,Hill,Top\nFir,North,Hill,\n",
      "North(Hill(Top(Ash, Elm), Fir))"
    ),
    (packingList, boltNames),
    (
      #"[{"label":"Tools","value":"1"},{"label":"Saws","value":"1_2"},{"label":"Jig","value":"1_2_j"}]"#,
      "Tools(Saws(Jig))"
    ),
    (
      #"{"A":{"towns":{"x":null}},"B":{"towns":{"y":null}},"C":{"towns":{"z":null}}}"#,
      "A(x), B(y), C(z)"
    ),
    ("name,parent\nA,\nB,\nx,A\nx,B\ny,x\n", "A(x), B(x(y))"),
    ("Struktur der Ordner\nSeriennummer 1A2B\nC:.\n├───Bilder\n└───Musik\n", "C:.(Bilder, Musik)"),
    ("Notre jardin\n\nFruit\n  Fig\nVeg\n  Leek\n", "Fruit(Fig), Veg(Leek)"),
    (#"<r><body><item name="A"><item name="b"/></item></body></r>"#, "A(b)"),
    (
      #"{"site_name":"X","site_url":"y","repo_name":"z","nav":[{"Home":"a.md"},{"Use":[{"Start":"b.md"}]}]}"#,
      "Home, Use(Start)"
    ),
    (
      "Ort,Land,Kreis\nAlt,Nord,Eins\nNeu,Nord,Eins\nBerg,Nord,Zwei\nTal,Ost,Drei\nSee,Ost,Drei\n",
      "Nord(Eins(Alt, Neu), Zwei(Berg)), Ost(Drei(Tal, See))"
    ),
  ])
  func theRestIsAskedAboutWithTheRightTreeAmongTheFirstThree(text: String, names: String) throws {
    #expect(try statedNames(text) == nil)
    #expect(try readings(of: text).prefix(3).contains(names))
  }

  @Test(arguments: ["[[]]", "[[],[]]", "[{}]"]) func rowsWithoutFieldsAreRefused(text: String) {
    var reader = SourceReader()
    reader.isFlat = true
    #expect(
      refusal { try reader.read(bytes: text.utf8) }?.description.contains("no fields") == true)
  }

  @Test func anOptionThatLeavesTheStructureOpenDoesNotEndTheQuestion() throws {
    var reader = SourceReader()
    reader.format = .csv
    reader.nameColumn = "price"
    #expect(
      refusal { try reader.read(bytes: Self.priceList.utf8) }?.remedies.first == .chooseReading)
    #expect(
      try reader.candidates(bytes: Self.priceList.utf8).allSatisfy {
        $0.reader.nameColumn == "price"
      })
    reader.isFlat = true
    #expect(try reader.read(bytes: Self.priceList.utf8).source.statistics.topNodeCount == 20)
  }

  @Test(arguments: ["id,parent,name\n1,,A\n2,9,B\n", "id,parent,name\n1,,A\n2,1,B\n2,1,C\n"])
  func aGuessMendsNoFaultThoughTheReadingsDo(text: String) throws {
    #expect(refusal { try readNames(text) } != nil)
    let candidates = try SourceReader().candidates(bytes: text.utf8)
    #expect(candidates[0].statistics.nodeCount > 1)
    #expect(!candidates.contains { $0.isStated })
  }

  @Test func aStatedReadingIsTheFirstCandidateAndNamesItsRule() throws {
    let first = try SourceReader().candidates(bytes: "id,pid,name\n1,,A\n2,1,b\n".utf8)[0]
    #expect(first.isStated)
    #expect(first.rule == "a column of parents")
    #expect(first.firstNodes.map(\.name) == ["A", "b"])
  }

  @Test func onlyNamesakesGetIDsFromTheirParents() throws {
    #expect(
      try readRows("name,parent\nAssets,\nStaff,Assets\nCash,Assets\nDebts,\nStaff,Debts\n".utf8)
        .map(\.id)
        == ["Assets", "Assets/Staff", "Cash", "Debts", "Debts/Staff"])
  }

  @Test func aTopParentThatIsAnIDInOtherLettersIsRefused() {
    expectRefusal(of: "name,parent\nAnn,Board\nBob,board\nBoard,x\n", saying: "only in letter case")
    expectRefusal(of: "id,parent,name\nb,A,x\na,A,y\n", saying: "only in letter case")
  }

  @Test func aLargeSourceIsTriedOnItsFirstRowsAndThenReadWhole() throws {
    let note = String(repeating: "7", count: 2_000)
    let text = "Land,Ort,n\n" + (0..<4_500).map { "Land \($0 / 100),Ort \($0),\(note)\n" }.joined()
    let first = try SourceReader().candidates(bytes: text.utf8)[0]
    #expect(first.isPartial)
    #expect(first.statistics.nodeCount < 1_000)
    var reader = SourceReader()
    reader.guesses = true
    #expect(try reader.read(bytes: text.utf8).source.statistics.nodeCount == 4_545)
  }

  @Test func anExpansionStateUnderASingleTopNodeCountsFromOne() throws {
    let text =
      #"<opml><head><expansionState>1,3</expansionState></head><body><outline text="T"><outline text="A"><outline text="a"/></outline><outline text="B"><outline text="b"/></outline></outline></body></opml>"#
    let sandbox = try Sandbox()
    let outline = try sandbox.tree(SourceReader().read(bytes: text.utf8).source).outline()
    #expect(try outline.rows(in: 0...).map(\.name) == ["T", "A", "B", "b"])
  }

  #if Readers
    @Test func aMapThatIsMergedMayBeWrittenOut() throws {
      let text = """
        - <<: &base {name: A, size: 1, tags: [x]}
          size: 2
          children:
          - {<<: [{name: b}, *base]}
        """
      #expect(
        try readTree(text) { $0.format = .yaml } == [
          #"A<:A{"size":2,"tags":["x"]}"#, #"A/b<A:b{"size":1,"tags":["x"]}"#,
        ])
    }
  #endif
}
