import Espalier
import EspalierKit
import Observation
import TestSupport
import Testing

@MainActor @Suite(.timeLimit(.minutes(3)))
struct OutlineModelTests {
  let sandbox: Sandbox
  let store: Store
  let model: OutlineModel

  var ids: String { model.rows.map(\.id.text).joined(separator: " ") }

  init() throws {
    sandbox = try Sandbox()
    store = try sandbox.store { $0.busyTimeout = .milliseconds(20) }
    try store.defaultUser.tree().import(TreeSource("A(a, b), B(c)"))
    model = try OutlineModel(store.user(named: "ana").tree())
  }

  @Test func actionsQueueInOrderWhileAnotherWrites() async throws {
    let rival = try sandbox.connection()
    try rival.execute("BEGIN IMMEDIATE")
    for id in ["A", "B", "A", "A"] as [NodeID] { model.toggle(id) }
    model[isChecked: "A"] = true
    model[isChecked: "a"] = false
    try await Task.sleep(for: .milliseconds(200))
    #expect(ids == "A B")
    #expect(model[isExpanded: "A"])
    #expect(model[isChecked: "A"])
    #expect(model.pendingActionCount == 6)
    try rival.execute("ROLLBACK")
    await model.settle()
    #expect(ids == "A a b B c")
    #expect(model.check(of: "A") == .mixed)
    #expect(model.selectedCount == 1)
    #expect(!model.hasError)
  }

  @Test func itTellsItsObserversWhatAnotherConnectionCommits() async throws {
    let isTold = Locked(false)
    withObservationTracking {
      _ = model[isExpanded: "B"]
    } onChange: {
      isTold.withLock { $0 = true }
    }
    try sandbox.store().user(named: "ana").tree().outline().expand(["B"])
    try await eventually { isTold.withLock { $0 } }
    #expect(ids == "A B c")
  }

  @Test func aSearchOpensAFolderAndTicksOnlyItsMatches() async throws {
    model.searchText = "a"
    await model.settle()
    model[isExpanded: "A"] = true
    model.setMatchesChecked(true)
    model.edit { try $0.rename("c", to: "cat") }
    await model.settle()
    #expect(ids == "A a b B c")
    #expect(model.check(of: "A") == .mixed)
    #expect(model.selectedCount == 1)
    model.searchText = ""
    #expect(ids == "A B")
    #expect(!model.hasError)
  }

  @Test func aSearchFollowsEditsAndEndsWithItsText() async throws {
    model.searchText = "x"
    model.searchText = "c"
    await model.settle()
    #expect(ids == "B c")
    #expect(!model.isSearching)
    model.edit { try $0.rename("a", to: "cherry") }
    await model.settle()
    #expect(ids == "A a B c")
    #expect(model.row(for: "c")?.index == 3)
    model.searchText = ""
    #expect(ids == "A B")
  }

  @Test func aFailureIsStateAndLaterActionsGoOn() async throws {
    let failed = model.edit { try $0.remove("A") }
    model.undo(failed)
    model.undo(model.undo(model.edit { try $0.remove("B", recursively: true) }))
    await model.settle()
    #expect((model.error as? EspalierError)?.code == .hasChildren)
    #expect(ids == "A")
    model.hasError = false
    #expect(model.error == nil)
  }

  @Test func rowsSpanWindowsAndOldOnesNeverTrap() async throws {
    let tree = store.user(named: "ana").tree(named: "wide")
    try tree.import(TreeSource(count: 1_500) { _ in nil })
    let model = try OutlineModel(tree)
    let old = model.rows
    #expect(try Array(old.reversed()) == tree.outline().rows(in: 0...).reversed())
    try store.removeTree(named: "wide")
    await model.settle()
    #expect(model.rows.isEmpty)
    #expect(old[1_499].name == "")
    #expect(old[1_499].id != old[9_999].id)
  }

  @Test func aSuspensionIsNoError() async throws {
    try store.suspend()
    model.toggle("A")
    #expect(model.rows[0].name == "")
    try await Task.sleep(for: .milliseconds(50))
    try store.resume()
    await model.settle()
    #expect(ids == "A a b B")
    #expect(!model.hasError)
  }

  @Test func anEmptyFolderOpensAndCloses() async throws {
    let model = try OutlineModel(store.user(named: "ana").tree(), root: "A") { $0.id == "a" }
    for isOpen in [true, false] {
      model.toggle("a")
      await model.settle()
      #expect(model.row(for: "a").map { [$0.isLeaf, $0.isExpanded] } == [false, isOpen])
    }
  }

  @Test func aFailureOfTheTopNodesIsAnError() async throws {
    let listings = Listings([:])
    let model = try OutlineModel(
      store.user(named: "ana").tree(named: "far", childProvider: listings, loadsTopNodes: true))
    await model.settle()
    #expect(model.error is Listings.Offline)
    #expect(model.rootLoadState == .failed)
    await listings.list(["a"], under: nil)
    await model.reload()
    let rows = model.rows
    await model.settle()
    #expect(rows.map(\.name) == ["a"])
  }

  @Test func dataIsCodable() throws {
    struct Fruit: Codable, Equatable {
      var harvest = "May"
      var sizes = [1.5]
    }
    try store.defaultUser.tree().edit { try $0.setData(of: "A", encoding: Fruit()) }
    #expect(try store.defaultUser.tree().node("A")?.decodedData() == Fruit())
    #expect(try store.defaultUser.tree().node("B")?.decodedData(as: Fruit.self) == nil)
    #expect(
      refusal { try store.defaultUser.tree().edit { try $0.setData(of: "A", encoding: [1]) } }?.code
        == .invalidInput)
  }
}
