import Espalier
import Foundation
import TestSupport
import Testing

/// Suspension, live sync over an app's transport, flags that stay on a device, and state without nodes.
@Suite(.timeLimit(.minutes(2)))
struct PhoneLifeTests {
  @Test func aStateIsSignalledAfterACommitAndUntilItsStoreCloses() async throws {
    let store = try Store.temporary()
    let state = store.user(named: "ana").tree().state
    var signals = state.changeSignals().makeAsyncIterator()
    try state.setAllExpanded(true)
    #expect(await signals.next() != nil)
    try store.close()
    var later = 0
    while await signals.next() != nil { later += 1 }
    #expect(later <= 1)
  }

  /// Knows nothing of cursors, and fails at first.
  actor Push: LiveSyncTransport {
    let server: Store
    private var failures = 1

    init(server: Store) {
      self.server = server
    }

    func response(to request: SyncRequest) async throws -> SyncResponse {
      failures -= 1
      guard failures < 0 else { throw Listings.Offline() }
      return try await server.response(to: request)
    }

    func waitForChanges(user: String, after cursor: String) async throws -> String? {
      _ = try await server.waitForChanges(user: user, after: cursor)
      return nil
    }
  }

  let sandbox: Sandbox
  let store: Store

  init() throws {
    sandbox = try Sandbox()
    store = try sandbox.store()
    try store.defaultUser.tree().import(TreeSource("A(a, b), B(c)"))
  }

  /// The last connection to close removes the side files.
  var isLetGo: Bool { (try? sandbox.contents().keys.sorted()) == ["espalier.db"] }

  @Test func aSuspendedStoreHoldsNothingAndCatchesUpAfterwards() async throws {
    let outline = try store.defaultUser.tree().outline()
    let idle = try store.user(named: "bo").tree().outline()
    var signals = outline.refreshSignals().makeAsyncIterator()
    try outline.expand(["A"])
    try store.suspend()
    #expect(isLetGo)
    #expect(outline.count == 4)
    #expect(refusal { try outline.ids() }?.code == .suspended)
    #expect(refusal { try store.treeNames() }?.code == .suspended)
    try sandbox.store { $0.tuning.watchesForCommits = false }.defaultUser.tree().outline().expand([
      "B"
    ])
    try store.resume()
    await signals.next()
    #expect(try outline.refresh().count == 5)
    #expect(try idle.ids() == "A B")
    try store.close()
    while await signals.next() != nil {}
    #expect(isLetGo)
    #expect(refusal { try store.resume() }?.code == .closed)
    #expect(refusal { try idle.ids() }?.code == .closed)
  }

  @Test(arguments: [false, true])
  func aWriteThatIsUnderWayOrWaitingIsRolledBack(isWaiting: Bool) throws {
    let rival = try sandbox.connection()
    if isWaiting { try rival.execute("BEGIN IMMEDIATE") }
    let begun = DispatchSemaphore(value: 0)
    let ended = DispatchSemaphore(value: 0)
    let code = Locked<EspalierError.Code?>(nil)
    Thread { [store] in
      if isWaiting { begun.signal() }
      let error = refusal {
        try store.defaultUser.tree().edit { editor in
          begun.signal()
          while true { try editor.add("more") }
        }
      }
      code.withLock { $0 = error?.code }
      ended.signal()
    }.start()
    begun.wait()
    try store.suspend()
    ended.wait()
    try store.resume()
    #expect(code.withLock { $0 } == .suspended)
    #expect(try store.defaultUser.tree().nodes.statistics().nodeCount == 5)
  }

  @Test func aLiveSyncRunsOverAnAppsTransportAndWaitsOutASuspension() async throws {
    let server = try Store.temporary()
    let here = store.user(named: "ana")
    let there = server.user(named: "ana").tree().state
    let link = Task<Void, any Error> {
      try await here.keepInSync(through: Push(server: server), peer: "mine")
    }
    try here.tree().outline().expand(["A"])
    try await eventually { try there.isExpanded("A", under: []) }
    try store.suspend()
    try there.setSelected(true, for: "B", under: [])
    try await Task.sleep(for: .milliseconds(100))
    #expect(isLetGo)
    try store.resume()
    try await eventually { try here.tree().outline().check(of: "c") == .on }
    try store.close()
    let ending = await link.result
    #expect(refusal { try ending.get() }?.code == .closed)
  }

  @Test(arguments: [false, true])
  func aFlagThatIsLeftOutStaysPutAndCatchesUpLater(startsHere: Bool) throws {
    let here = store.user(named: "ana")
    let there = try Store.temporary().user(named: "ana")
    func sync() throws -> SyncSummary {
      try startsHere
        ? here.sync(with: there.store) : there.sync(with: store)
    }
    func flags(_ user: UserStore) throws -> [Bool] {
      let state = user.tree().state
      return try [
        state.isExpanded("A", under: []), state.isExpanded("B", under: []),
        state.isSelected("a", under: ["A"]),
      ]
    }
    try here.tree().setSyncedFlags(.selected)
    try there.tree().state.setExpanded(true, for: "B", under: [])
    _ = try sync()
    try here.tree().outline().expand(["A"])
    try there.tree().state.setSelected(true, for: "A", under: [])
    _ = try sync()
    #expect(try flags(here) == [true, false, true])
    #expect(try flags(there) == [false, true, true])
    try here.tree().setSyncedFlags(.all)
    _ = try sync()
    #expect(try flags(here) == [true, true, true])
    #expect(try flags(there) == [true, true, true])
    #expect(try sync().sent == 0)
    #expect(try store.check() == [])
  }

  @Test(arguments: zip(ExpansionPolicy.allCases, SelectionMode.allCases))
  func stateAloneAgreesWithAnOutline(policy: ExpansionPolicy, mode: SelectionMode) throws {
    let stored = store.user(named: "ana").tree()
    let bare = try Store.temporary().user(named: "ana").tree()
    for tree in [stored, bare] {
      try tree.updateSettings {
        $0.expansion = policy
        $0.selection = mode
      }
    }
    let outline = try stored.outline()
    let nodes = try stored.nodes.descendants(of: nil)
    var random = SeededRandom(seed: 1)
    for _ in 0..<30 {
      let node = random.pick(nodes)
      let isOn = random.oneIn(2)
      let above = node.parent.map { [$0] } ?? []
      if node.childCount > 0, random.oneIn(2) {
        _ = try isOn ? outline.expand([node.id]) : outline.collapse([node.id])
        try bare.state.setExpanded(isOn, for: node.id, under: above)
      } else {
        _ = try isOn ? outline.select([node.id]) : outline.deselect([node.id])
        try bare.state.setSelected(isOn, for: node.id, under: above)
      }
      for node in nodes {
        let above = node.parent.map { [$0] } ?? []
        let check = try bare.state.check(of: node.id, under: above) { id in
          nodes.filter { $0.parent == id }.map(\.id)
        }
        #expect(try check == outline.check(of: node.id))
        #expect(try bare.state.isExpanded(node.id, under: above) == outline.isExpanded(node.id))
      }
    }
    #expect(try bare.nodes.statistics().nodeCount == 0)
  }
}
