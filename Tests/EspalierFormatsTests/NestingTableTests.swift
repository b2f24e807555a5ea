import Espalier
import EspalierFormats
import TestSupport
import Testing

/// Tables that nest by codes, bounds, indents or lineages, and those that only seem to be something else.
struct NestingTableTests {
  @Test(arguments: [
    "Code,Title\n11,Animals\n111,Birds\n1111,Robin\n1112,Wren\n112,Fish\n21,Plants\n211,Moss\n",
    "1111;Robin\n1112;Wren\n11;Animals\n211;Moss\n111;Birds\n112;Fish\n21;Plants\n",
    "Seq,Sector code,Sector title,\n\n1,31-33,Animals,\n2,311,Birds,\n3,3111,Robin,\n4,3112,Wren,\n5,332,Fish,\n6,42,Plants,\n7,423,Moss,\n",
    "code\tname\nA00-B99\tAnimals\nA00-A09\tBirds\nA00\tRobin\nA09\tWren\nB20\tFish\nC00-D48\tPlants\nC10\tMoss\n",
    "Code,Description\n01,Animals\n01.1,Birds\n01.11,Robin\n01.12,Wren\n01.2,Fish\n02,Plants\n02.1,Moss\n",
    "name,lft,rgt\nMoss,12,13\nWren,5,6\nAnimals,1,10\nFish,8,9\nBirds,2,7\nPlants,11,14\nRobin,3,4\n",
    "id,title,tree_id,lft,rght\n1,Plants,2,1,4\n2,Moss,2,2,3\n3,Animals,1,1,10\n4,Birds,1,2,7\n5,Wren,1,5,6\n6,Robin,1,3,4\n7,Fish,1,8,9\n",
    "id,parent_id,name,lft,rgt\n1,,Plants,11,14\n2,,Animals,1,10\n3,2,Fish,8,9\n4,2,Birds,2,7\n5,4,Wren,5,6\n6,4,Robin,3,4\n7,1,Moss,12,13\n",
    "Account,Balance\nAnimals,5\n  Birds,3\n    Robin,1\n    Wren,2\n  Fish,2\nPlants,1\n  Moss,1\n",
    "id,name\n1,Animals\n2,\"    Birds\"\n3,\"        Robin\"\n4,\"        Wren\"\n5,\"    Fish\"\n6,Plants\n7,\"    Moss\"\n",
    " 90.0\t9\tD\t2\tAnimals\n 50.0\t5\tC\t31\t  Birds\n  9.0\t1\tS\t7\t    Robin\n  9.0\t1\tS\t8\t    Wren\n  9.0\t1\tC\t9\t  Fish\n 10.0\t1\tD\t3\tPlants\n 10.0\t1\tS\t4\t  Moss\n",
    "#v3\n#Sample\tx\n#clade\tids\tshare\nAnimals\t1\t9\nAnimals|Birds\t1|2\t5\nAnimals|Birds|Robin\t1|2|3\t1\nAnimals|Birds|Wren\t1|2|4\t1\nAnimals|Fish\t1|5\t1\nPlants\t6\t1\nPlants|Moss\t6|7\t1\n",
    "s1,Animals;Birds;Robin\ns2,Animals;Birds;Wren\ns3,Animals;Fish\ns4,Plants;Moss\n",
    "Animals/Birds/Robin\t3\t1.5\nAnimals/Birds/Wren\t3\t2.5\nAnimals/Fish\t1\t1\nPlants/Moss\t2\t1\n",
    "   3 Animals/Birds/Robin\n   3 Animals/Birds/Wren\n  12 Animals/Fish\n   3 Plants/Moss\n",
    "Animals\n,Birds\n,,Robin\n,,Wren\n,Fish\nPlants\n,Moss\n",
    "Notes,Reich,Klasse,Art\n,Animals,Birds,Robin\n,Animals,Birds,Wren\n,Animals,Fish,\n,Plants,Moss,\n",
  ])
  func eachLayoutGivesTheSameTree(text: String) throws {
    #expect(try readNames(text) == zoo)
  }

  @Test(arguments: [
    ("Level 1,Level 2\nA,a\nA,b\n,c\nB,d\nB,e\n", "A(a, b), c, B(d, e)"),
    ("Level 1,Level 2\nA,a\n,b\nB,c\n,d\n", "A(a, b), B(c, d)"),
    ("family,genus,species\nA,B,c\nA,B,d\nA,NA,e\nF,G,NA\n", "A(B(c, d), e), F(G)"),
    ("continent,country\nAfrica,NA\nAfrica,ZA\nAsia,JP\n", "Africa(NA, ZA), Asia(JP)"),
    ("name,lft,rgt,depth\nA,1,6,0\na,2,3,1\nB,7,10,0\nb,8,9,1\nc,4,5,1\n", "A(a, c), B(b)"),
    ("\"A, B\",C,d\n\"A, B\",C,e\nF,G,h\nF,I,j\n", "A, B(C(d, e)), F(G(h), I(j))"),
    ("s1\tA;B;c\ns2\tA;B;d\ns3\tE;F;g\n", "A(B(c, d)), E(F(g))"),
    ("s1\tk__A; s__\ns2\tk__A; s__\ns3\tk__A; s__b\n", "k__A(s__(s1, s2), s__b(s3))"),
    ("OTU\tTaxon\n#q2:types\tcategorical\nx\tAa;Bb\ny\tAa;Bb\nz\tAa;Cc\n", "Aa(Bb(x, y), Cc(z))"),
    ("4\tA/b\n12\tA/c\n20\tA\n", "A(b, c)"), ("4.0K\tA/b\n1.2M\tA/c\n", "A(b, c)"),
    (
      "id,Code,Name,parent\n1,1,Aa,no one\n2,1.1,Bb,under 1\n3,1.1.1,Cc,under 1.1\n4,1.1.2,Dd,under 1.1\n5,1.1.2.1,Ee,under 1.1.2\n",
      "Aa(Bb(Cc, Dd(Ee)))"
    ),
    ("id,label\n01,A\n01.1,b\n01.11,c\n01.11Z,d\n01.9,e\n01.90,f\n", "A(b(c(d)), e(f))"),
    ("WBS,Task\n1,A\n1.1,a\n1.2,b\n1.3,c\n1.4,d\n1.5.1,e\n10,B\n", "A(a, b, c, d, e), B"),
  ])
  func theRowsNestAsTheyShould(text: String, names: String) throws {
    #expect(try readNames(text) == names)
  }

  @Test func idsComeFromTheSourceAndNeverFromASize() throws {
    func ids(_ text: String, id: String? = nil) throws -> [NodeID] {
      try readRows(text.utf8) { $0.idColumn = id }.map(\.id)
    }
    #expect(try ids("Code\tTitle\n1\tA\n1.1\ta\n1.2\tb\n2\tB\n") == ["1", "1.1", "1.2", "2"])
    #expect(try ids("s1\tA;B;c\ns2\tA;B;d\n") == ["A", "A/B", "s1", "s2"])
    for sizes in ["4\tA/b\n12\tA/c\n20\tA\n", "4 A/b\n12 A/c\n20 A\n"] {
      #expect(try ids(sizes) == ["A", "A/b", "A/c"])
    }
    #expect(try ids("4\tA/b\n12\tA/c\n20\tA\n", id: "1") == ["20", "4", "12"])
    #expect(try ids("1\tA\n2\tA/b\n3\tA/c\n") == ["1", "2", "3"])
  }

  @Test func aTableIsNoOutlineForWhatItsCellsHold() throws {
    let text = "Area,Task,Notes\nA,a,\"Buy:\n- x\n- y\"\nA,b,\"Buy:\n- z\"\n"
    #expect(try readings(of: text).allSatisfy { !$0.contains("x, y") })
    #expect(
      try readTree(text) { $0.levelColumns = ["Area", "Task"] }.last
        == #"A/b<A:b{"Notes":"Buy:\n- z"}"#)
  }

  @Test func optionsNameTheColumnsOfCodesAndBounds() throws {
    #expect(try readNames("n,what\n1,A\n12,b\n") { $0.codeColumn = "n" } == "A(b)")
    #expect(
      try readNames("b,2,3\nA,1,4\n") {
        $0.leftColumn = "2"
        $0.rightColumn = "3"
      } == "A(b)")
    #expect(
      try readNames("id,x\nname,y\n") {
        $0.hasNoHeader = true
        $0.levelColumns = ["1", "2"]
      }
        == "id(x), name(y)")
  }

  @Test func serialNumbersWithGapsAreNoCodes() {
    let ids = (1..<900).filter { $0 % 7 != 0 } + [5_000, 51_234]
    expectRefusal(
      of: ids.map { "\($0),Thing \($0),\($0 % 5).50\n" }.joined(), saying: "cannot tell where")
  }

  @Test func codesThatAreFarApartStillNest() throws {
    var random = SeededRandom(seed: 1)
    var codes = Array(10..<70)
    for group in stride(from: 100, to: 700, by: 3) {
      codes += [group] + stride(from: group * 10_000, to: group * 10_000 + 420, by: 7)
    }
    let text = "code,title\n" + codes.shuffled(using: &random).map { "\($0),Kind \($0)\n" }.joined()
    let figures = try SourceReader().read(bytes: text.utf8).source.statistics
    #expect(figures.topNodeCount == 60)
    #expect(figures.depth == 3)
    #expect(figures.nodeCount == codes.count)
  }

  @Test(arguments: [
    ("email,manager\nceo@example.org,\ncto@example.org,CEO@example.org\n", "only in letter case"),
    ("id,parent,name\n007,,A\n8,7,b\n", "only in its zeros"),
    ("name,lft,rgt\nA,1,4\nb,2,5\n", "line 3: its bounds, 2 and 5, don't nest"),
    ("id,name,size\n1,Ash,5\n2,Elm,7\n10,Oak,1\n11,Fir,2\n25,Yew,3\n", "cannot tell where"),
    ("Code,Title,n\nA,Farms,1\n01,Crops,1\n011,Annual,2\n012,Perennial,3\n", "cannot tell where"),
    (
      "Film,Genres\nUp,Comedy|Drama\nIt,Drama|Horror\nAs,Comedy|Horror|Drama\nWe,Horror|Comedy\n",
      "cannot tell whether line 1 is a header"
    ),
  ])
  func whatIsInDoubtIsRefused(text: String, cause: String) {
    expectRefusal(of: text, saying: cause)
    #expect(
      refusal { try SourceReader().read(bytes: text.utf8) }?.remedies.contains(.adoptOrphans)
        == false)
  }
}
