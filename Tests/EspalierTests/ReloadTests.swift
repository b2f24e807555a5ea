import Espalier
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(2)))
struct ReloadTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
  }

  func tree(_ listings: Listings, loading ids: [NodeID] = []) async throws -> UserTree {
    let tree = try sandbox.store().defaultUser.tree(childProvider: listings, loadsTopNodes: true)
    try await tree.nodes.loadTopNodes()
    for id in ids { try await tree.nodes.loadChildren(of: id) }
    return tree
  }

  @Test func aReloadGivesTheFewestRowChangesAndKeepsFlags() async throws {
    let listings = Listings([nil: ["A", "z"], "A": ["a", "B", "c"], "B": ["b"]])
    let tree = try await tree(listings, loading: ["A", "B"])
    let outline = try tree.outline()
    try outline.expandAll()
    try outline.select(["b"])
    await listings.list(["new", "B", "c"], under: "A")
    try await tree.nodes.reloadChildren(of: "A")
    let changes = try outline.refresh()
    #expect(changes.removed == [1..<2])
    #expect(changes.inserted == [1..<2])
    #expect(changes.newIndex(ofRowAt: 3) == 3)
    #expect(try outline.ids() == "A new B b c z")
    #expect(try outline.check(of: "b") == .on)
  }

  @Test func aFileThatIsListedElsewhereMovesThere() async throws {
    let listings = Listings([nil: ["A", "B"], "A": ["F"], "F": ["x"], "B": ["b", "F"]])
    #expect(try await tree(listings, loading: ["A", "F", "B"]).nodes.notation() == "A, B(b, F(x))")
    #expect(try sandbox.store().check() == [])
  }

  @Test func aReloadStartsOverWhereATokenIsRefusedAndSweepsAtTheLastPage() async throws {
    let listings = Listings([nil: ["A"], "A": ["a", "b", "c", "d", "e"]], pageSize: 2)
    let tree = try await tree(listings, loading: ["A"])
    await listings.list(["x", "y", "b", "z", "e"], under: "A")
    await #expect(throws: Listings.Offline.self) { try await tree.nodes.loadChildren(of: "A") }
    try await tree.nodes.reloadChildren(of: "A")
    #expect(try tree.nodes.notation() == "A…(x, y, a, b)")
    #expect(tree.nodes.loadError(of: "A") == nil)
    try await tree.nodes.loadChildren(of: "A")
    #expect(try tree.nodes.notation() == "A…(x, y, b, z, a)")
    try await tree.nodes.loadChildren(of: "A")
    #expect(try tree.nodes.notation() == "A(x, y, b, z, e)")
    #expect(try sandbox.store().check() == [])
  }

  @Test func anUnchangedListingWritesNothing() async throws {
    let listings = Listings(
      [nil: ["A"], "A": ["a", "B", "EMPTY", "C"], "B": ["b"], "EMPTY": []], pageSize: 3)
    let tree = try await tree(listings, loading: ["A", "A", "B", "EMPTY"])
    let observer = try sandbox.connection()
    let version = try observer.integer("PRAGMA data_version")
    try await tree.nodes.reloadChildren(of: nil, recursively: true)
    #expect(try observer.integer("PRAGMA data_version") == version)
    #expect(try tree.nodes.notation() == "A(a, B(b), EMPTY, C…)")
  }

  @Test(arguments: [
    "throws", "hangs", "repeats a token", "never ends", "lists an id twice", "lists an ancestor",
  ])
  func aBadProviderGivesAFailedRowAndTheOldRowsStay(fault: String) async throws {
    let listings = Listings(
      [nil: ["T"], "T": ["A"], "A": ["a"]], timeout: .seconds(fault == "hangs" ? 2 : 60))
    let tree = try await tree(listings, loading: ["T", "A"])
    let outline = try tree.outline()
    try outline.expandAll()
    await listings.fail { request in
      let child = ChildPage.Child(id: fault == "lists an ancestor" ? "T" : "x", name: "x")
      switch fault {
      case "throws": throw Listings.Offline()
      case "hangs": return await withUnsafeContinuation { _ in }
      case "repeats a token": return ChildPage(children: [child], nextPageToken: "again")
      case "never ends":
        return ChildPage(children: [], nextPageToken: "\(UInt64.random(in: 0 ... .max))")
      default: return ChildPage(children: fault == "lists an id twice" ? [child, child] : [child])
      }
    }
    await #expect(throws: (any Error).self) { try await tree.nodes.reloadChildren(of: "A") }
    try outline.refresh()
    #expect(try outline.ids() == "T A a")
    #expect(try outline.row(for: "A")?.loadState == .failed)
    await listings.fail(nil)
    await listings.list(["b"], under: "A")
    try await tree.nodes.loadChildren(of: "A")
    try outline.refresh()
    #expect(try outline.ids() == "T A b")
    #expect(try outline.row(for: "A")?.loadState == .loaded)
  }

  @Test func aRecursiveReloadGetsPastAFailureAndAFolderThatBecameAFile() async throws {
    let listings = Listings([nil: ["A", "B", "C", "D"], "A": ["a"], "B": ["b"], "C": ["c"]])
    let tree = try await tree(listings, loading: ["A", "B", "C"])
    await #expect(throws: Listings.Offline.self) { try await tree.nodes.loadChildren(of: "D") }
    await listings.list(["z"], under: "C")
    await listings.list(["d"], under: "D")
    await listings.fail { request in
      guard request.parentID != "B" else { throw Listings.Offline() }
      guard request.parentID == nil else { return nil }
      return ChildPage(
        children: ["A", "B", "C", "D"].map {
          ChildPage.Child(id: $0, name: $0.text, isLazy: $0 != "A")
        })
    }
    let revision = try tree.nodes.revision()
    await #expect(throws: Listings.Offline.self) {
      try await tree.nodes.reloadChildren(of: nil, recursively: true)
    }
    #expect(try tree.nodes.notation() == "A, B(b), C(z), D(d)")
    #expect(tree.nodes.loadError(of: "B") != nil)
    #expect(
      try tree.nodes.nodeChanges(after: revision).changes.contains(NodeChange(.changed, id: "D")))
  }

  @Test func aReloadThatItsCallerGivesUpIsNoFailure() async throws {
    let listings = Listings([nil: ["A"], "A": ["a"]])
    let tree = try await tree(listings, loading: ["A"])
    let (asked, ask) = AsyncStream<Void>.makeStream()
    await listings.fail { _ in
      ask.finish()
      return await withUnsafeContinuation { _ in }
    }
    let reload = Task { try await tree.nodes.reloadChildren(of: "A") }
    for await _ in asked {}
    reload.cancel()
    await #expect(throws: CancellationError.self) { try await reload.value }
    #expect(tree.nodes.loadError(of: "A") == nil)
  }

  @Test(arguments: [2, 40])
  func pagesAfterAReloadKeepTheirOrderBeforeAChildThatIsGone(pageSize: Int) async throws {
    let names = (0..<4 * pageSize).map { "a\($0)" }
    let listings = Listings([nil: ["A"], "A": ["gone"] + names], pageSize: pageSize)
    let tree = try await tree(listings, loading: ["A"])
    await listings.list(names, under: "A")
    try await tree.nodes.reloadChildren(of: "A")
    for _ in 1...3 {
      #expect(try tree.nodes.children(of: "A").last?.id == "gone")
      try await tree.nodes.loadChildren(of: "A")
    }
    #expect(try tree.nodes.children(of: "A").map(\.name) == names)
    #expect(try sandbox.store().check() == [])
  }

  @Test func aReloadDoesNotWaitForAPageThatHangs() async throws {
    let listings = Listings([nil: ["A"], "A": ["a", "b"]], pageSize: 1, timeout: .seconds(600))
    let tree = try await tree(listings, loading: ["A"])
    let (asked, ask) = AsyncStream<Void>.makeStream()
    await listings.fail { request in
      guard request.pageToken != nil else { return nil }
      ask.finish()
      return await withUnsafeContinuation { _ in }
    }
    async let page: Void = tree.nodes.loadChildren(of: "A")
    for await _ in asked {}
    await listings.list(["c"], under: "A")
    try await tree.nodes.reloadChildren(of: "A")
    try await page
    #expect(try tree.nodes.notation() == "A(c)")
  }

  @Test func theTopNodesLoadAsTheyAreScrolledTo() async throws {
    let tree = try sandbox.store().defaultUser.tree(
      childProvider: Listings([nil: ["a", "b", "c"]], pageSize: 2), loadsTopNodes: true)
    let outline = try tree.outline()
    try await eventually {
      try outline.refresh().count == 2 && outline.rootLoadState() == .unloaded
    }
    try await eventually {
      try outline.refresh()
      return try outline.ids() == "a b c" && outline.rootLoadState() == .loaded
    }
    #expect(try tree.nodes.statistics().lazyCount == 0)
    #expect(try sandbox.store().check() == [])
  }

  @Test(arguments: [3, 1_200])
  func unloadingKeepsTheMarks(count: Int) async throws {
    let tree = try await tree(
      Listings([nil: ["A", "z"], "A": (0..<count).map { "a\($0)" }]), loading: ["A"])
    let outline = try tree.outline()
    try outline.expand(["A"])
    try outline.select(["a1"])
    try tree.nodes.unloadChildren(of: "A")
    #expect(try outline.refresh().newIndex(ofRowAt: count + 1) == 1)
    #expect(try tree.nodes.notation() == "A…, z")
    try await tree.nodes.loadChildren(of: "A")
    try outline.refresh()
    #expect(try outline.selectedNodes().map(\.id) == ["a1"])
    #expect(try sandbox.store().check() == [])
  }

  @Test func aLargeReloadReplacesOnlyItsOwnRows() throws {
    let tree = try sandbox.tree("top, A(a), B(moved), end")
    let outline = try tree.outline()
    try outline.expandAll()
    var table = try TableDouble(outline)
    var builder = TreeSource.Builder()
    for id in ["moved", "a"] + (0..<1_200).map({ NodeID("n\($0)") }) {
      try builder.add(id, name: id.text)
    }
    #expect(
      try tree.import(builder.build(), options: .with(.replacing(under: "A")))
        == ImportSummary(added: 1_200, changed: 1))
    let changes = try outline.refresh()
    try table.apply(changes, from: outline)
    #expect(changes.removed == [1..<3, 4..<5])
    #expect(try sandbox.store().check() == [])
  }

  @Test func anExceptionInsideAnUnloadedNodeShowsAsMixed() throws {
    let other = try Store.temporary().user(named: "ana")
    try other.tree().import(TreeSource("T(A(a, b))"))
    try other.tree().outline().select(["a", "A"])
    try other.tree().outline().deselect(["a"])
    let here = try sandbox.store().user(named: "ana")
    try here.tree().edit {
      try $0.add("A", id: "A", at: .under($0.add("T", id: "T")), isLazy: true)
    }
    try here.sync(with: other.store)
    let outline = try here.tree().outline()
    try outline.expandAll()
    #expect(try outline.rows(in: 0...).map(\.check) == [.mixed, .mixed])
    #expect(
      try here.tree().selectionRules().map {
        "\($0.id ?? "") \($0.reach.rawValue) \($0.isSelected)"
      } == [
        "A below true", "A self false", "T self false", "a self false", "a below false",
      ])
  }
}
