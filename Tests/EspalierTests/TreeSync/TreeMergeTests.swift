import Espalier
import EspalierBase
import EspalierReplication
import TestSupport
import Testing

/// P and Q act offline, in the order given, and then sync.
struct TreeMergeTests {
  @Test func equalImportsExchangeNoNodes() throws {
    let both = try Devices("A(a)")
    #expect(
      try both.stores[0].defaultUser.sync(with: both.stores[1]).trees == [
        TreeSyncSummary(tree: "main")
      ])
    #expect(try both.sync() == "A(a)")
  }

  @Test func theOlderMoveOfACycleGoesToTheTopAndStaysThere() throws {
    let both = try Devices("A, B")
    try both.p.move("A", under: "B")
    try both.q.move("B", under: "A")
    #expect(try both.sync() == "A(B)")
    #expect(try both.p.conflicts() == ["cycle A"])
    #expect(try both.q.conflicts() == ["cycle A"])
    try both.q.move("B", under: nil)
    #expect(try both.sync() == "A, B")
    #expect(try both.p.conflicts() == [])
  }

  @Test func workThatARemoverNeverSawKeepsItsFolder() throws {
    let both = try Devices("F(a, b)")
    try both.p.remove("F")
    try both.q.add("c", under: "F")
    #expect(try both.sync() == "F(c)")
    #expect(try both.p.conflicts() == ["kept F"])
    #expect(try both.q.conflicts() == ["kept F"])
    try both.p.remove("c")
    #expect(try both.sync() == "F")
  }

  @Test func aSubtreeThatWasMovedOutSurvivesWhole() throws {
    let both = try Devices("F(G(a), b), H")
    try both.q.move("G", under: "H")
    try both.p.remove("F")
    #expect(try both.sync() == "H(G(a))")
  }

  @Test func aRemovalIsNotUndoneByWorkElsewhere() throws {
    let both = try Devices("F(a), H")
    try both.p.remove("F")
    try both.q.rename("H", to: "h")
    #expect(try both.sync() == "H")
  }

  @Test func anOldExportRestoresWhatWasRemoved() throws {
    let both = try Devices("F(a), H")
    try both.p.remove("F")
    #expect(try both.sync() == "H")
    try both.p.import(TreeSource("F(a), H"), options: .with(.replace))
    #expect(try both.sync() == "F(a), H")
    #expect(try both.q.conflicts() == [])
  }

  @Test func runsOfAddsDoNotInterleave() throws {
    let both = try Devices("A")
    for id in ["p1", "q1", "p2", "q2"] {
      try (id < "q" ? both.p : both.q).add(NodeID(id), under: "A")
    }
    let merged = try both.sync()
    #expect(["A(p1, p2, q1, q2)", "A(q1, q2, p1, p2)"].contains(merged))
    #expect(try both.sync(startedBy: 1) == merged)
  }

  @Test func nodesAreOneByTheirIDAndNotTheirName() throws {
    let both = try Devices("A")
    for tree in [both.p, both.q] {
      try tree.edit { try $0.add("x") }
      try tree.add("y")
    }
    try both.sync()
    #expect(try both.p.nodes.descendants(of: nil).map(\.name).sorted() == ["A", "x", "x", "y"])
  }

  @Test(arguments: [0, 1]) func theLaterRenameWinsAndTheLoserIsTold(starter: Int) throws {
    let both = try Devices("a")
    try both.p.rename("a", to: "x")
    try both.q.rename("a", to: "y")
    try both.sync(startedBy: starter)
    #expect(try both.p.nodes.node("a")?.name == "y")
    #expect(try both.p.conflicts() == ["lost a name x"])
    #expect(try both.q.conflicts() == [])
    #expect(try both.p.nodes.clearConflicts().count == 1)
    #expect(try both.p.conflicts() == [])
  }

  @Test(arguments: [1, 8, 9, 20]) func aValueThatItsSuccessorSawIsNotLost(renames: Int) throws {
    let both = try Devices("a")
    try both.p.rename("a", to: "x")
    try both.sync()
    for turn in 0..<renames { try both.q.rename("a", to: "y\(turn)") }
    try both.sync()
    #expect(try both.p.conflicts() == [])
  }

  @Test func dataMergesKeyByKey() throws {
    let both = try Devices("a")
    try both.p.edit { try $0.setData(of: "a", to: #"{"l":1,"m":"p"}"#) }
    try both.q.edit { try $0.setData(of: "a", to: #"{"m":["q"],"k":2}"#) }
    try both.sync()
    #expect(try both.p.nodes.node("a")?.data == #"{"k":2,"l":1,"m":["q"]}"#)
    #expect(try both.p.conflicts() == [#"lost a data.m "p""#])
  }

  @Test func anOrphanWaitsAtTheTopForItsParent() throws {
    let both = try Devices("A")
    try both.p.add("b")
    let first = try both.p.log()
    try both.p.add("c", under: "b")
    try both.q.nodes.apply(both.p.log(since: first.cursor).changes, origin: first.origin)
    #expect(try both.q.nodes.node("c")?.level == 1)
    #expect(try both.q.conflicts() == ["orphan c"])
    try both.q.nodes.apply(first.changes, origin: first.origin)
    #expect(try both.q.nodes.notation() == "A, b(c)")
    #expect(try both.q.conflicts() == [])
  }

  @Test func aNodeThatTwoMovesPutPastTheDepthLimitGoesToTheTop() throws {
    // Three chains of 4,000.
    let both = try Devices(TreeSource(count: 12_000) { $0 % 4_000 == 0 ? nil : $0 - 1 })
    try both.p.move("4000", under: "3999")
    try both.q.move("8000", under: "7999")
    try both.sync()
    #expect(try both.p.conflicts() == ["depth 10000"])
    #expect(try both.q.nodes.statistics().depth == 10_000)
    try both.q.move("8000", under: nil)
    try both.sync()
    #expect(try both.p.nodes.children(of: nil).map(\.id).count == 3)
    #expect(try both.p.conflicts() == [])
  }

  @Test func aLargeRemovalTravelsAsSeveral() throws {
    let both = try Devices("F")
    try both.p.import(TreeSource(count: 5_100) { _ in nil }, options: .with(.under("F")))
    try both.sync()
    let cursor = try both.p.log().cursor
    try both.p.remove("F")
    #expect(try both.p.log(since: cursor).changes.count == 5_102)
    #expect(try both.sync() == "")
  }

  @Test func anUndoAndASortTravel() throws {
    let both = try Devices("F(c, a, b), H")
    let undo = try both.p.undoableEdit { try $0.remove("F", recursively: true) }.undo
    #expect(try both.sync() == "H")
    try both.p.undo(undo)
    try both.p.edit { try $0.sortChildren(of: "F") }
    #expect(try both.sync() == "F(a, b, c), H")
    #expect(try both.q.conflicts() == [])
  }

  @Test(arguments: [
    ("add", "F(B(n)), H", "F(a, B(b, n), c(d)), H"),
    ("rename", "F(B(b)), H", "F(a, B(b), c(d)), H"),
    ("move out", "H(B(b))", "F(a, c(d)), H(B(b))"),
  ])
  func aRemovalIsUndoneAroundWhatAMergeKept(work: String, merged: String, restored: String) throws {
    let both = try Devices("F(a, B(b), c(d)), H")
    let undo = try both.p.undoableEdit { try $0.remove("F", recursively: true) }.undo
    switch work {
    case "add": try both.q.add("n", under: "B")
    case "rename": try both.q.rename("b", to: "theirs")
    default: try both.q.edit { try $0.move("B", to: .under("H")) }
    }
    #expect(try both.sync() == merged)
    let redo = try both.p.undo(undo)
    #expect(try both.sync() == restored)
    #expect(try both.p.conflicts() == [])
    #expect(try both.q.conflicts() == [])
    #expect(try both.p.nodes.nodes(["b"])[0].name == (work == "rename" ? "theirs" : "b"))
    try both.p.undo(redo)
    #expect(try both.sync() == merged)
  }

  @Test func anUndoBringsBackMoreDataThanAnEditCouldWrite() throws {
    let both = try Devices("F(a)")
    let value = String(repeating: "x", count: 600_000)
    try both.p.edit { try $0.setData(of: "a", to: #"{"p":"\#(value)"}"#) }
    try both.q.edit { try $0.setData(of: "a", to: #"{"q":"\#(value)"}"#) }
    try both.sync()
    let merged = try both.p.nodes.nodes(["a"])
    let edits: [(inout TreeEditor) throws -> Void] = [
      { try $0.setData(of: "a", to: nil) }, { try $0.remove("a") },
      { try $0.remove("F", recursively: true) },
    ]
    for edit in edits {
      try both.p.undo(both.p.undoableEdit(edit).undo)
      try both.sync()
      #expect(try both.q.nodes.nodes(["a"]) == merged)
    }
  }

  @Test func manyNewNodesArriveAboveAnOldOne() throws {
    let both = try Devices("F, H(h)")
    let ids = (0..<20).map { NodeID("n\($0)") }
    for (id, parent) in zip(ids, ["F"] + ids) { try both.p.add(id, under: parent) }
    try both.p.add("last", under: "n19")
    try both.p.edit { try $0.move("H", to: .first(under: "n19")) }
    let expected = try both.p.nodes.notation()
    #expect(try both.sync() == expected)
    #expect(expected.contains("n19(H(h), last)"))
  }

  @Test func anOutlineKeepsItsFlagsThroughAMerge() throws {
    let both = try Devices("F(a, b), H")
    let outline = try both.q.of("bo").outline()
    try outline.expand(["F"])
    try outline.select(["a"])
    try both.p.edit { try $0.add("c", id: "c", at: .before("b")) }
    try both.sync()
    #expect(try outline.refresh().inserted == [2..<3])
    #expect(try outline.ids() == "F a c b H")
    #expect(try outline.check(of: "a") == .on)
  }

  @Test func stampsThatAreFarAheadAreMendedAlikeEverywhere() throws {
    let both = try Devices("a")
    let wrong = try both.sandboxes[0].store { $0.clock = { 8_000_000_000_000 } }
    try wrong.defaultUser.tree().edit { try $0.add("b", id: "b") }
    let log = try wrong.defaultUser.tree().log()
    try both.q.nodes.apply(log.changes, origin: log.origin)
    try both.q.rename("b", to: "later")
    #expect(try both.sync() == "a, b")
    #expect(try both.p.node("b")?.name == "later")
    #expect(try both.p.conflicts() == [])
  }

  @Test func anUndoThatEndsOnlyARemovalsPinsLeavesTheStoreWhole() throws {
    let both = try Devices("F(a(b)), H")
    let elsewhere = NodeKey(hashing: "x")
    let undo = Entry(Entry.Slot(.undo, elsewhere.number), .node(elsewhere), stamp: 2)
    let changes = [
      TreeChange(node: NodeKey(rank: 1), entries: [Entry(Entry.Slot(.removal), stamp: 2)]),
      TreeChange(node: NodeKey(.undo, 2), entries: [undo]),
    ]
    try both.p.nodes.apply(changes, origin: both.p.log().origin)
    try both.p.add("a", under: "H")
    #expect(try both.sync() == "H(a(b))")
  }

  @Test func aSyncedTreeCannotBeUnloaded() throws {
    let both = try Devices("F(a)")
    #expect(refusal { try both.p.edit { try $0.unloadChildren(of: "F") } }?.code == .treeIsSynced)
    try both.p.nodes.stopSyncing()
    try both.p.edit { try $0.unloadChildren(of: "F") }
    #expect(try both.stores[0].defaultUser.sync(with: both.stores[1]).skippedTrees == ["main"])
    #expect(try both.q.nodes.notation() == "F(a)")
  }
}
