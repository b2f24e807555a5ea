import Espalier
import TestSupport
import Testing

struct ViewTests {
  let sandbox: Sandbox
  let tree: UserTree

  init() throws {
    sandbox = try Sandbox()
    tree = try sandbox.tree(
      TreeSource(
        "News(World, Local(Town)), Blogs(b10, b9), Old(Gone)",
        data: [
          "World": #"{"unread":5}"#, "Local": #"{"unread":1}"#, "Town": #"{"unread":0}"#,
          "b10": #"{"unread":"4"}"#, "b9": #"{"unread":4}"#, "Old": #"{"muted":true}"#,
          "Gone": #"{"unread":9}"#,
        ]))
    try tree.outline().expandAll()
  }

  private func outline(_ definition: ViewDefinition, root: NodeID? = nil) throws -> Outline {
    try tree.defineView("mine", as: definition)
    return try tree.outline(root: root, view: "mine")
  }

  private func sums(_ outline: Outline) throws -> String {
    try outline.rows(in: 0...).map { "\($0.id) \($0.sums["unread"] ?? -1)" }.joined(separator: ", ")
  }

  private func order(of values: [String?], sort: ViewDefinition.Sort, descending: Bool = false)
    throws -> String
  {
    let tree = try sandbox.store().defaultUser.tree(named: "values")
    var builder = TreeSource.Builder()
    for (index, value) in values.enumerated() {
      try builder.add("\(index)", name: "", data: value.map { #"{"v":\#($0)}"# })
    }
    try tree.import(builder.build(), options: .with(.replace))
    try tree.defineView("mine", as: ViewDefinition(sort: sort, descending: descending))
    return try tree.outline(view: "mine").ids()
  }

  @Test func hidingComesFirstAndTheRestKeepTheirAncestors() throws {
    let outline = try outline(
      ViewDefinition(where: ["unread>0"], hiding: ["muted=true"], sums: ["unread"]))
    #expect(try sums(outline) == "News 6, World 5, Local 1, Blogs 8, b10 4, b9 4")
    #expect(try outline.row(for: "Local")?.isLeaf == true)
    #expect(try outline.sums() == ["unread": 14])
    #expect(
      refusal { try outline.toggle("Gone") }?.description == #"the view "mine" leaves out "Gone""#)
    #expect(try outline.index(nearest: "Town") == 2)
    #expect(try outline.index(nearest: "Gone") == nil)
  }

  @Test func aSortIsStableInBothDirectionsAndStoresNothing() throws {
    let stored = try tree.nodes.notation()
    #expect(
      try outline(ViewDefinition(sort: .name)).ids()
        == "Blogs b9 b10 News Local Town World Old Gone")
    #expect(
      try outline(ViewDefinition(sort: .sum("unread"))).ids()
        == "News Local Town World Blogs b10 b9 Old Gone")
    #expect(
      try outline(ViewDefinition(sort: .sum("unread"), descending: true)).ids()
        == "Old Gone Blogs b10 b9 News World Local Town")
    #expect(try tree.nodes.notation() == stored)
  }

  @Test func numbersSortByValueBeforeTextAndTheMissingLast() throws {
    let values = [
      nil, #""b""#, "10", "-2", "1e-3", "-10.5", "0", #""9.5""#, #""A""#, "1e300", "-2.0", "null",
    ]
    #expect(try order(of: values, sort: .data("v")) == "5 3 10 6 4 7 2 9 8 1 0 11")
    #expect(
      try order(of: values, sort: .data("v"), descending: true) == "1 8 9 2 7 4 6 3 10 5 0 11")
    #expect(try order(of: values, sort: .sum("v")) == "5 3 10 0 1 6 8 9 11 4 7 2")
  }

  @Test func aChangedCountMovesItsFolderWithAllItsRows() throws {
    let outline = try outline(
      ViewDefinition(hiding: ["muted=true"], sort: .sum("unread"), descending: true))
    var table = try TableDouble(outline)
    #expect(try outline.ids() == "Blogs b10 b9 News World Local Town")
    try tree.edit { try $0.setData(of: "World", key: "unread", to: "50") }
    let changes = try outline.refresh()
    try table.apply(changes, from: outline)
    #expect(try sums(outline) == "News 51, World 50, Local 1, Town 0, Blogs 8, b10 4, b9 4")
    #expect((0..<7).map(changes.newIndex(ofRowAt:)) == [4, 5, 6, 0, 1, 2, 3])
  }

  @Test func aRootThatIsReorderedKeepsItsRows() throws {
    let outline = try outline(ViewDefinition(sort: .sum("unread")), root: "News")
    try tree.edit { try $0.setData(of: "World", key: "unread", to: "50") }
    let changes = try outline.refresh()
    #expect(changes.removed == [])
    #expect(changes.updated == [2..<3])
  }

  @Test func aRootThatIsLeftOutHasNoRowsUntilItIsBack() throws {
    let outline = try outline(ViewDefinition(hiding: ["muted=true"]), root: "Old")
    #expect(outline.count == 0)
    try tree.edit { try $0.setData(of: "Old", key: "muted", to: nil) }
    #expect(try outline.refresh().inserted == [0..<1])
  }

  @Test func tickingABranchTicksOnlyTheViewsNodes() throws {
    let outline = try outline(ViewDefinition(where: ["unread>1"]))
    try outline.select(["News"])
    #expect(try outline.check(of: "News") == .on)
    #expect(try tree.outline().check(of: "News") == .mixed)
    #expect(try tree.outline().selectedNodes().map(\.id) == ["World"])
    try tree.outline().select(["Town"])
    try outline.deselectAll()
    #expect(try tree.outline().selectedNodes().map(\.id) == ["Town"])
  }

  @Test(arguments: [
    ("0.1", "4.1"), ("-4", "0"), ("-4.25", "-0.25"), ("1e-30", "4"),
    ("1e44", "1" + String(repeating: "0", count: 44)),
    ("999999999.999999999", "1000000003.999999999"), ("1e45", "4"), ("1e99999999999", "4"),
    (#""1,200""#, "4"),
    ("[1]", "4"), ("true", "4"), (#""""#, "4"), (#"" 7 ""#, "11"),
  ])
  func noValueMakesAnEditFailAndTakingItAwayLeavesNoTrace(value: String, sum: String) throws {
    let outline = try outline(ViewDefinition(sums: ["unread"], sort: .sum("unread")))
    try tree.edit { try $0.setData(of: "b10", key: "unread", to: value) }
    try outline.refresh()
    #expect(try outline.row(for: "Blogs")?.sums["unread"]?.description == sum)
    try tree.edit { try $0.setData(of: "b10", key: "unread", to: "2") }
    try outline.refresh()
    #expect(try outline.row(for: "Blogs")?.sums["unread"] == 6)
    #expect(try sandbox.store().check() == [])
  }

  @Test func whatIsNoNumberIsReportedUntilThereIsAMark() throws {
    try tree.edit { try $0.setData(of: "b10", key: "unread", to: #""1,200""#) }
    #expect(
      try tree.defineView("mine", as: ViewDefinition(sums: ["unread"])).nonNumbers == [
        "unread": "1,200"
      ])
    let outline = try outline(ViewDefinition(sums: ["unread"], decimalMark: .point))
    #expect(try outline.row(for: "Blogs")?.sums["unread"] == 1_204)
  }

  @Test func declaringAViewAgainWritesNothingAndTakesNoLock() throws {
    let definition = ViewDefinition(
      where: ["unread>0"], hiding: ["muted=true"], sums: ["unread"], sort: .data("x"))
    try tree.defineView("mine", as: definition)
    let rival = try sandbox.connection()
    try rival.execute("BEGIN IMMEDIATE")
    let again = try sandbox.store { $0.busyTimeout = .zero }.defaultUser.tree()
    #expect(try again.defineView("mine", as: definition).nodeCount == 6)
    #expect(try again.views().map(\.definition) == [definition])
  }

  @Test func anOpenOutlineFollowsANewDefinitionAndARemoval() throws {
    let outline = try outline(ViewDefinition())
    var table = try TableDouble(outline)
    try tree.defineView("mine", as: ViewDefinition(where: ["unread=9"]))
    try table.apply(outline.refresh(), from: outline)
    #expect(try outline.ids() == "Old Gone")
    try tree.removeView("mine")
    try table.apply(outline.refresh(), from: outline)
    #expect(outline.count == 0)
    #expect(refusal { try outline.expandAll() }?.code == .nameNotFound)
    #expect(try sandbox.store().check() == [])
  }

  @Test func aViewIsOneUsersAndGoesWithThem() throws {
    let store = try sandbox.store()
    try store.user(named: "ana").tree().defineView("hers", as: ViewDefinition())
    #expect(refusal { try tree.outline(view: "hers") }?.code == .nameNotFound)
    try store.removeUser(named: "ana")
    #expect(try sandbox.connection().integer("SELECT count(*) FROM view_node") == 0)
    #expect(try store.check() == [])
  }

  @Test func malformedDefinitionsAndThosePastALimitAreRefused() throws {
    let malformed = [ViewDefinition(where: ["n>"]), ViewDefinition(hiding: ["n<1,200"])]
    for definition in malformed {
      #expect(refusal { try tree.defineView("v", as: definition) }?.code == .invalidInput)
    }
    let excessive = [
      ViewDefinition(sums: [""]), ViewDefinition(sums: (0...Limits.viewSums).map { "\($0)" }),
      ViewDefinition(where: Array(repeating: "a=b", count: Limits.viewTests + 1)),
    ]
    for definition in excessive {
      #expect(refusal { try tree.defineView("v", as: definition) }?.code == .limitExceeded)
    }
    for number in 1...Limits.views { try tree.defineView("\(number)", as: ViewDefinition()) }
    #expect(refusal { try tree.defineView("v", as: ViewDefinition()) }?.code == .limitExceeded)
    try tree.defineView("1", as: ViewDefinition(sort: .name))
    #expect(try tree.views().count == Limits.views)
  }

  @Test func aSearchKeepsToTheViewAndItsOrder() throws {
    let outline = try outline(ViewDefinition(hiding: ["muted=true"], sums: ["unread"], sort: .name))
    let rows = try outline.rows(in: 0..., filter: tree.makeFilter(matching: "o", view: "mine"))
    #expect(rows.map(\.id) == ["Blogs", "News", "Local", "Town", "World"])
    #expect(rows[1].sums == ["unread": 6])
    #expect(try tree.nextNode(matching: "o", from: "World", view: "mine")?.id == "Blogs")
  }

  @Test func aViewFollowsASyncAJoinAndTheTreesRemoval() throws {
    let other = try Store.temporary()
    try other.defaultUser.tree().defineView(
      "mine", as: ViewDefinition(where: ["unread>4"], sums: ["unread"]))
    let outline = try other.defaultUser.tree().outline(view: "mine")
    try tree.startSyncing()
    try other.defaultUser.tree().join(from: sandbox.store())
    try tree.edit { try $0.setData(of: "Town", key: "unread", to: "7") }
    try other.defaultUser.sync(with: sandbox.store())
    try outline.refresh()
    #expect(try sums(outline) == "News 13, World 5, Local 8, Town 7, Old 9, Gone 9")
    try other.removeTree(named: "main", force: true)
    #expect(try outline.refresh().count == 0)
    #expect(try other.check() == [])
  }

  @Test(.timeLimit(.minutes(2))) func pagesLoadInASortedView() async throws {
    let listings = Listings([nil: ["b", "A"], "A": ["z", "y", "x"]], pageSize: 2)
    let store = try Store.temporary()
    let tree = store.defaultUser.tree(childProvider: listings, loadsTopNodes: true)
    try tree.defineView("mine", as: ViewDefinition(sort: .name))
    let outline = try tree.outline(view: "mine")
    try outline.expandAll()
    try await eventually {
      try outline.refresh()
      return try outline.ids() == "A x y z b"
    }
    #expect(try store.check() == [])
  }

  @Test(arguments: [
    "DELETE FROM view_node WHERE size = 1", "UPDATE view_node SET sums = x'ff'",
    "UPDATE view_node SET size = 0",
    "UPDATE view_node SET position = -position WHERE parent > 0", "DELETE FROM view_node",
    "DROP TABLE view_node",
    "UPDATE node SET data = NULL", "DELETE FROM tally WHERE position = 1",
    "INSERT INTO view_node VALUES (5, 0, (1 << 40) + 99, 0, 1, 1, 0, 0, 0, 0, x'')",
  ])
  func aCheckFindsAWrongViewAndARepairMendsIt(damage: String) throws {
    try tree.defineView("mine", as: ViewDefinition(sums: ["unread"], sort: .name))
    try sandbox.connection().execute(script: damage)
    let store = try sandbox.store()
    #expect(try Set(store.check().map(\.isRepairable)) == [true])
    try store.repair()
    #expect(try store.check() == [])
    #expect(try tree.outline(view: "mine").ids() == "Blogs b9 b10 News Local Town World Old Gone")
  }

  @Test func theCostOfAnEditOrAWindowDoesNotGrowWithTheTree() throws {
    func costs(count: Int) throws -> [Int] {
      let counter = StepCounter()
      let tree = try counter.store(in: sandbox, name: "\(count).db").defaultUser.tree()
      var builder = TreeSource.Builder()
      for node in 0..<count {
        try builder.add(
          "\(node)", under: node < 2 ? nil : "\(node % 2)", name: "", data: #"{"n":\#(node % 97)}"#)
      }
      try tree.import(builder.build())
      try tree.defineView(
        "mine", as: ViewDefinition(where: ["n>0"], hiding: ["n=1000"], sort: .sum("n")))
      let outline = try tree.outline(view: "mine")
      try outline.expandAll()
      return try ["90", "0", "5"].map { value in
        try counter.steps { try tree.edit { try $0.setData(of: "50", key: "n", to: value) } }
      } + [
        counter.steps(of: outline.refresh),
        counter.steps { try outline.rows(in: count / 2..<count / 2 + 50) },
      ]
    }
    for (small, large) in try zip(costs(count: 500), costs(count: 8_000)) {
      #expect(large < 2 * small)
    }
  }

  @Test func aChainAsDeepAsTheLimitComesAndGoes() throws {
    let tree = try sandbox.store().defaultUser.tree(named: "chain")
    try tree.import(TreeSource(count: Limits.depth) { $0 == 0 ? nil : $0 - 1 })
    try tree.defineView("mine", as: ViewDefinition(where: ["n>0"], sums: ["n"]))
    try tree.edit { try $0.setData(of: "\(Limits.depth - 1)", key: "n", to: "3") }
    #expect(try tree.outline(view: "mine").row(at: 0).sums == ["n": 3])
    try tree.edit { try $0.setData(of: "\(Limits.depth - 1)", key: "n", to: nil) }
    #expect(try tree.outline(view: "mine").count == 0)
  }
}
