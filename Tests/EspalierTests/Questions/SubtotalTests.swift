import Espalier
import TestSupport
import Testing

struct SubtotalTests {
  private static let listing = "proj:1000(src:400(lib:100), docs:50)"

  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
  }

  @Test(arguments: [
    listing, "A:5(a:5)", "A:9(B(a:4, b:5))", "A(B:3(b:2)), C:1", "A:-9(a:-4, b:-5)",
    "A:100.0(B:66.7(b:66.7), c:16.7, d:16.7)",
  ])
  func numbersThatCoverTheirChildrenAreRefused(notation: String) throws {
    let tree = try sandbox.tree(numbered: notation)
    let error = refusal {
      try tree.nodes.forEachSum(of: "v", maxDepth: 1) { _ in Issue.record("a sum came first") }
    }
    #expect(error?.remedies == [.useSubtotals, .useOwnNumbers])
  }

  @Test(arguments: [
    ("A:1000(B:99(b:100), c:50)", "1249"), ("A(a:1, b:2)", "3"), ("A:5(a:0, b)", "5"),
    ("A:9.99(a:5.00, b:5.00)", "19.99"), ("A:0(a:1, b:2)", "3"),
  ])
  func otherNumbersAreAdded(notation: String, total: String) throws {
    let tree = try sandbox.tree(numbered: notation)
    #expect(try tree.nodes.forEachSum(of: "v") { _ in }.total.description == total)
  }

  @Test(arguments: [
    (NodeSum.BranchNumbers.subtotals, ["550 1000", "300 400", "100 100", "50 50"]),
    (.own, ["1000 1550", "400 500", "100 100", "50 50"]),
  ])
  func eitherMeaningCanBeChosen(meaning: NodeSum.BranchNumbers, figures: [String]) throws {
    let tree = try sandbox.tree(numbered: Self.listing)
    for root in [nil, "proj"] as [NodeID?] {
      var found: [String] = []
      try tree.nodes.forEachSum(of: "v", under: root, branchNumbers: meaning) {
        found.append("\($0.own) \($0.sum)")
      }
      #expect(found == figures)
    }
  }

  @Test func aBranchWithoutASubtotalHasItsChildrensSum() throws {
    let tree = try sandbox.tree(numbered: "A(B:10(b:4), c:1)")
    #expect(try tree.nodes.forEachSum(of: "v", branchNumbers: .subtotals) { _ in }.total == 11)
  }

  /// With many other nodes, a sum from `src` walks instead of scanning.
  @Test(arguments: [0, 60])
  func theWholeTreeDecidesWhereverASumStarts(others: Int) throws {
    let padding = (0..<others).map { ", n\($0)" }.joined()
    let tree = try sandbox.tree(numbered: Self.listing + padding)
    #expect(
      refusal { try tree.nodes.forEachSum(of: "v", under: "src") { _ in } }?.code == .invalidInput)
    #expect(try tree.nodes.forEachSum(of: "v", under: "lib") { _ in }.total == 100)

    try tree.edit { try $0.setData(of: "proj", to: #"{"v":1}"#) }
    #expect(try tree.nodes.forEachSum(of: "v", under: "src") { _ in }.total == 500)
  }

  @Test func numbersOfAnAppsOwnAreHeldToTheSameTest() throws {
    let tree = try sandbox.tree("A(a)")
    func fill(_ collector: inout AmountCollector) throws {
      try collector.add(10, to: NodeID("A"))
      try collector.add(4, to: NodeID("a"))
    }
    #expect(refusal { try tree.nodes.forEachSum(adding: fill) { _ in } }?.code == .invalidInput)
    #expect(try tree.nodes.forEachSum(branchNumbers: .subtotals, adding: fill) { _ in }.total == 10)
  }
}
