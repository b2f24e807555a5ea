import Espalier
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(2)))
struct LazyLoadingTests {
  /// Hands each request to the test, which answers when it likes.
  actor Provider: ChildProvider {
    typealias Call = (request: ChildRequest, answer: CheckedContinuation<ChildPage, any Error>)

    private(set) var asked: [String] = []
    private var calls: [Call] = []
    private var waiter: CheckedContinuation<Call, Never>?

    func children(for request: ChildRequest) async throws -> ChildPage {
      asked.append("\(request.parent.id)\(request.pageToken.map { "@\($0)" } ?? "")")
      return try await withCheckedThrowingContinuation { answer in
        if let waiter {
          waiter.resume(returning: (request, answer))
        } else {
          calls.append((request, answer))
        }
        waiter = nil
      }
    }

    func nextCall() async -> Call {
      calls.isEmpty ? await withCheckedContinuation { waiter = $0 } : calls.removeFirst()
    }

    func answer(_ ids: [NodeID], lazy: Bool = false, next: String? = nil) async {
      let children = ids.map { ChildPage.Child(id: $0, name: $0.text, isLazy: lazy) }
      await nextCall().answer.resume(returning: ChildPage(children: children, nextPageToken: next))
    }
  }

  struct Offline: Error {}

  let sandbox: Sandbox
  let provider = Provider()
  let tree: UserTree

  init() throws {
    sandbox = try Sandbox()
    tree = try sandbox.store().defaultUser.tree(childProvider: provider)
    try tree.edit {
      try $0.add("A", id: "A", isLazy: true)
      try $0.add("Z", id: "Z")
    }
  }

  /// Refreshes on each signal until the first row's state and the count are as given, reading
  /// only that row.
  func wait(for state: Row.LoadState, count: Int, in outline: Outline) async throws {
    var signals = outline.refreshSignals().makeAsyncIterator()
    var shown = try outline.row(at: 0).loadState
    while shown != state || outline.count != count, await signals.next() != nil {
      let changes = try outline.refresh()
      let fresh = try outline.row(at: 0).loadState
      try #require(fresh == shown || changes.updated.first?.lowerBound == 0)
      shown = fresh
    }
  }

  @Test func readingAnOpenRowLoadsOneLevel() async throws {
    let outline = try tree.outline()
    let row = try outline.row(at: 0)
    #expect(row.loadState == .unloaded)
    #expect(!row.isLeaf)
    try outline.expandAll()
    #expect(await provider.asked == [])
    try await wait(for: .loading, count: 2, in: outline)
    await provider.answer(["a1", "a2"], lazy: true)
    try await wait(for: .loaded, count: 4, in: outline)
    #expect(await provider.asked == ["A"])
    _ = try outline.row(at: 2)
    #expect(await provider.nextCall().request.parent.id == "a2")
  }

  @Test func theNextPageLoadsWhenTheLastChildIsRead() async throws {
    let outline = try tree.outline()
    try outline.select(["A"])
    try outline.expand(["A"])
    try await wait(for: .loading, count: 2, in: outline)
    await provider.answer(["a1", "a2"], next: "2")
    try await wait(for: .unloaded, count: 4, in: outline)
    try outline.deselect(["a1", "a2"])
    #expect(try outline.row(at: 0).check == .mixed)
    #expect(try outline.selectedCount() == 0)
    #expect(await provider.asked == ["A"])
    _ = try outline.row(at: 2)
    await provider.answer([], next: "3")
    await provider.answer(["a2", "a3"])
    try await wait(for: .loaded, count: 5, in: outline)
    #expect(await provider.asked == ["A", "A@2", "A@3"])
    #expect(try outline.selectedNodes().map(\.id) == ["a3"])
    #expect(try sandbox.store().check() == [])
  }

  @Test func twoExpandsLoadOnce() async throws {
    let first = try tree.outline()
    let second = try tree.of("other").outline()
    for outline in [first, second, first] {
      try outline.expand(["A"])
      _ = try outline.rows(in: 0...)
    }
    await provider.answer([])
    try await wait(for: .loaded, count: 2, in: second)
    #expect(try second.row(at: 0).isLeaf)
    #expect(await provider.asked == ["A"])
  }

  @Test func aBranchOpenedElsewhereLoadsToo() async throws {
    let outline = try tree.outline()
    try sandbox.store().defaultUser.tree().outline().expand(["A"])
    try await wait(for: .loading, count: 2, in: outline)
    await provider.answer(["a"])
    try await wait(for: .loaded, count: 3, in: outline)
  }

  @Test func aFailedLoadWaitsToBeRetried() async throws {
    let outline = try tree.outline()
    try outline.expand(["A"])
    _ = try outline.row(at: 0)
    await provider.nextCall().answer.resume(throwing: Offline())
    try await wait(for: .failed, count: 2, in: outline)
    #expect(tree.nodes.loadError(of: "A") is Offline)
    #expect(await provider.asked == ["A"])
    try outline.toggle("A")
    try outline.toggle("A")
    try await wait(for: .loading, count: 2, in: outline)
    await provider.answer(["a"])
    try await wait(for: .loaded, count: 3, in: outline)
  }

  @Test func aCancelledLoadStoresNothingAndCanBeRetried() async throws {
    let cancelled = Task { [tree] in try await tree.nodes.loadChildren(of: "A") }
    let late = await provider.nextCall()
    cancelled.cancel()
    await #expect(throws: CancellationError.self) { try await cancelled.value }
    late.answer.resume(returning: ChildPage(children: [ChildPage.Child(id: "stale", name: "")]))
    async let retry: Void = tree.nodes.loadChildren(of: "A")
    await provider.answer(["a"])
    try await retry
    #expect(try tree.node("stale") == nil)
    #expect(try tree.node("a")?.parent == "A")
    #expect(tree.nodes.loadError(of: "A") == nil)
  }

  @Test func aPageThatListsAnIDTwiceIsRefusedWhole() async throws {
    let load = Task { [tree] in try await tree.nodes.loadChildren(of: "A") }
    await provider.answer(["a", "Z", "a"])
    let error = await #expect(throws: EspalierError.self) { try await load.value }
    #expect(error?.code == .duplicateID)
    #expect(try tree.node("a") == nil)
  }

  @Test func aLazyRootLoadsByItself() async throws {
    let outline = try tree.outline(root: "A")
    await provider.answer(["a"])
    for await _ in outline.refreshSignals() where try outline.refresh().count == 1 { break }
    #expect(try outline.ids() == "a")
  }

  @Test func aRootThatIsALeafStartsNoLoad() throws {
    let outline = try tree.outline(root: "Z")
    try outline.refresh()
    tree.nodes.cancelLoading(of: "Z")
    #expect(tree.nodes.loadError(of: "Z") == nil)
  }

  @Test func aCallerThatGivesUpLeavesTheTablesLoadRunning() async throws {
    let outline = try tree.outline()
    try outline.expand(["A"])
    try await wait(for: .loading, count: 2, in: outline)
    let waiter = Task { [tree] in try await tree.nodes.loadChildren(of: "A") }
    await Task.yield()
    waiter.cancel()
    await #expect(throws: CancellationError.self) { try await waiter.value }
    await provider.answer(["a"])
    try await wait(for: .loaded, count: 3, in: outline)
  }

  @Test func aTableThatReadsOnlyNewRowsGetsEveryPage() async throws {
    struct Pages: ChildProvider {
      func children(for request: ChildRequest) -> ChildPage {
        let page = request.parent.childCount
        return ChildPage(
          children: [ChildPage.Child(id: "a\(page)", name: "")],
          nextPageToken: page < 39 ? "\(page)" : nil)
      }
    }
    let outline = try sandbox.store().defaultUser.tree(childProvider: Pages()).outline()
    try outline.expand(["A"])
    _ = try outline.row(at: 0)
    for await _ in outline.refreshSignals() {
      for range in try outline.refresh().inserted { _ = try outline.rows(in: range) }
      if outline.count == 42 { break }
    }
    #expect(try outline.row(at: 40).id == "a39")
  }

  @Test func onlyAFewNodesLoadAtATime() async throws {
    try tree.edit { editor in for _ in 0..<19 { try editor.add("", isLazy: true) } }
    let outline = try tree.outline()
    try outline.expandAll()
    _ = try outline.rows(in: 0...)
    var calls: [Provider.Call] = []
    for _ in 0..<8 { calls.append(await provider.nextCall()) }
    #expect(await provider.asked.count == 8)
    for call in calls { call.answer.resume(throwing: Offline()) }
    for _ in 8..<20 { await provider.answer([]) }
    try await wait(for: .failed, count: 21, in: outline)
    try outline.expandAll()
    #expect(tree.nodes.loadError(of: "A") == nil)
  }
}
