import Espalier
import EspalierFormats
import TestSupport
import Testing

struct TextOutlineTests {
  @Test(arguments: [
    "Animals/Birds/Robin\nAnimals/Birds/Wren\nAnimals/Fish\nPlants/Moss\n",
    "/Animals/\n/Animals/Birds/\n/Animals/Birds/Robin\n/Animals/Birds/Wren\n/Animals/Fish\n/Plants/Moss\n",
    "Animals\\Birds\\Robin\r\nAnimals\\Birds\\Wren\r\nAnimals\\Fish\r\nPlants\\Moss",
    "Category\nAnimals > Birds > Robin\n\n Animals >Birds>  Wren \n\"Animals > Fish\"\nPlants > Moss\nPlants > Moss\n",
    "# v1\n1 - Animals\n2 - Animals > Birds\n3 - Animals > Birds > Robin\n4 - Animals > Birds > Wren\n5 - Animals > Fish\n7 - Plants > Moss\n6 - Plants\n",
    "Our list\nx://a   : Animals\nx://a-1 : Animals > Birds > Robin\nx://a-2 : Animals > Birds > Wren\nx://a-3 : Animals > Fish\nx://b   : Plants > Moss\n",
    "1\tAnimals/Birds/Robin\n2\tAnimals/Birds/Wren\n3\tAnimals/Fish\n4\tPlants/Moss\n",
    "Animals\nAnimals|Birds\nAnimals|Birds|Robin\nAnimals|Birds|Wren\nAnimals|Fish\nPlants\nPlants|Moss\n",
    "Animals :: Birds :: Robin\nAnimals :: Birds :: Wren\nAnimals :: Fish\nPlants :: Moss\n",
    "Animals\n\tBirds\n\t\tRobin\n\t\t Wren\n\tFish\nPlants\t\t\n\tMoss\t\n",
    "# mine\n\nAnimals\n  Birds\n    Robin\n    Wren\n\n  Fish\nPlants\n  Moss",
    "  Animals\n      Birds\n          Robin\n           Wren\n     Fish\n  Plants\n          Moss\n",
    "Animals\n├── Birds\n│\u{A0}\u{A0} ├── Robin\n│\u{A0}\u{A0} └── Wren\n└── Fish\nPlants\n└── Moss\n\n3 directories, 4 files\n",
    "Animals\n|-- Birds\n|   |-- Robin\n|   `-- Wren\n|\n`-- Fish\nPlants\n`-- Moss\n",
    "- Animals\n  - Birds\n    - Robin\n    - Wren\n  - Fish\n- Plants\n  - Moss\n",
    "# Zoo\n\nSome words, and more.\n\n1. [Animals](a.md)\n   * Birds\n\t\t+ Robin\n\t\t+ Wren\n    * Fish\n\n```\n- code\n```\n<!--\n- old\n-->\n\n---\n2) Plants\n   - Moss\n",
    "---\ntitle: x\ntags:\n- y\n---\n• Animals\n\t◦ Birds\n\t\t▪ Robin\n\t\t▪ Wren\n\t◦ Fish\n• Plants\n\t◦ Moss\n",
    "# Animals\ntext\n## Birds\n### Robin\n### Wren\n## Fish\n# Plants\n## Moss\n",
    "- Animals\n\u{A0}\u{A0}-\u{A0}Birds\n    - Robin\n    - Wren\n  - Fish\n- Plants\n  - Moss\n",
    "* Animals\n** Birds\n*** Robin\n*** Wren\n** Fish\n* Plants\n** Moss\n",
    "1. Animals\n1.1 Birds\n1.1.1 Robin\n1.1.2 Wren\n1.2 Fish\n2. Plants\n2.1 Moss\n",
    "Animals\n- Birds\n    Robin\n    Wren\n- Fish\nPlants\n- Moss\n",
    "Folder PATH listing\nAnimals\n+---Birds\n|       Robin\n|       Wren\n|\n\\---Fish\nPlants\n\\---Moss\n",
    "Animals\texpanded\nAnimals/Birds/Robin\tselected\nAnimals/Birds/Wren\nAnimals/Fish\nPlants/Moss\n",
    "Animals\n  - Birds\n    - Robin\n    - Wren\n  - Fish\nPlants\n  - Moss\n",
  ])
  func eachSpellingGivesTheSameTree(text: String) throws {
    #expect(try readNames(text) == zoo)
  }

  @Test(arguments: [
    (
      "Food, Drink > Tea, Green\nFood, Drink > Milk, Whole\n",
      "Food, Drink(Tea, Green, Milk, Whole)"
    ),
    ("A\nA > AC/DC\nA > Age >65\nA > x.y\n", "A(AC/DC, Age >65, x.y)"),
    ("- Buy <!-- a --> milk <!-- b -->\n  - kid\n", "Buy milk(kid)"),
    ("src/a.c\nsrc/a.h\nREADME.md\n", "src(a.c, a.h), README.md"),
    ("Smith, Ann\n  Manager, Sales\n  Jones, Bob\n", "Smith, Ann(Manager, Sales, Jones, Bob)"),
    ("[Birds]\n\t{aves}\n\tTCP/IP\n", "[Birds]({aves}, TCP/IP)"),
    (
      "- [#[a]](x) and [b](y \"t\")\n- `[c](d)` \\* &amp;\n  goes on\n- [e]\n",
      "#[a] and b, `[c](d)` * & goes on, [e]"
    ),
  ])
  func punctuationInNamesIsLeftAlone(text: String, names: String) throws {
    #expect(try readNames(text) == names)
  }

  @Test(arguments: [
    (
      "Pack\n  - socks\n  - coat\n  hat\nBuy\n  - milk\n  - tea\n",
      "Pack(socks, coat, hat), Buy(milk, tea)"
    ),
    ("pack\n  • socks\n  hat\n  • coat\n", "pack(socks, hat, coat)"),
    ("Pack\n  Feet\n  - socks\n  Head\n  - hat\n", "Pack(Feet(socks), Head(hat))"),
    (
      "Pack\n  - socks\n  - coat\n    for rain\nBuy\n  - milk\n  - tea\n",
      "Pack(socks, coat(for rain)), Buy(milk, tea)"
    ),
    ("- socks\n- coat\n  for rain\n- hat\n", "socks, coat for rain, hat"),
  ])
  func aLineWithoutABulletCostsNoLabelItsItems(text: String, tree: String) throws {
    #expect(try readNames(text) == tree)
  }

  @Test(arguments: [
    ("Films\n  • Rope\n  12 Angry Men\n  • Vertigo\n", "Films(Rope, 12 Angry Men, Vertigo)"),
    ("Films\n  12 Angry Men\n  • Rope\n  • Vertigo\n", "Films(12 Angry Men, Rope, Vertigo)"),
    ("2024 Plans\n  - a\n  - b\n2025 Plans\n  - c\n", "2024 Plans(a, b), 2025 Plans(c)"),
    (
      "1 Intro\n  1.1 Scope\n  1.2 Terms\n2 Budget\n  2.1 Staff\n  2024 Plans\n",
      "Intro(Scope, Terms), Budget(Staff, 2024 Plans)"
    ),
    ("1 Intro\na. Why\nb. How\n2 Body\na. One\n", "Intro(Why, How), Body(One)"),
    ("10 Assets\n  - Cash\n  - Stock\n20 Debts\n  - Loans\n", "Assets(Cash, Stock), Debts(Loans)"),
  ])
  func aNumberThatNumbersNothingStaysInItsName(text: String, tree: String) throws {
    #expect(try readNames(text) == tree)
  }

  @Test(arguments: [
    ("1. A\n  a. b\n    i. c\n    ii. d\n    iii. e\n    iv. f\n2. G\n", "A(b(c, d, e, f)), G"),
    (
      "1.\tA\na.\tb\ni.\tc\nii.\td\niii.\te\niv.\tf\nv.\tg\nb.\th\n2.\tI\n",
      "A(b(c, d, e, f, g), h), I"
    ),
    ("1. A\ng. b\nh. c\ni. d\nj. e\nu. f\nv. g\n", "A(b, c, d, e, f, g)"),
    ("1. A\n  h. b\n    i. c\n    ii. d\n  i. e\n  j. f\n", "A(b(c, d), e, f)"),
    ("1. A\n  a. b\n  b. c\n2. viv. Jones\nviv. Smith\n", "A(b, c), viv. Jones, viv. Smith"),
  ])
  func romanNumeralsAreToldFromLetters(text: String, tree: String) throws {
    #expect(try readNames(text) == tree)
  }

  @Test(arguments: [
    (
      "Fruit\n  i. Apple\n  ii. Pear\n  iii. Fig\nVeg\n", "Fruit(i. Apple, ii. Pear, iii. Fig), Veg"
    ),
    ("1. A\n    A. b\n    B. c\n    C. d\n2. E\n    A. f\n", "1. A(A. b, B. c, C. d), 2. E(A. f)"),
    ("- A\n  b\n  c\n- D\n  e\n  f\n", "- A(b, c), - D(e, f)"),
    (
      "1) A.\n  (a) B.\n  (b) C.\n2) D.\n  (a) E.\n  (b) F.\n",
      "1) A.((a) B., (b) C.), 2) D.((a) E., (b) F.)"
    ),
    (
      "1) Red, ripe A\n    1. Red, ripe B\n    2. Red, ripe C\n2) Red, ripe D\n    1. Red, ripe E\n",
      "Red, ripe A(Red, ripe B, Red, ripe C), Red, ripe D(Red, ripe E)"
    ),
  ])
  func anOutlineKeepsTheNamesThatItsReleasedIDsAreMadeOf(text: String, tree: String) throws {
    #expect(try readNames(text) == tree)
  }

  @Test func leadingIDsAndLinksAreKept() throws {
    #expect(try readTree("01 - A\n01.10 - A > b\n") == ["01<:A", "01.10<01:b"])
    #expect(try readTree("- [A](<a b.md> \"t\")\n") == [#"A<:A{"url":"a b.md"}"#])
  }

  @Test func headingsBecomeNodesOnRequest() throws {
    let text = "# T\n## A\n- a\n## B\n- b\n"
    #expect(try readNames(text) == "a, b")
    #expect(try readNames(text) { $0.usesHeadings = true } == "T(A(a), B(b))")
  }

  @Test func pathIDsAreDistinctAndStable() throws {
    let long = String(repeating: "x", count: 1_100)
    let text = "a\n\tb\n\tb\n\t\tc\n\tb\\2\na/b\n\(long)\n\ty\n"
    let digest = "\\#08b5d6547819fb7db5f15b219439643d"
    #expect(
      try readRows(text.utf8).map(\.id.text) == [
        "a", "a/b", #"a/b\2"#, #"a/b\2/c"#, #"a/b\\2"#, #"a\/b"#, digest, "\(digest)/y",
      ])
  }

  @Test(arguments: [
    ("A\n\tb\n  c\n", "line 3: the lines are indented with both"),
    ("A\n    b\n        c\n    d\n        e\n      f\n", "line 6: its indentation of 6 spaces"),
    ("A\n  b\n    c\n  d\n   e\n", "line 5: its indentation"),
    ("- a\n  - b\n```\n- c\n", "line 3: this block of code or comment never ends"),
    ((1...20).map { "\($0) - A > n\($0)\n" }.joined() + "21", "line 21: unlike the other lines"),
  ])
  func aDoubtfulOutlineIsRefused(text: String, cause: String) {
    expectRefusal(of: text, saying: cause)
  }

  @Test func anOptionThatTheFormatHasNoUseForIsRefused() {
    #expect(
      refusal { try readNames("- a\n- b\n") { $0.wrapperKey = "x" } }?.description.contains(
        "no use for") == true)
  }
}
