import Espalier
import TestSupport
import Testing

struct SumTests {
  private func tree(_ values: [String], in sandbox: Sandbox) throws -> UserTree {
    var builder = TreeSource.Builder()
    try builder.add("top", name: "Top")
    for (index, value) in values.enumerated() {
      try builder.add("n\(index)", under: "top", name: "Item", data: #"{"v":\#(value)}"#)
    }
    return try sandbox.tree(builder.build())
  }

  @Test(arguments: [
    (["0.10", "0.20"], "0.3"), ([#""1.5""#, "-4", "null", #""""#], "-2.5"),
    (["1e3", "2.5E-2"], "1000.025"),
    (["9223372036854775807", "9223372036854775807", "2"], "18446744073709551616"),
    (["-0.01", "0.01"], "0"),
    (["12345678901234567890.12", "0.000000001"], "12345678901234567890.120000001"),
  ])
  func decimalsAddExactly(values: [String], total: String) throws {
    let sandbox = try Sandbox()
    #expect(
      try tree(values, in: sandbox).nodes.forEachSum(of: "v") { _ in }.total.description == total)
  }

  @Test(arguments: [
    (#""1,200""#, #""n1""#), (#""12 kg""#, "12 kg"), ("true", "not a number"),
    ("[1]", "not a number"),
    ("1e999", "37 digits"), ("1e-30", "37 digits"),
  ])
  func whatCannotBeAddedIsNamedBeforeAnySum(value: String, cause: String) throws {
    let sandbox = try Sandbox()
    let error = refusal {
      try tree(["1e30", value], in: sandbox).nodes.forEachSum(of: "v") { _ in
        Issue.record("a sum came first")
      }
    }
    #expect(error?.description.contains(cause) == true)
  }

  @Test func theLargestChildrenComeFirstAndTheRestStillCount() throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(
      numbered: "A(a:1, b:2.5, c:-9, d:2.50), B(C(e:30, f:4), g:0.5), h:1")
    var lines: [String] = []
    try tree.nodes.forEachSum(of: ["v", "w"], largest: 2) {
      lines.append("\($0.node.id) \($0.sums)")
    }
    #expect(
      lines == ["B [34.5, 0]", "C [34, 0]", "e [30, 0]", "f [4, 0]", "g [0.5, 0]", "h [1, 0]"])
    lines = []
    try tree.nodes.forEachSum(of: ["v"], under: "A", largest: 2) { lines.append($0.node.name) }
    #expect(lines == ["A", "b", "d"])
  }

  @Test func aColumnThatIsNotThereIsRefused() throws {
    let sandbox = try Sandbox()
    let nodes = try tree(["1"], in: sandbox).nodes
    let error = refusal {
      try nodes.forEachSum(adding: { try $0.add(1, to: "n0", column: 1) }) { _ in }
    }
    #expect(error?.code == .invalidInput)
  }

  @Test func aKeyWithoutNumbersGivesNothing() throws {
    let sandbox = try Sandbox()
    let tree = try tree(["1", "null"], in: sandbox)
    func unexpected(_ item: NodeSum) { Issue.record("\(item.node.id) has a sum") }
    #expect(try tree.nodes.forEachSum(of: "w", unexpected).isEmpty)
    #expect(try tree.nodes.forEachSum(of: "v", under: "n1", unexpected).isEmpty)
    #expect(
      try sandbox.store().defaultUser.tree(named: "unwritten").nodes.forEachSum(of: "v", unexpected)
        .isEmpty)
  }

  @Test func anIDIsNeverTakenForAName() throws {
    let sandbox = try Sandbox()
    let tree = try tree(["1"], in: sandbox)
    var misses: [EspalierError.Code] = []
    func fill(_ collector: inout AmountCollector) throws {
      try collector.add(5, to: NodeID("Item"))
      try collector.add(2, to: NodeID("n0"))
      try collector.add(1, to: "Item")
    }
    func miss(_ error: EspalierError) { misses.append(error.code) }
    let summary = try tree.nodes.forEachSum(adding: fill, missing: miss) { _ in }
    #expect(summary.total == 3)
    #expect(misses == [.nodeNotFound])
  }

  @Test func aSumOverWhatIsNotLoadedIsPartial() throws {
    let sandbox = try Sandbox()
    let tree = try tree(["1", "2"], in: sandbox)
    try tree.edit { try $0.add("Later", at: .under("n1"), isLazy: true) }
    var partial: [NodeID] = []
    let summary = try tree.nodes.forEachSum(of: "v") {
      if $0.isPartial { partial.append($0.node.id) }
    }
    #expect(partial == ["top", "n1"])
    #expect(summary.isPartial)
    #expect(try !tree.nodes.forEachSum(of: "v", under: "n0") { _ in }.isPartial)
  }

  @Test(arguments: 0..<5)
  func sumsAgreeWithAPlainModel(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let parents = (0..<150).map { $0 == 0 || random.oneIn(40) ? nil : random.below($0) }
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(TreeSource(count: parents.count) { parents[$0] })
    try tree.edit { try $0.move("149", to: .first(under: "0")) }
    let terms =
      (0..<60).map { _ in (node: random.below(150), value: random.below(200) - 50) } + [
        (node: 0, value: 1)
      ]
    for (root, depth) in [(nil, .max), (nil, 1), ("0", 0), ("0", 2)] as [(NodeID?, Int)] {
      let nodes =
        try tree.nodes.nodes(root.map { [$0] } ?? [])
        + tree.nodes.descendants(of: root, maxDepth: depth)
      let expected = try nodes.compactMap { node -> String? in
        let ids = try [node.id] + tree.nodes.descendants(of: node.id).map(\.id)
        let under = terms.filter { ids.contains("\($0.node)") }
        let own = under.filter { node.id == "\($0.node)" }
        return under.isEmpty
          ? nil
          : "\(node.id) \(own.reduce(0) { $0 + $1.value }) \(under.reduce(0) { $0 + $1.value })"
      }
      var found: [String] = []
      func fill(_ collector: inout AmountCollector) throws {
        for term in terms {
          try collector.add(Amount(integerLiteral: Int64(term.value)), to: "Node \(term.node)")
        }
      }
      try tree.nodes.forEachSum(under: root, maxDepth: depth, branchNumbers: .own, adding: fill) {
        found.append("\($0.node.id) \($0.own) \($0.sum)")
      }
      #expect(found == expected)
    }
  }

  @Test func aDeepChainAddsUp() throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree(TreeSource(count: 10_000) { $0 == 0 ? nil : $0 - 1 })
    var count = 0
    func fill(_ collector: inout AmountCollector) throws { try collector.add(2, to: "9999") }
    try tree.nodes.forEachSum(adding: fill) { count += $0.sum == 2 ? 1 : 0 }
    #expect(count == 10_000)
  }
}
