import Espalier
import TestSupport
import Testing

@Suite(.serialized)
struct StatusTests {
  private let devices: Devices

  init() throws {
    devices = try Devices("A(a), B")
  }

  @Test(arguments: [0, 30]) func unsentStepsAreCountedEvenWhereTheyOverwriteEachOther(keepDays: Int)
    throws
  {
    try devices.p.nodes.setKeepDays(keepDays)
    try devices.p.rename("a", to: "first")
    #expect(try devices.p.status().unsentSteps == 1)
    #expect(try devices.p.status().lastSync == nil)
    try devices.sync()
    #expect(try devices.p.status().unsentSteps == 0)

    for name in ["second", "third"] { try devices.p.rename("a", to: name) }
    try devices.p.edit { editor in
      try editor.add("x")
      try editor.remove("B")
    }
    try devices.p.edit { _ in }
    try devices.p.outline().select(["a"])
    #expect(try devices.p.status().unsentSteps == 3)
    try devices.sync(startedBy: 1)
    #expect(try [devices.p, devices.q].map { try $0.status().unsentSteps } == [0, 0])
  }

  @Test func aTitleSurvivesEachSwitchAndTheLatestWins() throws {
    let plain = devices.stores[0].defaultUser.tree(named: "plain")
    try plain.setTitle("Kept")
    try plain.startSyncing()
    #expect(try plain.nodes.title() == "Kept")
    try plain.nodes.stopSyncing()
    #expect(try plain.nodes.title() == "Kept")

    try devices.p.setTitle("Earlier")
    try devices.q.setTitle("Later")
    try devices.sync()
    #expect(try devices.p.nodes.title() == "Later")
    try devices.p.setTitle("")
    let log = try devices.p.log()
    try devices.q.nodes.apply(log.changes, origin: log.origin)
    #expect(try devices.q.nodes.title() == nil)
    #expect(
      refusal { try devices.p.setTitle(String(repeating: "x", count: 1_025)) }?.code
        == .limitExceeded)
  }

  @Test func aSyncNamesATreeThatOnlyAnotherUserSyncs() async throws {
    let bo = devices.stores[0].user(named: "bo")
    #expect(try bo.sync(with: devices.stores[1]).treesOfOtherUsers == ["main"])
    #expect(try await bo.sync(through: devices.stores[1], peer: "q").treesOfOtherUsers == ["main"])
  }

  @Test func aStoreListsNoTreeThatItIsNotAskedAbout() async throws {
    var request = TreeRequest(.wait, user: "bo", tree: nil)
    request.digest = "0-0"
    #expect(try await devices.stores[1].response(to: request).trees == nil)
  }
}
