import EspalierSQLite
import Foundation
import TestSupport
import Testing

@testable import Espalier

/// P and Q are two devices of one user.
struct SyncTests {
  /// Carries messages as JSON, and lets a test meddle with the responses.
  struct Wire: SyncTransport {
    let peer: Store
    var meddle: @Sendable (inout SyncResponse) throws -> Void = { _ in }

    func response(to request: SyncRequest) async throws -> SyncResponse {
      var response = try await peer.response(
        to: JSONDecoder().decode(SyncRequest.self, from: JSONEncoder().encode(request)))
      try meddle(&response)
      return try JSONDecoder().decode(SyncResponse.self, from: JSONEncoder().encode(response))
    }
  }

  let year: Int64 = 365 * 86_400_000
  let p: Sandbox
  let q: Sandbox

  init() throws {
    p = try Sandbox()
    q = try Sandbox()
    for device in [p, q] { _ = try device.tree("A(a), B(b), C(c)") }
  }

  /// Opens the store only for the moment, so that its file can be copied and replaced.
  func on<Value>(_ device: Sandbox, clockLead: Int64 = 0, _ body: (Outline) throws -> Value) throws
    -> Value
  {
    let store = try store(device, clockLead: clockLead)
    let value = try body(store.defaultUser.tree().outline())
    try store.close()
    return value

  }

  func store(_ device: Sandbox, clockLead: Int64 = 0, batch: Int = 100) throws -> Store {
    try device.store {
      $0.tuning.watchesForCommits = false
      $0.syncBatchSize = batch
      $0.clock = { WallClock.millisecondsSince1970() + clockLead }
    }
  }

  @discardableResult
  func sync(_ starter: Sandbox, _ peer: Sandbox) throws -> [Int] {
    let summary = try store(starter).defaultUser.sync(with: store(peer))
    return [summary.sent, summary.received]
  }

  func expectOnBoth(_ ids: String) throws {
    for device in [p, q] {
      #expect(try on(device) { try $0.ids() } == ids)
      #expect(try store(device).check() == [])
    }
  }

  @Test func aFastClockCannotFreezeAFlag() throws {
    _ = try on(p, clockLead: 5 * year) { try $0.expand(["A"]) }
    try sync(q, p)
    _ = try on(q) { try $0.collapse(["A"]) }
    try sync(p, q)
    try expectOnBoth("A B C")
  }

  @Test(arguments: ["P starts", "Q starts", "repair"])
  func stampsFromAClockThatWasACenturyFastAreRenewed(way: String) throws {
    _ = try on(q) { try $0.expand(["C"]) }
    try sync(p, q)
    _ = try on(p, clockLead: 101 * year) { try $0.expandAll() }
    #expect(refusal { try store(p, clockLead: 101 * year).defaultUser.sync(with: store(q)) } != nil)
    _ = try on(p) { try $0.collapse(["B", "C"]) }
    _ = try on(p) { try $0.expand(["C"]) }
    _ = try on(q) { try $0.select(["b"]) }
    #expect(try store(p).check().map(\.isRepairable) == [true])
    if way == "repair" { try store(p).repair() }
    _ = try way == "Q starts" ? sync(q, p) : sync(p, q)
    try expectOnBoth("A a B C c")
    #expect(try on(p) { try $0.selectedNodes().map(\.id) } == ["b"])
    _ = try on(q) { try $0.collapse(["A"]) }
    try sync(p, q)
    try expectOnBoth("A B C c")
  }

  @Test func marksThatLostToAFarStampAreFetchedAgain() throws {
    _ = try on(p, clockLead: 101 * year) { try $0.collapseAll() }
    _ = try on(q, clockLead: year) { try $0.expand(["A"]) }
    // It takes Q's mark, drops it as dead, and is then refused.
    #expect(refusal { try store(p, clockLead: 101 * year).defaultUser.sync(with: store(q)) } != nil)
    try sync(p, q)
    try expectOnBoth("A a B C")
  }

  @Test func aClockIsJudgedByItselfAndNotByItsStamps() throws {
    _ = try on(p, clockLead: year) { try $0.expand(["A"]) }
    let day = Duration.seconds(86_400)
    #expect(try store(q).defaultUser.sync(with: store(p, clockLead: year)).clockLead > day * 364)
    #expect(try store(p, clockLead: year).defaultUser.sync(with: store(q)).clockLag > day * 364)
    let third = try Sandbox()
    try sync(third, q)
    _ = try on(q) { try $0.expand(["B"]) }
    _ = try on(third) { try $0.selectAll() }
    let summary = try store(third).defaultUser.sync(with: store(q))
    #expect(summary.received == 1)
    #expect(summary.clockLead < day)
    #expect(summary.clockLag < day)
  }

  @Test(arguments: [true, false])
  func aRestoredBackupLosesNothing(restoredSideStarts: Bool) throws {
    let (starter, peer) = restoredSideStarts ? (p, q) : (q, p)
    _ = try on(p) { try $0.collapse(["A"]) }
    try sync(starter, peer)
    let backup = try Data(contentsOf: URL(filePath: p.storePath))
    _ = try on(p) { try $0.expand(["B"]) }
    try sync(starter, peer)
    try backup.write(to: URL(filePath: p.storePath))
    _ = try on(p) { try $0.expand(["C"]) }
    try sync(starter, peer)
    try expectOnBoth("A B b C c")
  }

  @Test func aCopyOfAFileIsADeviceOfItsOwn() throws {
    _ = try on(p) { try $0.collapse(["C"]) }
    try Data(contentsOf: URL(filePath: p.storePath)).write(to: URL(filePath: q.storePath))
    _ = try on(p) { try $0.expand(["A"]) }
    _ = try on(q) { try $0.expand(["B"]) }
    #expect(try sync(p, q) == [1, 2])
    try expectOnBoth("A a B b C")
  }

  @Test func theLaterAccordionAndSingleSelectionWin() throws {
    for (device, node, lead) in [(p, "A", 0), (q, "B", 5)] as [(Sandbox, NodeID, Int64)] {
      try on(device, clockLead: lead) { outline in
        try outline.updateSettings {
          $0.expansion = .accordion
          $0.selection = .single
        }
        try outline.expand([node])
        try outline.select([node])
      }
    }
    try sync(p, q)
    try expectOnBoth("A B b C")
    for device in [p, q] { #expect(try on(device) { try $0.selectedNodes().map(\.id) } == ["B"]) }
  }

  @Test func anEarlierCollapseAllArrivesUnderLaterExpands() throws {
    for device in [p, q] {
      try store(device).defaultUser.tree().import(
        TreeSource("A(B(c)), D(d)"), options: .with(.replace))
    }
    _ = try on(p) { try $0.collapseAll() }
    _ = try on(q, clockLead: 5) { try $0.expand(["A", "B"]) }
    try sync(p, q)
    try expectOnBoth("A B c D")
    #expect(try on(q, \.count) == 4)
  }

  @Test func onlyNewMarksTravelAndAnIdleSyncWritesNothing() throws {
    _ = try on(p) { try $0.expand(["A", "B", "A"]) }
    _ = try on(q) { try $0.select(["c"]) }
    #expect(try sync(p, q) == [2, 2])
    let before = try [p.contents(), q.contents()]
    #expect(try sync(p, q) == [0, 0])
    #expect(try [p.contents(), q.contents()] == before)
    _ = try on(q) { try $0.toggle("A") }
    #expect(try sync(p, q) == [0, 1])
  }

  @Test func anOpenOutlineGetsASyncAsRowChanges() async throws {
    let local = try p.store()
    let outline = try local.defaultUser.tree().outline()
    var signals = outline.refreshSignals().makeAsyncIterator()
    _ = try on(q) { try $0.expand(["B"]) }
    try await local.defaultUser.sync(through: Wire(peer: store(q)), peer: "q")
    await signals.next()
    let changes = try outline.refresh()
    #expect(changes.removed == [])
    #expect(changes.inserted == [2..<3])
    #expect(changes.updated == [1..<2])
  }

  @Test func aStoreWithoutNodesRelaysMarksForEveryTreeOfOneUser() throws {
    let relay = try Sandbox()
    _ = try on(p) { try $0.expand(["A"]) }
    try store(p).defaultUser.tree(named: "second").outline().selectAll()
    try store(p).user(named: "private").tree().outline().expandAll()
    #expect(try store(relay).defaultUser.sync(with: store(p)).receivedWithoutNode == 1)
    #expect(try sync(q, relay) == [0, 2])
    try expectOnBoth("A a B C")
    #expect(try store(relay).userNames() == ["default"])
  }

  @Test func marksThatAreDeadForGoodAreCollectedAndNotSent() throws {
    try on(p) { outline in
      try outline.expand(["A", "B"])
      try outline.select(["a"])
      try outline.collapseAll()
      try outline.expand(["C"])
      try outline.collapse(["C"], recursively: true)
    }
    #expect(try sync(p, q) == [5, 0])
    #expect(try p.connection().integer("SELECT count(*) FROM mark") == 5)
    #expect(try store(p).check() == [])
  }

  @Test func anInterruptedSyncKeepsItsBatchesAndResumes() async throws {
    struct Lost: Error {}
    _ = try on(q) { try $0.expand(["A", "B", "C"]) }
    let flaky = Wire(peer: try store(q)) { if !$0.more { throw Lost() } }
    await #expect(throws: Lost.self) {
      try await store(p, batch: 2).defaultUser.sync(through: flaky, peer: "q")
    }
    #expect(try on(p, \.count) == 5)
    #expect(
      try await store(p).defaultUser.sync(through: Wire(peer: store(q)), peer: "q").received == 1)
    try expectOnBoth("A a B b C c")
  }

  @Test(arguments: 0..<6)
  func aBadResponseIsRefusedWhole(fault: Int) async throws {
    _ = try on(q) { try $0.expand(["A"]) }
    let farFuture = MarkValue(
      stamp: (WallClock.millisecondsSince1970() + 101 * year) << StampClock.randomBits, isOn: true)
    let wire = Wire(peer: try store(q)) { response in
      switch fault {
      case 0: response.version = 2
      case 1: response.id = "another"
      case 2: response.cursor = ""
      case 4: response.kinds = []
      case 3:
        response.changes.append(
          Change(tree: "main", node: "B", flag: .open, reach: .own, value: farFuture))
      default:
        let long = Change(
          tree: "main", node: NodeID(String(repeating: "x", count: 4_000)), flag: .open,
          reach: .own, value: MarkValue(stamp: 1, isOn: true))
        response.changes += Array(repeating: long, count: 600)
      }
    }
    await #expect(throws: EspalierError.self) {
      try await store(p).defaultUser.sync(through: wire, peer: "q")
    }
    #expect(try store(p).userNames() == [])
  }

  @Test func aPeerThatNeverGetsOnEndsTheSync() async throws {
    _ = try on(q) { try $0.expand(["A"]) }
    for wire in [
      Wire(peer: try store(q)) { $0.more = true },
      Wire(peer: try store(q)) {
        $0.restarted = true
        $0.more = true
      },
    ] {
      await #expect(throws: EspalierError.self) {
        try await store(p).defaultUser.sync(through: wire, peer: "q")
      }
    }
  }

  @Test func aPeerSendsOnlyTheKindsAskedForAndIgnoresNewMembers() throws {
    _ = try on(q) { try $0.expand(["A"]) }
    let json =
      #"{"version":1,"id":"1","user":"default","kinds":["node"],"limit":9,"changes":[],"later":{}}"#
    var request = try JSONDecoder().decode(SyncRequest.self, from: Data(json.utf8))
    #expect(try store(q).database.answer(request).changes == [])
    request.kinds.append("mark")
    #expect(try store(q).database.answer(request).changes.map(\.node) == ["A"])
  }

  @Test func aCursorInAPrunedRunStartsOverOnce() throws {
    for node in ["A", "B", "C"] as [NodeID] {
      _ = try on(q) { try $0.expand([node]) }
      if node == "A" { try sync(p, q) }
    }
    try RunRepository(connection: q.connection(), user: 1).prune(keeping: 1)
    #expect(try sync(p, q) == [0, 3])
    #expect(try sync(p, q) == [0, 0])
  }

  @Test func aRemovedUserIsRefilled() throws {
    _ = try on(p) { try $0.expand(["A"]) }
    try sync(p, q)
    for device in [q, p] {
      try store(device).removeUser(named: "default")
      try sync(p, q)
      try expectOnBoth("A a B C")
    }
  }
}
