import Espalier
import TestSupport
import Testing

/// What the history says, and for how long.
struct HistoryTests {
  @Test(arguments: KeptTree.Kind.allCases)
  func eachEditIsListedNewestFirst(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "F(a, b), H")
    let start = tree.clock.read()
    try tree.ana.add("c", under: "F")
    try tree.ana.rename("a", to: "x")
    try tree.ana.setData(of: "a", to: #"{"k":1}"#)
    try tree.ana.move("b", under: "H")
    try tree.ana.edit { try $0.move("c", to: .before("a")) }
    try tree.ana.remove("F")
    try tree.ana.restore("F")
    let entries = try tree.nodes.history(since: start)
    #expect(
      entries.lines == [
        "restored F >", "removed F >", "reordered c >", "moved b F>H", #"data a >{"k":1}"#,
        "renamed a a>x", "added c >F",
      ])
    #expect(entries.map(\.nodeCount) == [3, 3, 1, 1, 1, 1, 1])
    #expect(entries.map(\.step.number) == Set(entries.map(\.step.number)).sorted(by: >))
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func aStepIsATransactionThatChangedSomething(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "a, b")
    let start = tree.clock.read()
    try tree.bo.edit {
      try $0.rename("a", to: "x")
      try $0.rename("b", to: "y")
    }
    let end = tree.clock.read()
    try tree.ana.rename("a", to: "x")
    let failure = refusal {
      try tree.ana.edit {
        try $0.rename("a", to: "z")
        try $0.remove("missing")
      }
    }
    #expect(failure?.code == .nodeNotFound)
    let entries = try tree.nodes.history(since: start)
    let step = try tree.ana.lastStep()
    #expect(entries.map(\.step) == [step, step])
    #expect(step.author == "bo")
    #expect((start...end).contains(step.time))
  }

  @Test(arguments: KeptTree.Kind.allCases) func entriesCanBeChosen(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "a, b")
    try tree.bo.rename("a", to: "x")
    try tree.bo.rename("b", to: "y")
    try tree.ana.remove("a")
    #expect(try tree.nodes.history(of: "a").map(\.kind) == [.removed, .renamed, .added])
    #expect(try tree.nodes.history(by: "bo").lines == ["renamed b b>y", "renamed a a>x"])
    #expect(try tree.nodes.history(of: "a", by: "bo").lines == ["renamed a a>x"])
    #expect(try tree.nodes.history(limit: 2).lines == ["removed a >", "renamed b b>y"])
    #expect(try tree.nodes.history(limit: 0).isEmpty)
    #expect(try tree.nodes.history(since: tree.clock.read()).isEmpty)
  }

  @Test func othersStepsArriveWithTheirAuthorsAndTimes() async throws {
    let team = try await Team("F(a), H")
    try team.q.rename("H", to: "Herbs")
    team.clock.pass(days: 1)
    try team.q.remove("F")
    let times = try team.q.nodes.history().map(\.step.time)
    team.clock.pass(days: 1)
    try await team.sync()
    let entries = try team.p.nodes.history(by: "bo")
    #expect(entries.lines == ["removed F >", "renamed H H>Herbs"])
    #expect(entries.map(\.step.time) == times)
    #expect(entries.map(\.step.sender) == [nil, nil])
    #expect(try team.p.nodes.trash().map(\.step.author) == ["bo"])
    #expect(try team.p.nodes.trash().map(\.nodeCount) == [2])
    #expect(try team.q.nodes.history().count == 2)
  }

  @Test func aStepThatAnotherUserSentNamesBoth() async throws {
    let team = try await Team("a")
    try team.p.of("cy").rename("a", to: "x")
    try await team.sync()
    #expect(try team.q.lastStep().author == "cy")
    #expect(try team.q.lastStep().sender == "ana")
  }

  @Test(arguments: KeptTree.Kind.allCases)
  func stepsAndRemovalsExpireAfterThirtyDays(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "Fruit(apple), H")
    #expect(try tree.nodes.keepDays() == 30)
    try tree.ana.remove("Fruit")
    tree.clock.pass(days: 29)
    try tree.ana.rename("H", to: "x")
    #expect(try tree.ana.trashIDs() == ["Fruit"])
    tree.clock.pass(days: 2)
    #expect(try tree.ana.trashIDs() == [])
    #expect(try tree.nodes.history().lines == ["renamed H H>x"])
    #expect(refusal { try tree.ana.restore("Fruit") }?.code == .nodeNotFound)
    try tree.ana.rename("H", to: "Herbs")
    #expect(try tree.shown() == "H")
    try tree.store.close()
    #expect(try tree.sandbox.words(among: "Fruit", "apple", "Herbs") == ["Herbs"])
  }

  @Test(arguments: KeptTree.Kind.allCases) func theDaysCanBeChanged(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "a, b, c")
    try tree.nodes.setKeepDays(100)
    try tree.ana.remove("a")
    tree.clock.pass(days: 90)
    try tree.ana.remove("b")
    #expect(try tree.ana.trashIDs() == ["b", "a"])
    try tree.nodes.setKeepDays(7)
    #expect(try tree.nodes.keepDays() == 7)
    try tree.nodes.setKeepDays(100)
    #expect(try tree.ana.trashIDs() == ["b"])
    #expect(refusal { try tree.nodes.setKeepDays(-1) }?.code == .invalidInput)
    #expect(try tree.store.user(named: "ana").tree(named: "other").nodes.keepDays() == 30)
  }

  @Test(arguments: KeptTree.Kind.allCases) func zeroDaysKeepNothing(kind: KeptTree.Kind) throws {
    let tree = try KeptTree(kind, "apple, banana, cherry")
    try tree.ana.remove("apple")
    try tree.nodes.setKeepDays(0)
    try tree.ana.remove("banana")
    #expect(try tree.ana.trashIDs() == [])
    #expect(try tree.nodes.history().isEmpty)
    #expect(refusal { try tree.ana.undoStep() }?.code == .notAllowed)
    try tree.store.close()
    #expect(try tree.sandbox.words(among: "apple", "banana", "cherry") == ["cherry"])
  }

  @Test func loadsAndUnloadsAreNotKept() async throws {
    /// Lists fewer children once some are loaded.
    struct Shrinking: ChildProvider {
      func children(for request: ChildRequest) -> ChildPage {
        let ids: [NodeID] = request.parent.childCount == 0 ? ["a", "b"] : ["a"]
        return ChildPage(children: ids.map { ChildPage.Child(id: $0, name: $0.text) })
      }
    }
    let tree = try Store.temporary().defaultUser.tree(childProvider: Shrinking())
    try tree.edit { try $0.add("F", id: "F", isLazy: true) }
    try await tree.nodes.loadChildren(of: "F")
    #expect(try tree.nodes.notation() == "F(a, b)")
    try await tree.nodes.reloadChildren(of: "F")
    #expect(try tree.nodes.notation() == "F(a)")
    try tree.nodes.unloadChildren(of: "F")
    #expect(try tree.nodes.history().lines == ["added F >"])
    #expect(try tree.trashIDs() == [])
  }
}
