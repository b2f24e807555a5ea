import Espalier
import TestSupport
import Testing

/// P and Q act offline, in the order given, and then sync through a hub. Either may be the first to sync.
struct ForgettingTests {
  @Test func whatCameAndWentBetweenTwoSyncsNeverLeavesAsText() async throws {
    let team = try await Team("Fruit(apple), Herbs")
    try team.p.add("quince", under: "Fruit")
    try team.p.remove("Fruit")
    #expect(try await team.sync() == "Herbs")
    #expect(try team.hubFiles.words(among: "Fruit", "apple", "quince", "Herbs") == ["Herbs"])
    #expect(try team.sandboxes[1].words(among: "quince", "Herbs") == ["Herbs"])
  }

  @Test(arguments: [0, 1]) func aKeptFolderIsSuppliedByADeviceThatHasIt(starter: Int) async throws {
    let team = try await Team("Fruit(apple, banana)")
    try team.q.add("cherry", under: "Fruit")
    try team.p.remove("Fruit")
    try team.p.nodes.emptyTrash()
    #expect(try await team.sync(startedBy: starter) == "Fruit(cherry)")
    #expect(try team.p.conflicts() == ["kept Fruit"])
    #expect(try team.q.conflicts() == ["kept Fruit"])
    #expect(try team.hubFiles.words(among: "apple", "banana", "cherry") == ["cherry"])
  }

  @Test(arguments: [0, 1]) func aSubtreeThatWasMovedOutSurvivesExpiry(starter: Int) async throws {
    let team = try await Team("F(G(a), b), H")
    try team.q.move("G", under: "H")
    try team.p.remove("F")
    try team.p.nodes.emptyTrash()
    #expect(try await team.sync(startedBy: starter) == "H(G(a))")
  }

  @Test(arguments: [0, 1]) func aRestoreRevertsNobodysWork(starter: Int) async throws {
    let team = try await Team("F(a, b), H")
    try team.p.remove("F")
    try team.q.rename("a", to: "x")
    try team.q.move("b", under: "H")
    try team.p.restore("F")
    #expect(try await team.sync(startedBy: starter) == "F(a), H(b)")
    #expect(try team.p.name(of: "a") == "x")
  }

  @Test(arguments: [0, 1]) func aRestoreLeavesAnothersRemovalStanding(starter: Int) async throws {
    let team = try await Team("F(a, b)")
    try team.p.remove("F")
    try team.q.remove("a")
    try team.p.restore("F")
    #expect(try await team.sync(startedBy: starter) == "F(b)")
  }

  @Test(arguments: [0, 1]) func twoRestoresOfOneRemovalBeatNoEdit(starter: Int) async throws {
    let team = try await Team("F(a)")
    try team.p.remove("F")
    #expect(try await team.sync() == "")
    try team.q.restore("F")
    try team.q.rename("a", to: "x")
    try team.p.restore("F")
    #expect(try await team.sync(startedBy: starter) == "F(a)")
    #expect(try team.p.name(of: "a") == "x")
  }

  @Test(arguments: [0, 1]) func whatTwoHaveRemovedNeedsTwoRestores(starter: Int) async throws {
    let team = try await Team("F(a)")
    try team.p.remove("F")
    try team.q.remove("F")
    try team.p.restore("F")
    #expect(try await team.sync(startedBy: starter) == "")
    try team.q.restore("F")
    #expect(try await team.sync(startedBy: starter) == "F(a)")
  }

  @Test(arguments: [0, 1]) func anOldNameStandsInForAForgottenOne(starter: Int) async throws {
    let team = try await Team("F")
    try team.q.add("c", under: "F")
    try team.p.rename("F", to: "Forgotten")
    try team.p.remove("F")
    try team.p.nodes.emptyTrash()
    #expect(try await team.sync(startedBy: starter) == "F(c)")
    #expect(try team.p.name(of: "F") == "F")
  }

  @Test(arguments: [0, 1]) func aKeptNodeIsLiftedPastAForgottenParent(starter: Int) async throws {
    let team = try await Team("H(F)")
    try team.q.add("c", under: "F")
    try team.p.add("G", under: "H")
    try team.p.move("F", under: "G")
    try team.p.remove("G")
    try team.p.nodes.emptyTrash()
    #expect(try await team.sync(startedBy: starter) == "H(F(c))")
    #expect(try team.p.conflicts().sorted() == ["kept F", "orphan F"])
    #expect(try team.q.conflicts().sorted() == ["kept F", "orphan F"])
  }

  @Test(arguments: [0, 1]) func aPurgeSparesOnlyNodesThatItNeverSaw(starter: Int) async throws {
    let team = try await Team("Fruit(apple)")
    try team.q.add("cherry", under: "Fruit")
    try team.q.rename("apple", to: "Russet")
    try team.p.remove("Fruit")
    try team.p.purge("Fruit")
    #expect(try await team.sync(startedBy: starter) == "cherry")
    #expect(try team.p.conflicts() == ["orphan cherry"])
    #expect(try team.q.conflicts().sorted() == ["lost apple name Russet", "orphan cherry"])
    #expect(try team.hubFiles.words(among: "Fruit", "apple", "Russet", "cherry") == ["cherry"])
  }

  @Test func aFoldersRemovalMayArriveBeforeItsChilds() throws {
    let both = try Devices("F")
    try both.p.add("c", under: "F")
    try both.sync()
    let start = try both.p.log().cursor
    try both.p.remove("c")
    let first = try both.p.log(since: start)
    try both.p.remove("F")
    try both.q.nodes.apply(both.p.log(since: first.cursor).changes, origin: first.origin)
    #expect(try both.q.nodes.notation() == "F(c)")
    try both.q.nodes.apply(first.changes, origin: first.origin)
    #expect(try both.q.nodes.notation() == "")
  }

  @Test func aForgottenIDComesBackWithoutItsChildren() async throws {
    let team = try await Team("F(a)")
    try team.p.remove("F")
    try await team.sync()
    for tree in [team.p, team.q] { try tree.nodes.emptyTrash() }
    try team.q.add("F")
    #expect(try await team.sync() == "F")
  }

  @Test func neitherAHubNorALaterJoinerHasOldText() async throws {
    let team = try await Team("Fruit(apple), Herbs")
    try team.q.add("quince", under: "Fruit")
    try team.q.setData(of: "quince", to: #"{"grower":"Hillside"}"#)
    try team.q.rename("Herbs", to: "Weeds")
    try await team.sync()
    #expect(try team.hubFiles.words(among: "apple", "quince", "Hillside", "Weeds").count == 4)
    try team.p.remove("Fruit")
    try team.p.rename("Herbs", to: "Spices")
    try await team.sync(team.p)
    let sandbox = try Sandbox()
    let joined = try await team.join(in: sandbox)
    #expect(try joined.trashIDs() == [])
    #expect(try joined.nodes.history().isEmpty)
    for files in [team.hubFiles, sandbox] {
      #expect(
        try files.words(among: "Fruit", "apple", "quince", "grower", "Hillside", "Weeds", "Spices")
          == ["Spices"])
    }
  }

  @Test func aRestoreReachesADeviceThatJoinedAfterTheRemoval() async throws {
    let team = try await Team("F(a, b), H")
    try team.p.remove("F")
    try await team.sync()
    let sandbox = try Sandbox()
    let joined = try await team.join(in: sandbox)
    try team.q.restore("F")
    try await team.sync()
    try await team.sync(joined)
    #expect(try joined.nodes.notation() == "F(a, b), H")
  }

  @Test func aPurgeReachesEveryDevicesTrashHistoryAndFile() async throws {
    let team = try await Team("Fruit(apple), Herbs")
    try team.q.rename("apple", to: "Russet")
    try team.q.remove("Fruit")
    try await team.sync()
    #expect(try team.p.purge("Fruit") == 2)
    #expect(try await team.sync() == "Herbs")
    #expect(try team.q.trashIDs() == [])
    for tree in [team.p, team.q] { try tree.nodes.store.close() }
    for files in team.sandboxes + [team.hubFiles] {
      #expect(try files.words(among: "Fruit", "apple", "Russet", "Herbs") == ["Herbs"])
    }
  }

  @Test(arguments: [false, true])
  func aPurgeThatComesInAReplacingJoinReachesTheTrash(stopsSyncing: Bool) async throws {
    let team = try await Team("Fruit(apple), Herbs, Nuts")
    try team.q.remove("Fruit")
    try team.q.remove("Nuts")
    try await team.sync()
    try team.p.purge("Fruit")
    try await team.sync(team.p)
    if stopsSyncing { try team.q.nodes.stopSyncing(force: true) }
    try await team.rejoinQ()
    #expect(try team.q.trashIDs() == ["Nuts"])
    try team.q.nodes.store.close()
    #expect(try team.sandboxes[1].words(among: "Fruit", "apple", "Nuts") == ["Nuts"])
  }

  @Test func aPurgeReachesAHistoryWhoseLogHasForgottenTheID() async throws {
    let team = try await Team("Fruit, Herbs")
    try team.p.remove("Fruit")
    try await team.sync()
    try await team.rejoinQ()
    #expect(try team.q.trashIDs() == ["Fruit"])
    try team.p.purge("Fruit")
    try await team.sync()
    #expect(try team.q.trashIDs() == [])
  }

  @Test func aJoinerFindsEveryNodeOfARemovalThatIsUndone() async throws {
    let team = try await Team("H")
    try team.p.import(TreeSource("H, F(G(a(b), c), d)"), options: .with(.replace))
    try team.p.remove("F")
    try await team.sync()
    let sandbox = try Sandbox()
    let joiner = try await team.join(in: sandbox)
    #expect(try joiner.nodes.store.check().isEmpty)
    try team.p.restore("F")
    try await team.sync()
    try await team.sync(joiner)
    #expect(try joiner.nodes.notation() == "H, F(G(a(b), c), d)")
    #expect(try joiner.nodes.store.check().isEmpty)
  }

  @Test func aMarkIsSentOnceAJoinHasBroughtItsNodeBack() throws {
    let both = try Devices("a, b")
    try both.q.outline().select(["a"])
    try both.q.remove("a")
    let third = try Store.temporary()
    try both.stores[1].defaultUser.sync(with: third)
    try both.q.join(from: both.stores[0], mode: .replace)
    try both.stores[1].defaultUser.sync(with: third)
    try third.defaultUser.tree().join(from: both.stores[0], mode: .replace)
    #expect(try third.defaultUser.tree().outline().rows(in: 0...).map(\.check) == [.on, .off])
  }

  @Test(arguments: [0, 1]) func aPurgeBeatsARestore(starter: Int) async throws {
    let team = try await Team("F(a), H")
    try team.p.remove("F")
    try await team.sync()
    try team.p.purge("F")
    try team.q.restore("F")
    #expect(try await team.sync(startedBy: starter) == "H")
  }

  @Test func onlyTheOwnerMayPurge() async throws {
    let team = try await Team("F(a)")
    try await team.sync()
    #expect(refusal { try team.q.purge("F") }?.code == .noAccess)
    #expect(try await team.sync() == "F(a)")
  }

  @Test func aLateMarkDoesNotBringAForgottenIDBack() async throws {
    let team = try await Team("F, secret")
    try team.q.outline().select(["secret"])
    try team.p.remove("secret")
    try await team.sync()
    #expect(try team.hubFiles.words(among: "secret") == [])
  }
}
