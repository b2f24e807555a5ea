import Espalier
import TestSupport
import Testing

/// Numbers as people write them, in sums, conditions and sorts.
struct WrittenNumberTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
  }

  private func asksForAMark<Value>(_ work: () throws -> Value) -> Bool {
    refusal(work)?.remedies == [.useDecimalPoint, .useDecimalComma]
  }

  private func matches(_ condition: String, in tree: UserTree, mark: DecimalMark? = nil) throws
    -> [String]
  {
    var test = try #require(DataCondition(parsing: condition))
    test.decimalMark = mark
    return try tree.nodes.nodes(tree.nodes.ids(NodeQuery(where: [test]))).map(\.name)
  }

  private func sorted(_ tree: UserTree, by key: SortKey) throws -> [String] {
    try tree.edit { try $0.sortChildren(of: "top", by: key) }
    return try tree.nodes.children(of: "top").map(\.name)
  }

  @Test(
    arguments: [
      ("1,234.50", "1234.5", nil), ("1.234,50", nil, "1234.5"), ("1.234", "1.234", "1234"),
      ("(5.00)", "-5", nil), ("(1.000,5)", nil, "-1000.5"), ("12,34,567", "1234567", nil),
      ("1\u{202F}234,5", nil, "1234.5"), ("1'234.5", "1234.5", nil), ("\u{2212}7", "-7", "-7"),
      ("1,5e3", nil, "1500"), ("0,125", nil, "0.125"), ("1234,567", nil, "1234.567"),
      ("1,23,4", nil, nil), ("1,234,56", nil, nil), ("1 234,567.5", nil, nil), ("(-5)", nil, nil),
      ("(", nil, nil), ("()", nil, nil), ("1,5.5", nil, nil), ("", nil, nil),
    ] as [(String, String?, String?)])
  func aMarkDecidesWhatANumberIs(text: String, withPoint: String?, withComma: String?) {
    #expect(Amount(text, decimalMark: .point)?.description == withPoint)
    #expect(Amount(text, decimalMark: .comma)?.description == withComma)
  }

  @Test(arguments: [
    (["120.000", "5.500", "800"], DecimalMark.comma, "126300"), (["-1.250", "2"], .point, "0.75"),
    (["1,200", "3"], .point, "1203"), (["1.234.567", "2,5"], .comma, "1234569.5"),
    (["(5.00)", "7"], .point, "2"),
  ])
  func aSumThatDependsOnTheMarkWaitsForIt(values: [String], mark: DecimalMark, total: String) throws
  {
    let tree = try sandbox.tree(values: values)
    #expect(
      asksForAMark { try tree.nodes.forEachSum(of: "v") { _ in Issue.record("a sum came first") } })
    #expect(
      try tree.nodes.forEachSum(of: "v", decimalMark: mark) { _ in }.total.description == total)
  }

  @Test(arguments: [
    (["0.125", "2.5"], "2.625"), (["1.500", "2.5"], "4"), (["0.125", "1.500"], "1.625"),
    (["1234.567"], "1234.567"), (["007", "1"], "8"),
  ])
  func aPointThatCannotPartThousandsSettlesTheRest(values: [String], total: String) throws {
    let tree = try sandbox.tree(values: values)
    #expect(try tree.nodes.forEachSum(of: "v") { _ in }.total.description == total)
    #expect(try tree.nodes.forEachSum(of: "v", under: "n0") { _ in }.total == Amount(values[0]))
  }

  @Test(arguments: [nil, DecimalMark.comma])
  func aNumberOfJSONHasADecimalPoint(mark: DecimalMark?) throws {
    let tree = try sandbox.tree(values: ["1.125", "2.250"], areQuoted: false)
    #expect(
      try tree.nodes.forEachSum(of: "v", decimalMark: mark) { _ in }.total.description == "3.375")
    #expect(try matches("v>2", in: tree, mark: mark) == ["2.250"])
  }

  @Test func aDoubtOutsideTheNodeRefusesNothing() throws {
    let tree = try sandbox.tree(numbered: "A(a:800), B(b:5.500)")
    #expect(try tree.nodes.forEachSum(of: "v", under: "A") { _ in }.total == 800)
    #expect(
      try tree.nodes.ids(NodeQuery(under: "A", where: [DataCondition("v", .greater, "1")])) == ["a"]
    )
  }

  @Test(arguments: [
    ("v>100", ["5", "n/a", "2000"], ["2000"]), ("v<z", ["5", "n/a"], ["n/a"]),
    ("v!=5", ["5", "n/a"], ["n/a"]), ("v=007", ["007", "7", "07"], ["007"]),
    ("v=7", ["007", "7", "7.0"], ["7", "7.0"]), ("v<10", ["007", "7", "0.5"], ["7", "0.5"]),
    ("v>=02000", ["01999", "02134", "10001", "7"], ["02134", "10001"]),
    ("v=3", ["1,2", "3"], ["3"]), ("v=1,200", ["1,200", "5"], ["1,200"]),
    ("v>2", ["1.500", "2.5"], ["2.5"]), ("v=800", ["5.500", "800"], ["800"]),
    ("v=Cafe\u{301}", ["Caf\u{E9}", "Cafe"], ["Caf\u{E9}"]),
  ])
  func textIsNeverOrderedAgainstANumber(condition: String, values: [String], found: [String]) throws
  {
    #expect(try matches(condition, in: sandbox.tree(values: values)) == found)
  }

  @Test(arguments: [
    ("v>100", ["2000", "n/a", "1,200.00", "5"], DecimalMark.point, ["2000", "1,200.00"]),
    ("v>200", ["800", "120.000", "5.500"], .comma, ["800", "120.000", "5.500"]),
    ("v=1200", ["1200", "1,200.00"], .point, ["1200", "1,200.00"]),
    ("v!=1200", ["5", "1,200.00"], .point, ["5"]),
    ("v<0", ["-1", "(5.00)"], .point, ["-1", "(5.00)"]),
    ("v>1.000", ["2000", "800"], .comma, ["2000"]), ("v>1,5", ["2", "1"], .comma, ["2"]),
    ("v=5500", ["5500", "5.500"], .comma, ["5500", "5.500"]),
  ])
  func aQueryThatDependsOnTheMarkWaitsForIt(
    condition: String, values: [String], mark: DecimalMark, found: [String]
  ) throws {
    let tree = try sandbox.tree(values: values)
    let scan = NodeQuery(where: [try #require(DataCondition(parsing: condition))])
    var walk = scan
    walk.root = "top"
    var search = scan
    search.text = ""
    for query in [scan, walk, search] {
      #expect(
        asksForAMark {
          try tree.nodes.forEachNode(query) { _ in Issue.record("a node came first") }
        })
      #expect(asksForAMark { try tree.nodes.count(query) })
    }
    #expect(try matches(condition, in: tree, mark: mark) == found)
  }

  @Test func aNumberWithTheOtherMarkIsRefused() throws {
    let tree = try sandbox.tree(values: ["1,5", "2.5"])
    #expect(asksForAMark { try matches("v>1", in: tree, mark: .comma) })
    #expect(asksForAMark { try tree.nodes.forEachSum(of: "v", decimalMark: .comma) { _ in } })
  }

  @Test(arguments: [
    (["2000", "1,200.00", "n/a", "5"], DecimalMark.point, ["5", "1,200.00", "2000", "n/a"]),
    (["120.000", "800", "5.500"], .comma, ["800", "5.500", "120.000"]),
  ])
  func aSortThatDependsOnTheMarkWaitsForIt(values: [String], mark: DecimalMark, order: [String])
    throws
  {
    let tree = try sandbox.tree(values: values)
    #expect(asksForAMark { try sorted(tree, by: .data("v")) })
    #expect(try tree.nodes.children(of: "top").map(\.name) == values)
    #expect(try sorted(tree, by: .data("v", decimalMark: mark)) == order)
  }

  @Test(arguments: [
    ["1.125", "2.250"], ["1.500", "2.5", "800"], ["01", "2", "10"],
    ["10.0.0.1", "192.168.100.200"],
    ["Dahlia", "Érable", "Zinnia"],
  ])
  func otherValuesSortWithoutAMark(order: [String]) throws {
    #expect(try sorted(sandbox.tree(values: order.reversed()), by: .data("v")) == order)
  }

  @Test func namesSortAsTheyAreSearchedAndThenExactly() throws {
    let order = ["cote", "côte", "Dahlia", "Érable", "érable", "Łódź", "Lyon", "Zinnia"]
    #expect(try sorted(sandbox.tree(values: order.reversed()), by: .name) == order)
  }
}
