import Espalier
import EspalierFormats
import Testing

/// Files whose punctuation or first lines suggest another reading than the right one.
struct TypedFileTests {
  @Test(arguments: [
    ("1. A\n  1. a\n  2. b\n2. B\n", "A(a, b), B"),
    (
      "# Budget\n\nOur costs.\n\n- Rent 1,200\n  - Flat 1,000\n- Food 1,300\n",
      "Rent 1,200(Flat 1,000), Food 1,300"
    ),
    ("Firm $12,000\n  Sales $4,000\n  Legal $8,000\n", "Firm $12,000(Sales $4,000, Legal $8,000)"),
    ("1 Smith, J\n1.1 Doe, J\n1.2 Roe, A\n2 Kay, B\n", "Smith, J(Doe, J, Roe, A), Kay, B"),
    (
      "Fruit, fresh\n- Fig, red\nVeg, fresh\n- Leek, long\n",
      "Fruit, fresh(Fig, red), Veg, fresh(Leek, long)"
    ),
    ("0 HEADQUARTERS\n  1 Sales\n", "0 HEADQUARTERS(1 Sales)"),
    ("PREFIX rules\n  un\n", "PREFIX rules(un)"),
    ("Code\tTitle\n1\tA\n1.1\ta\n1.2\tb\n1.10\tj\n2\tB\n", "A(a, b, j), B"),
    (
      "Account,2023,2024\nAssets,10,11\n  Cash,4,5\nDebts,3,3\n  Loans,3,3\n",
      "Assets(Cash), Debts(Loans)"
    ),
    (
      "Account;Amount\nAssets;10,50\n  Cash;4,25\nDebts;3,00\n  Loans;3,00\n",
      "Assets(Cash), Debts(Loans)"
    ),
    ("Code;Title\n1;A, x\n11;a, x\n12;b, x\n2;B, x\n21;c, x\n", "A, x(a, x, b, x), B, x(c, x)"),
    (
      "Exported:,May,\nRegion,Country,City\nE,F,p\nE,F,l\nA,J,t\nA,C,x\n",
      "E(F(p, l)), A(J(t), C(x))"
    ),
    ("Level 1,Level 2\nA,a\nA,b\n,c\n,d\n,e\nB,f\nB,g\n", "A(a, b), c, d, e, B(f, g)"),
    ("s1\tA;B;c\ns2\tA;B;c\ns3\tE;F;g\n", "A(B(c(s1, s2))), E(F(g(s3)))"),
    (#"[{"name":"[x] (a,b);"}]"#, "[x] (a,b);"),
    ("A: x\nA: x > b\nA: x > c\nD: y\nD: y > e\n", "A: x(b, c), D: y(e)"),
    ("Code,Title\n11.0,A\n111.0,a\n112.0,b\n21.0,B\n211.0,c\n", "A(a, b), B(c)"),
    (
      "Account, Amount\nAssets, 10\n  Cash, 4\nDebts, 3\n  Loans, 3\n", "Assets(Cash), Debts(Loans)"
    ),
    ("Intro\n* A\ntext\n** b\n* C\n", "A(b), C"),
    ("#+TITLE: T\n* A\n| name | path |\n|---+---|\n| x | a/b |\n| y | a/c |\n** b\n", "A(b)"),
    ("# T\n\n- A\n  - b\n\n| id | parent |\n|---|---|\n| 1 | |\n| 2 | 1 |\n| 3 | 1 |\n", "A(b)"),
    (
      #"<r><c name="A"><item>a</item><item>b</item></c><c name="B"><item>c</item></c></r>"#,
      "A(a, b), B(c)"
    ),
    ("<r><c><name>A</name><note/><c><name>b</name><note/></c></c></r>", "A(b)"),
    (
      #"<r><land name="A"><cities><city name="a"/></cities></land><land name="B"><cities/></land></r>"#,
      "A(a), B"
    ),
    (
      #"<r><n name="A"><note>Some <b>bold</b> text</note><n name="b"><note>x</note></n></n></r>"#,
      "A(b)"
    ),
  ])
  func itIsReadAsItsAuthorMeant(text: String, names: String) throws {
    #expect(try readNames(text) == names)
  }

  @Test(arguments: [
    ("a.md", "1. A\n  - a\n2. B\n", "A, a, B"), ("a.org", "Notes\n\n* A\n** b\n* C\n", "A(b), C"),
    ("a.org", "* A\n- x\n* C\n- z\n", "A, C"),
  ])
  func theExtensionSettlesIt(name: String, text: String, names: String) throws {
    #expect(try readNames(text, named: name) == names)
  }

  @Test func aRefusalNamesTheCause() {
    expectRefusal(of: "```csv\nA,1\n  b,2\n```\n", saying: "code fence")
    expectRefusal(of: "name,lft,rgt\nA,1,4\nb,NaN,3\n", saying: #"line 3: "lft" is "NaN""#)
  }

  @Test func aListOfPlainElementsCanBeNamedAsTheChildren() throws {
    let text = #"<r><c name="A"><ware>a</ware><ware>b</ware></c><c name="B"><ware>c</ware></c></r>"#
    #expect(try readNames(text) { $0.childrenKeys = ["ware"] } == "A(a, b), B(c)")
  }

  #if Readers
    @Test(arguments: [
      ("A: [a, b]\nB: [c]\n", "A(a, b), B(c)"), ("name: A\nchildren: [b, c]\n", "A(b, c)"),
      ("- {id: 1, name: A}\n- {id: 2, name: b, parent: 1}\n", "A(b)"),
      ("- A/b\n- A/c\n", "A(b, c)"),
      ("- Name: A\n  Children:\n    - Name: b\n", "A(b)"),
    ])
    func yamlNeedsNoIndentedBlock(text: String, names: String) throws {
      #expect(try readNames(text, named: "a.yml") == names)
    }

    @Test func aliasesOfALongTextCountByItsLength() {
      let text =
        "a: &a \(String(repeating: "x", count: 60_000))\nb:\n"
        + String(repeating: "  - *a\n", count: 1_000)
      let error = #expect(throws: EspalierError.self) { try readNames(text, named: "a.yml") }
      #expect(error?.description.contains("aliases multiply") == true)
    }
  #endif
}
