import Espalier
import TestSupport
import Testing

/// Undo, places, sorting and the feed of changes.
@Suite(.timeLimit(.minutes(2)))
struct OutlinerTests {
  let store: Store
  let tree: UserTree

  init() throws {
    store = try Store.temporary()
    tree = store.user(named: "ana").tree()
    try tree.import(TreeSource("A(a, B(b)), C"))
    try tree.outline().expandAll()
  }

  @Test(arguments: [
    "parent gone", "id taken", "children added", "cycle", "renamed", "moved", "named", "data set",
    "data given",
  ])
  func anUndoThatHasLostItsSenseIsRefusedWhole(cause: String) throws {
    let undo = try tree.undoableEdit { editor in
      try editor.remove("b")
      try editor.add("N", id: "N")
      try editor.move("a", to: .top)
      try editor.rename("C", to: "Renamed")
      try editor.setData(of: "B", to: #"{"n":1}"#)
    }.undo
    try tree.edit { editor in
      switch cause {
      case "parent gone": try editor.remove("B")
      case "id taken": try editor.add("b", id: "b")
      case "children added": try editor.add("n", at: .under("N"))
      case "renamed": try editor.rename("C", to: "Later")
      case "moved": try editor.move("a", to: .under("C"))
      case "named": try editor.rename("N", to: "Later")
      case "data given": try editor.setData(of: "N", to: #"{"n":2}"#)
      case "data set": try editor.setData(of: "B", to: #"{"n":2}"#)
      default: try editor.move("A", to: .under("a"))
      }
    }
    let before = try tree.nodes.descendants(of: nil)
    #expect(
      refusal { try tree.undo(undo) }?.description.hasPrefix("the edit can no longer be undone")
        == true)
    #expect(try tree.nodes.descendants(of: nil) == before)
  }

  @Test(arguments: [false, true])
  func aRedoneRemovalSparesLaterWorkDeepInItsSubtree(unloads: Bool) throws {
    let undo = try tree.undoableEdit {
      try unloads ? $0.unloadChildren(of: "A") : $0.remove("A", recursively: true)
    }.undo
    let redo = try tree.undo(undo)
    let renaming = try tree.undoableEdit { try $0.rename("b", to: "Later") }.undo
    #expect(refusal { try tree.undo(redo) }?.code == .changedSince)
    try tree.undo(renaming)
    try tree.undo(redo)
    #expect(try tree.nodes.descendants(of: nil).map(\.name) == (unloads ? ["A", "C"] : ["C"]))
  }

  @Test(arguments: [false, true])
  func editsOfDataAreUndoneInTurnWhateverTheOrderOfItsKeys(syncsInBetween: Bool) throws {
    if !syncsInBetween { try tree.startSyncing() }
    let adding = try tree.undoableEdit { try $0.add("N", id: "N", data: #"{"z":1,"a":2}"#) }.undo
    if syncsInBetween { try tree.startSyncing() }
    try tree.undo(tree.undoableEdit { try $0.setData(of: "N", to: #"{"m":3}"#) }.undo)
    try tree.undo(adding)
    #expect(try tree.nodes.notation() == "A(a, B(b)), C")
  }

  @Test func anUndoTakesWhatWasLoadedSinceButNothingThatSomebodyPlaced() async throws {
    let lazy = store.user(named: "ana").tree(childProvider: Listings(["B": ["loaded"]]))
    let undo = try lazy.undoableEdit { try $0.unloadChildren(of: "B") }.undo
    try await lazy.nodes.loadChildren(of: "B")
    try tree.edit { try $0.move("C", to: .under("B")) }
    #expect(refusal { try tree.undo(undo) }?.code == .hasChildren)
    try tree.edit { try $0.move("C", to: .top) }
    try tree.undo(undo)
    #expect(try tree.nodes.notation() == "A(a, B(b)), C")
  }

  @Test func aNodeThatIsOutdentedFromAmongItsSiblingsGoesAfterItsParent() throws {
    let place = try tree.outline().place(forDropAt: 1, level: 1, dragging: "a")
    try tree.edit { try $0.move("a", to: place) }
    #expect(try tree.nodes.notation() == "A(B(b)), a, C")
  }

  @Test func anUndoFindsItsPlaceAmongOtherSiblingsAndKeepsAPageToken() async throws {
    let lazy = store.user(named: "ana").tree(
      childProvider: Listings(["L": ["x", "y"]], pageSize: 1))
    try lazy.edit { try $0.add("L", id: "L", at: .under("B"), isLazy: true) }
    try await lazy.nodes.loadChildren(of: "L")
    let undo = try lazy.undoableEdit { try $0.remove("B", recursively: true) }.undo
    try tree.edit { try $0.add("last", id: "last", at: .under("A")) }
    try lazy.undo(undo)
    try await lazy.nodes.loadChildren(of: "L")
    #expect(try tree.nodes.notation() == "A(a, B(b, L(x, y)), last), C")
    #expect(
      refusal { try store.user(named: "ana").tree(named: "other").undo(undo) }?.code
        == .invalidInput)
  }

  @Test(arguments: [
    (0, 3, "x, A(a, B(b)), C"), (1, 1, "A(x, a, B(b)), C"), (2, 3, "A(a(x), B(b)), C"),
    (4, 1, "A(a, B(b)), x, C"),
    (4, 2, "A(a, B(b), x), C"), (4, 3, "A(a, B(b, x)), C"), (4, 9, "A(a, B(b(x))), C"),
    (5, 0, "A(a, B(b)), C, x"),
  ])
  func aDropGoesByItsRowAndLevel(row: Int, level: Int, result: String) throws {
    let place = try tree.outline().place(forDropAt: row, level: level)
    try tree.edit { try $0.add("x", id: "x", at: place) }
    #expect(try tree.nodes.notation() == result)
  }

  @Test(arguments: [(1, "A(a), B(b), C"), (2, "A(a, B(b)), C"), (4, "A(a(B(b))), C")])
  func aDropOnItselfIndentsOrOutdents(level: Int, result: String) throws {
    let place = try tree.outline().place(forDropAt: 4, level: level, dragging: "B")
    try tree.edit { try $0.move("B", to: place) }
    #expect(try tree.nodes.notation() == result)
  }

  @Test func anIndexPastTheSiblingsIsRefused() throws {
    #expect(
      refusal { try tree.edit { try $0.move("a", to: .at(2, under: "A")) } }?.code == .invalidInput)
    #expect(
      refusal { try tree.edit { try $0.add("x", at: .at(-1, under: nil)) } }?.code == .invalidInput)
  }

  @Test(arguments: [
    ("a10 A2 a02 b 10 2a", false, "2a 10 A2 a02 a10 b"), ("a10 A2 a02 b", true, "b a10 A2 a02"),
    ("1.10 1.2 1.9", false, "1.2 1.9 1.10"),
    ("ΩΜΕΓΑ2 ωμεγα1 Straße STRASSD", false, "STRASSD Straße ωμεγα1 ΩΜΕΓΑ2"),
    ("90071992547409931 90071992547409930", false, "90071992547409930 90071992547409931"),
  ])
  func namesSortAsPeopleExpect(names: String, descending: Bool, result: String) throws {
    try tree.edit { editor in
      for name in names.split(separator: " ") { try editor.add(String(name), at: .under("C")) }
      try editor.sortChildren(of: "C", descending: descending)
    }
    #expect(try tree.nodes.children(of: "C").map(\.name).joined(separator: " ") == result)
  }

  @Test(arguments: [(false, "3 2 0 4 1 5"), (true, "4 0 2 3 1 5")])
  func dataSortsByValueWithTheMissingLast(descending: Bool, result: String) throws {
    try tree.edit { editor in
      for (index, value) in ["10", "null", #""9.5""#, "-1", #""n/a""#].enumerated() {
        try editor.add("\(index)", at: .under("C"), data: #"{"a.b":\#(value)}"#)
      }
      try editor.add("5", at: .under("C"))
      try editor.sortChildren(of: "C", by: .data("a.b"), descending: descending)
    }
    #expect(try tree.nodes.children(of: "C").map(\.name).joined(separator: " ") == result)
  }

  @Test func theFeedNamesWhatAnyoneDid() async throws {
    var feed = try tree.nodes.nodeFeed().makeAsyncIterator()
    try tree.outline().toggle("A")
    try store.user(named: "bo").tree().edit { editor in
      try editor.add("n", id: "n")
      try editor.rename("a", to: "other")
      try editor.move("b", to: .top)
      try editor.remove("B")
    }
    try tree.import(TreeSource("1:x(y), z"), options: .with(.under("C")))
    #expect(
      try await feed.next()?.changes.map { "\($0.kind) \($0.id ?? "")" } == [
        "added n", "changed a", "moved b", "removed B", "added 1:x", "added z",
      ])
    try tree.edit { for _ in 0..<1_100 { try $0.add("many") } }
    #expect(try await feed.next()?.changes == [NodeChange(.replaced, id: nil)])
    try store.close()
    #expect(try await feed.next() == nil)
  }

  @Test(arguments: ["0", "null", "x", ""] as [NodeID])
  func exactIDsAreNeverTakenForTheTop(parent: NodeID) {
    let error = refusal {
      var builder = TreeSource.Builder(exactIDs: true)
      try builder.add("x", under: parent, name: "x")
      return try builder.build()
    }
    #expect(
      error?.code == (parent == "x" ? .cycle : parent == "" ? .limitExceeded : .missingParent))
  }
}
