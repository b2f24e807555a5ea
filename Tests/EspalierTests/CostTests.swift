import Espalier
import TestSupport
import Testing

/// What work may grow with, in SQLite's steps.
struct CostTests {
  private func ids(_ numbers: some Sequence<Int>) -> [NodeID] { numbers.map { "\($0)" } }

  /// Node 0 and node 1 are at the top. A chain leads from 0 to the parent of the leaves, which come last.
  private func source(depth: Int, leaves: Int) throws -> TreeSource {
    try TreeSource(count: depth + leaves + 1) {
      $0 < 2 ? nil : $0 == 2 || depth == 1 ? 0 : min($0 - 1, depth)
    }
  }

  /// The steps of each kind of work that concerns 200 leaves.
  private func costs(depth: Int, leaves: Int) throws -> [String: Int] {
    let sandbox = try Sandbox()
    let counter = StepCounter()
    let p = try counter.store(in: sandbox)
    let q = try counter.store(in: sandbox, name: "q.db")
    for store in [p, q] {
      try store.defaultUser.tree().import(source(depth: depth, leaves: leaves))
    }
    let some = ids(stride(from: depth + leaves, to: depth, by: -leaves / 200))
    let outline = try p.defaultUser.tree().outline()
    let other = try q.defaultUser.tree().outline()
    var costs: [String: Int] = [:]
    func measure<Value>(_ name: String, _ work: () throws -> Value) rethrows {
      costs[name] = try counter.steps(of: work)
    }
    try other.select(["0"])
    try other.expand(["0"], recursively: true)
    try measure("deselect") { try outline.deselect(some) }
    try measure("sync") { try p.defaultUser.sync(with: q) }
    try measure("refresh") { try outline.refresh() }
    try measure("window") { try outline.rows(in: outline.count / 2..<outline.count / 2 + 50) }
    try measure("index") { try some.map(outline.index(of:)).count }
    try other.select(["1"])
    try measure("move") { try q.defaultUser.tree().edit { try $0.move("0", to: .under("1")) } }
    try measure("add") {
      try p.defaultUser.tree().edit { try $0.add("New", at: .before(some[100])) }
    }
    try measure("remove") { try p.defaultUser.tree().edit { try $0.remove(some[100]) } }
    try outline.deselectAll()
    try measure("select") { try outline.select(Array(some.prefix(100))) }
    try measure("selected") { try outline.selectedNodes() }
    try measure("topmost") { try outline.selectedCount(topmost: true) }
    try outline.updateSettings { $0.selection = .multiple }
    try measure("count") { try outline.selectedCount() }
    try measure("collect") { try p.defaultUser.sync(with: q) }
    #expect(try p.check() == [])
    #expect(try q.check() == [])
    return costs
  }

  @Test func workOnSomeLeavesHardlyGrowsWithTheirSiblings() throws {
    let narrow = try costs(depth: 1, leaves: 1_000)
    let wide = try costs(depth: 1, leaves: 20_000)
    for (work, steps) in wide { #expect(try steps < 2 * #require(narrow[work]), "\(work)") }
  }

  @Test func workOnManyLeavesPaysForTheirPathOnce() throws {
    let shallow = try costs(depth: 20, leaves: 1_000)
    let deep = try costs(depth: 220, leaves: 1_000)
    // Each of these is a call for each leaf.
    for (work, steps) in deep where work != "index" {
      // With a walk for each leaf, a level would take 200 times the 50 or so steps of a read.
      #expect(try (steps - #require(shallow[work])) / 200 < 2_500, "\(work)")
    }
  }

  @Test(arguments: ["a", "a/a"], [false, true])
  func aPathOfEqualNamesCostsItsLength(name: String, isOptimized: Bool) throws {
    func cost(length: Int) throws -> Int {
      let sandbox = try Sandbox()
      let counter = StepCounter()
      let tree = try counter.store(in: sandbox).defaultUser.tree()
      var builder = TreeSource.Builder()
      for node in 0..<length {
        try builder.add("\(node)", under: node == 0 ? nil : "\(node - 1)", name: name)
      }
      try tree.import(builder.build())
      if isOptimized { try tree.nodes.buildIndexes() }
      let path = repeatElement(name, count: length).joined(separator: "/")
      #expect(try tree.nodes.resolve([path]) == ["\(length - 1)"])
      return try counter.steps { try tree.nodes.resolve([path]) }
    }
    #expect(try cost(length: 1_600) < 5 * cost(length: 400))
  }

  @Test func anAccordionOpensManyBranchesForTheirPathOnce() throws {
    let sandbox = try Sandbox()
    let counter = StepCounter()
    let tree = try counter.store(in: sandbox).defaultUser.tree()
    try tree.import(
      TreeSource(count: 600) { $0 == 0 ? nil : $0 < 400 ? min($0 - 1, 199) : $0 - 200 })
    let outline = try tree.outline(root: "0")
    try outline.updateSettings { $0.expansion = .accordion }
    let one = try counter.steps { try outline.expand(["200"]) }
    #expect(try counter.steps { try outline.expand(ids(201..<400)) } < 5 * one)
    #expect(outline.count == 400)
    #expect(try outline.index(of: "599") == 399)
  }

  @Test func aReimportThatAddsALeafRecountsOnlyWhomAnAddWould() throws {
    let sandbox = try Sandbox()
    let counter = StepCounter()
    let store = try counter.store(in: sandbox)
    let tree = store.defaultUser.tree()
    func source(_ count: Int) throws -> TreeSource {
      try TreeSource(count: count) { $0 == 0 ? nil : ($0 - 1) / 10 }
    }
    try tree.import(source(1_005))
    for user in 0..<60 { try tree.of("\(user)").outline().select(ids(200 + user..<210 + user)) }
    let comparison = try counter.steps { try tree.import(source(1_005), options: .with(.replace)) }
    let reimport = try counter.steps { try tree.import(source(1_006), options: .with(.replace)) }
    let add = try counter.steps { try tree.edit { try $0.add("New", at: .under("100")) } }
    #expect(reimport < comparison + 2 * add)
    #expect(try store.check() == [])
  }

  @Test func aReimportPaysForADeepPathOnce() throws {
    func cost(depth: Int) throws -> Int {
      let sandbox = try Sandbox()
      let counter = StepCounter()
      let tree = try counter.store(in: sandbox).defaultUser.tree()
      try tree.import(source(depth: depth, leaves: 400))
      try tree.outline().select(ids(depth + 1...depth + 400))
      return try counter.steps {
        try tree.import(source(depth: depth, leaves: 490), options: .with(.replace))
      }
    }
    #expect(try (cost(depth: 220) - cost(depth: 20)) / 200 < 1_000)
  }

  @Test func aLargeGraftTakesItsWaitingMarksAndRecountsNobodyElse() throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree("A(a), B(b)")
    let large = try TreeSource(count: 2_500) { $0 == 0 ? nil : $0 / 50 }
    try tree.import(large, options: .with(.under("a")))
    try tree.of("ana").outline().select(["7", "2499"])
    try tree.of("bo").outline().select(["b"])
    try tree.edit { try $0.remove("0", recursively: true) }
    try sandbox.connection().execute(
      script: """
        CREATE TRIGGER spared BEFORE DELETE ON tally
        WHEN old.profile = (SELECT max(key) FROM profile) BEGIN SELECT raise(ABORT, 'recounted'); END
        """)
    try tree.import(large, options: .with(.under("a")))
    #expect(try tree.of("ana").outline().selectedCount() == 51)
    #expect(try sandbox.store().check() == [])
  }
}
