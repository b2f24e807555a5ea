import Espalier
import TestSupport
import Testing

/// A synced tree neither passes to another user, nor loses work, by accident.
struct OwnershipTests {
  private let devices: Devices
  private var store: Store { devices.stores[0] }
  private var next: UserTree { store.user(named: "bo").tree() }

  init() throws {
    devices = try Devices("A(a)")
    try devices.p.add("diary")
    try devices.sync()
  }

  @Test(arguments: [true, false])
  func theNextPersonDoesNotTakeOverTheTree(isRemoved: Bool) throws {
    if isRemoved { try store.removeUser(named: "default") }
    #expect(refusal { try next.startSyncing() }?.code == .noAccess)
    for mode in [JoinMode.keep, .merge] {
      #expect(refusal { try next.join(from: devices.stores[1], mode: mode) }?.code == .noAccess)
    }
    #expect(try store.user(named: "bo").sync(with: devices.stores[1]).trees == [])
  }

  @Test func aRemovedUsersTreeIsTakenOverOnRequest() throws {
    try store.removeUser(named: "default")
    try next.startSyncing(force: true)
    #expect(try store.user(named: "bo").sync(with: devices.stores[1]).trees.count == 1)
  }

  @Test func theNextPersonStartsAfreshOnceTheTreeIsRemoved() throws {
    try store.removeUser(named: "default")
    try store.removeTree(named: "main")
    try next.startSyncing()
    #expect(try next.nodes.notation() == "")
  }

  @Test func unsentChangesStopEveryRemoval() throws {
    try devices.p.rename("a", to: "unsent")
    let calls: [() throws -> Void] = [
      { try store.removeTree(named: "main") }, { try devices.p.nodes.stopSyncing() },
      { try store.removeUser(named: "default") },
    ]
    for call in calls {
      #expect(refusal(call)?.description.contains(#"1 change to "main" not yet sent"#) == true)
    }
    try devices.sync()
    #expect(try devices.q.nodes.node("a")?.name == "unsent")
    #expect(try store.removeTree(named: "main").count == 1)
  }

  @Test func aStoreThatOnlyAnswersKnowsWhatItsPeerHas() throws {
    try devices.q.rename("a", to: "unsent")
    #expect(refusal { try devices.q.nodes.stopSyncing() }?.code == .wouldLose)
    try devices.sync(startedBy: 1)
    try devices.p.nodes.stopSyncing()
  }

  @Test func unsentChangesStayGuardedOnceTheUserWhoSyncedThemIsGone() throws {
    try next.startSyncing(force: true)
    try devices.p.rename("a", to: "unsent")
    try store.removeUser(named: "default")
    #expect(refusal { try store.removeTree(named: "main") }?.code == .wouldLose)
  }

  @Test func lostValuesStopARemovalUntilTheyAreCleared() throws {
    try devices.p.rename("a", to: "mine")
    try devices.q.rename("a", to: "theirs")
    try devices.sync()
    #expect(refusal { try devices.p.nodes.stopSyncing() }?.code == .wouldLose)
    try devices.p.nodes.clearConflicts()
    try devices.p.nodes.stopSyncing()
    #expect(try devices.p.nodes.origin() == nil)
  }

  @Test func aSyncOfOneTreeHoldsBackOtherMarksOnlyUntilAWholeSync() throws {
    let users = devices.stores.map { $0.user(named: "default") }
    for (user, id) in zip(users, ["here", "there"] as [NodeID]) {
      let other = user.tree(named: "other")
      try other.import(TreeSource("here, there"))
      try other.outline().select([id])
    }
    try devices.p.outline().select(["a"])
    let limited = try users[0].sync(only: "main", with: devices.stores[1])
    #expect(limited.sent == 2)
    #expect(limited.received == 0)
    #expect(try devices.q.outline().selectedCount() > 0)
    #expect(
      try users.map { try $0.tree(named: "other").outline().selectedCount() } == [1, 1])
    try devices.sync()
    #expect(
      try users.map { try $0.tree(named: "other").outline().selectedCount() } == [2, 2])
    let idle = try users[0].sync(only: "main", with: devices.stores[1])
    #expect(idle.sent + idle.received == 0)
  }
}
