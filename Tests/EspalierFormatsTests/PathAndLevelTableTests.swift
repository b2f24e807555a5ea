import Espalier
import EspalierFormats
import TestSupport
import Testing

struct PathAndLevelTableTests {
  @Test(arguments: [
    "path,legs\nAnimals/Birds/Robin,2\nAnimals/Birds/Wren,2\nAnimals/Fish,0\nPlants/Moss,\n",
    "Thing;Count\nAnimals > Birds > Robin;2\nAnimals > Birds > Wren;2\nAnimals > Fish;0\nPlants > Moss;1\n",
    "id,value\nAnimals,\nAnimals.Birds,\nAnimals.Birds.Robin,1.5\nAnimals.Birds.Wren,1.6\nAnimals.Fish,2\nPlants,\nPlants.Moss,3\n",
    "Account,Type\nAnimals,a\nAnimals:Birds,a\nAnimals:Birds:Robin,a\nAnimals:Birds:Wren,a\nAnimals:Fish,a\nPlants,b\nPlants:Moss,b\n",
    "WBS,Task\n1,Animals\n1.1,Birds\n1.1.1,Robin\n1.1.2,Wren\n1.2,Fish\n2,Plants\n2.1,Moss\n",
    "id,path,name\n7,/7/,Animals\n8,/7/8/,Birds\n9,/7/8/9/,Robin\n3,/7/8/3/,Wren\n4,/7/4/,Fish\n5,/5/,Plants\n6,/5/6/,Moss\n",
    "name,category\nRobin,Animals > Birds\nWren,Animals > Birds\nFish,Animals\nMoss,Plants\n",
    "Path,Manager\nAnimals/Birds/Robin,Ann\nAnimals/Birds/Wren,Ann\nAnimals/Fish,Bob\nPlants/Moss,Cy\n",
    "1,Animals > Birds > Robin\n2,Animals > Birds > Wren\n3,Animals > Fish\n4,Plants > Moss\n",
    "Level 1,Level 2,Level 3\nAnimals,Birds,Robin\nAnimals,Birds,Wren\nAnimals,Fish,\nPlants,Moss\n",
    "Our list\n\nL1\tL2\tL3\nAnimals\tBirds\tRobin\n\t\tWren\n\tFish\nPlants\tMoss\n",
    "Tier 1,Tier 2,Tier 3\nAnimals,,\n,Birds,\n,,Robin\n,,Wren\n,Fish,\nPlants,,\n,Moss,\n",
    "Category,Sub-category,Sub sub category,Price\nAnimals,Birds,Robin,1\nAnimals,Birds,Wren,2\nAnimals,Fish,,3\nPlants,Moss,,4\n",
    "Category,Subcategory,Name\nAnimals,Birds,Robin\nAnimals,Birds,Wren\nAnimals,Fish,\nPlants,Moss,\n",
    "一级分类,二级分类,三级分类\nAnimals,Birds,Robin\nAnimals,Birds,Wren\nAnimals,Fish,\nPlants,Moss,\n",
    "L1 code,L1 name,L2 code,L2 name,L3 code,L3 name\n1,Animals,11,Birds,111,Robin\n1,Animals,11,Birds,112,Wren\n1,Animals,12,Fish,,\n2,Plants,21,Moss,,\n",
    "Kingdom,Class,Species,Notes\nAnimals,Birds,Robin,red breast\nAnimals,Birds,Wren,small\nAnimals,Fish,,wet\nPlants,Moss,,green\n",
    "Reich,Klasse,Art\nAnimals,Birds,Robin\nAnimals,Birds,Wren\nAnimals,Fish,\nPlants,Moss,\n",
    "Section,Division,Group,Activity\nA,,,Animals\n,01,,Birds\n,,01.1,Robin\n,,01.10,Wren\n,02,,Fish\nB,,,Plants\n,03,,Moss\n",
    "Animals,Birds,Robin\nAnimals,Birds,Wren\nAnimals,Fish,\nPlants,Moss,\n",
    "Animals,,\n,Birds,\n,,Robin\n,,Wren\n,Fish,\nPlants,,\n,Moss,\n",
    "1,Animals,,\n2,Animals,Birds,\n3,Animals,Birds,Robin\n4,Animals,Birds,Wren\n5,Animals,Fish,\n6,Plants,,\n7,Plants,Moss,\n",
    "id,name,path\n1,Animals,a\n2,Birds,a/bb\n3,Robin,a/bb/rr\n4,Wren,a/bb/ww\n5,Fish,a/ff\n6,Plants,pp\n7,Moss,pp/mm\n",
    "Realm,Level 1,Level 2\nAnimals,Birds,Robin\nAnimals,Birds,Wren\nAnimals,Fish,\nPlants,Moss,\n",
    "Code,Level 1,Level 2,Level 3\n1,Animals,,\n1.1,Animals,Birds,\n1.1.1,Animals,Birds,Robin\n1.1.2,Animals,Birds,Wren\n1.2,Animals,Fish,\n2,Plants,,\n2.1,Plants,Moss,\n",
    "Level,Code,Name\n1,A,Animals\n2,01,Birds\n3,01.1,Robin\n3,01.2,Wren\n2,02,Fish\n1,B,Plants\n2,03,Moss\n",
    "wer,chef\nAnimals,\nBirds,Animals\nRobin,Birds\nWren,Birds\nFish,Animals\nPlants,\nMoss,Plants\n",
  ])
  func eachLayoutGivesTheSameTree(text: String) throws {
    #expect(try readNames(text) == zoo)
  }

  @Test(arguments: [
    "id,category,parent_id,description\n1,Ann,,\n2,Bob,1,tall\n",
    "Employee,Title,Manager\nAnn,Boss,\nBob,Clerk,Ann\n",
    "Employee ID,Employee,Manager ID,Manager Name\n1,Ann,,\n2,Bob,1,Ann\n",
    "id,first,job_title,manager_id\n1,Ann,Boss,\n2,Bob,Clerk,1\n",
    "ids,labels,parents\na,Ann,\nb,Bob,a\n", "id,nombre,id_padre\n1,Ann,\n2,Bob,1\n",
    "WBS,Task,Owner\n1,Ann,Cy\n1.1,Bob,Cy\n",
  ])
  func theNameIsTheColumnThatNamesEachRow(text: String) throws {
    #expect(try readNames(text) == "Ann(Bob)")
  }

  @Test func aColumnThatTellsRepeatedLevelsApartIsOneMore() throws {
    #expect(
      try readNames("Category,Subcategory,Item\nFood,Fruit,Fig\nFood,Fruit,Pear\n")
        == "Food(Fruit(Fig, Pear))")
  }

  @Test(arguments: [
    "Food,Fruit,Fig,1\n,,Pear,2\nToys,,,\n", "Food,Fruit,Fig,1\nFood,Fruit,Pear,2\nToys,,,\n",
    "Food,,,\n,Fruit,,\n,,Fig,1\n,,Pear,2\nToys,,,\n",
  ])
  func theRowsOfBranchesMayLeaveThatColumnBlank(rows: String) throws {
    let text = "Category,Subcategory,Item,Price\n" + rows
    #expect(try readNames(text) == "Food(Fruit(Fig, Pear)), Toys")
    expectRefusal(of: text + "Total,,,3\n", saying: "a row of totals")
  }

  @Test(arguments: [
    "Price,Item,Subcategory,Category\n1,Fig,Fruit,Food\n2,Pear,,\n3,Leek,Veg,\n4,Saw,Hand,Tools\n",
    "Item,Subcategory,Category\nFig,Fruit,Food\nPear,Fruit,Food\nLeek,Veg,Food\nSaw,Hand,Tools\n",
    "Name,Level 2,Level 1\nFig,Fruit,Food\nPear,Fruit,Food\nLeek,Veg,Food\nSaw,Hand,Tools\n",
  ])
  func levelsMayRunFromRightToLeft(text: String) throws {
    #expect(try readNames(text) == "Food(Fruit(Fig, Pear), Veg(Leek)), Tools(Hand(Saw))")
  }

  @Test func aTotalWithRowsAfterItIsANodeAndAHeaderMayHaveTwoRows() throws {
    #expect(try readNames("Level 1,Level 2\nTotal,\nTotal,Farms\n") == "Total(Farms)")
    #expect(try readNames("Keys,Values\nid,value\na,\na.b,1\n") == "a(b)")
  }

  @Test func missingParentsAreAddedOnRequest() throws {
    #expect(
      try readNames("parent,child\nA,b\nb,c\nD,e\n") { $0.orphans = .addParents }
        == "A(b(c)), D(e)")
    expectRefusal(of: "parent,child\nA,b\nb,c\n", saying: #""A" has no row"#)
  }

  @Test func codesServeAsIDsWhereTheyAreDistinct() throws {
    func ids(_ rows: String) throws -> [NodeID] {
      try readRows("a,b,what\n\(rows)".utf8) {
        $0.levelColumns = ["a", "b"]
        $0.nameColumn = "what"
      }.map(\.id)
    }
    #expect(try ids("01,,Top\n,01.10,Kid\n") == ["01", "01.10"])
    #expect(try ids("1,,Top\n,1,Kid\n") == ["1", "1/1"])
  }

  @Test func rowsKeepTheirIDsAndData() throws {
    #expect(
      try readTree("id,path,legs\n9,A/b,2\n8,A/b,4\n7,A/b/c,\n") == [
        "A<:A", #"9<A:b{"legs":"2"}"#, #"8<A:b{"legs":"4"}"#, "7<8:c",
      ])
  }

  @Test func theSeparatorIsThePathsWhereThereIsAPathColumn() throws {
    #expect(
      try readNames("p;n\na,b;1\na,c;2\n") {
        $0.pathColumn = "p"
        $0.separator = ","
      }
        == "a(b, c)")
    #expect(try readNames("id,n\na~b,1\na~c,2\na,3\n") { $0.separator = "~" } == "a(b, c)")
  }

  @Test func rowsThatShareAPathAreMergedOnlyOnRequest() throws {
    let text = "Level 1,Level 2,Cost\nOps,Help,1\nOps,Help,2\nOps,Post,3\n"
    expectRefusal(of: text, saying: "line 3: it has the same path as line 2")
    var reader = SourceReader()
    reader.levelColumns = ["Level 1", "Level 2"]
    #expect(refusal { try reader.read(bytes: text.utf8) }?.remedies.first == .chooseReading)
    reader.repeats = .merge
    let reading = try reader.read(bytes: text.utf8)
    #expect(reading.source.statistics.nodeCount == 3)
    #expect(reading.summary.contains("1 repeated path merged"))
  }

  @Test(arguments: [
    (
      "day,link\n2024/01/02,http://a/b\n2024/01/03,http://a/c\n",
      "cannot tell where each row belongs"
    ),
    ("Level 1,Level 2,n\nFood,Fruit,1\nFood,Veg,2\nTotal,,3\n", "line 4: \"Total\" looks like"),
    ("path,n\na/b,1\na/c,2\nTotal,3\n", "line 4: \"Total\" looks like"),
    ("Level 1,Level 2\n,Fruit\nFood,Veg\n", "line 2: no row above"),
    ("name,address1,address2\nAnn,High St,Flat 1\nBob,Low St,Flat 2\n", "cannot tell where"),
    (
      "path,n\na/b,1\na/c,1\n,2\na/d,1\na/e,1\na/f,1\na/g,1\na/h,1\na/i,1\na/j,1\n",
      "line 4: this row has no path"
    ),
  ])
  func aDoubtfulTableIsRefused(text: String, cause: String) {
    expectRefusal(of: text, saying: cause)
  }

  @Test(arguments: [
    "id,name\nsrc,src\ndocs,Documentation\n", "id;name;\nsrc;src;\ndocs;Documentation;\n",
    #"[{"id":"src","name":"src"},{"id":"docs","name":"Documentation"}]"#,
  ])
  func idsAndNamesAloneAreTopNodes(text: String) throws {
    #expect(try readRows(Array(text.utf8)).map(\.id) == ["src", "docs"])
    #expect(try readNames(text) == "src, Documentation")
  }

  @Test(arguments: [
    "id,name,size\n1,Ash,5\n2,Elm,7\n", "code,title\n1,Ash\n11,Elm\n",
    #"[{"id":1,"name":"Ash","size":5},{"id":2,"name":"Elm","size":7}]"#,
  ])
  func aListThatMayHideATreeIsFlatOnlyWhenToldSo(text: String) throws {
    #expect(try statedNames(text) == nil)
    #expect(try readings(of: text).prefix(3).contains("Ash, Elm"))
    #expect(try readNames(text) { $0.isFlat = true } == "Ash, Elm")
  }

  @Test func withoutAHeaderSingleLettersAreNames() throws {
    #expect(try readNames("1,,a\n2,1,b\n") == "a(b)")
  }
}
