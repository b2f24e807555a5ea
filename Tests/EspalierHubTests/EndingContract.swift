import Espalier
import EspalierHubCore
import EspalierHubSQLite
import TestSupport
import Testing

/// What every back end of a hub must do when a tree or an account ends.
@Suite(.serialized)
struct EndingContract {
  private func markAndSync(_ office: Office) async throws {
    for (user, tree) in [(office.ana, office.own), (office.bo, office.shared)] {
      try tree.outline().select(["a"])
      try await user.sync(with: office.hub)
    }
  }

  @Test(arguments: BackEnd.allCases) func aDeletedTreeFreesItsRoomAndStaysDeleted(backEnd: BackEnd)
    async throws
  {
    let office = try await Office(backEnd, trees: 1)
    let hub = office.hub
    try await markAndSync(office)
    let phone = try Office.device(of: "ana")
    try await phone.joinAll(from: hub)
    try await phone.sync(with: hub)
    try phone.tree().outline().expand(["A"])
    try office.shared.edit { try $0.add("unsent", id: "u") }

    #expect(try await office.own.delete(on: hub) == .removed)
    #expect(try await phone.sync(with: hub).trees.map(\.ending) == [.removed])
    #expect(try await office.bo.sync(with: hub).trees.map(\.ending) == [.keptAsPlain])
    #expect(try office.shared.nodes.notation() == "A(a), B, u")
    #expect(try office.shared.status().isKeptCopy)
    for user in [office.ana, phone, office.bo] {
      #expect(try await user.sync(with: hub).trees == [])
      #expect(try await user.offeredTrees(on: hub) == [])
      #expect(try office.markedTrees(of: user.name) == [])
      #expect(try user.store.check() == [])
    }
    #expect(try phone.store.treeNames() == [])

    try await office.publish("next", in: office.ana)
    try office.ana.tree(named: "next").outline().select(["a"])
    #expect(try await office.ana.sync(with: hub).trees.map(\.refusal?.code) == [nil])
  }

  @Test(arguments: BackEnd.allCases) func aTreeThatIsMadeAgainInheritsNothing(backEnd: BackEnd)
    async throws
  {
    let office = try await Office(backEnd)
    let hub = office.hub
    try await markAndSync(office)
    let invitation = try await office.own.invite(as: .reader, on: hub)
    let stale = try Office.device(of: "ana")
    try await stale.joinAll(from: hub)
    let withMarksAlone = try Office.device(of: "ana")
    try await withMarksAlone.sync(with: hub)
    try office.shared.edit { try $0.rename("a", to: "old") }

    try await office.own.delete(on: hub)
    try await office.publish(in: office.ana)
    #expect(try await office.roles() == ["ana owner"])
    #expect(await code { try await office.bo.accept(invitation: invitation, on: hub) } == .noAccess)
    // A device that still means the old one can neither share nor delete the new.
    #expect(await code { try await stale.tree().setRole(.reader, of: "cy", on: hub) } == .noAccess)
    #expect(try await stale.tree().delete(on: hub) == .removed)

    try await office.own.setRole(.writer, of: "bo", on: hub)
    #expect(await code { try await office.shared.join(from: hub) } == .otherOrigin)
    #expect(try await office.bo.sync(with: hub).trees.map(\.ending) == [.keptAsPlain])
    try await office.shared.join(from: hub, mode: .replace)
    try await withMarksAlone.joinAll(from: hub)
    for (user, tree) in [
      (office.bo, office.shared), (withMarksAlone, withMarksAlone.tree()), (office.ana, office.own),
    ] {
      try await user.sync(with: hub)
      #expect(try tree.node("a")?.name == "a")
      #expect(try tree.outline().selectedCount() == 0)
    }
  }

  @Test func aDeletionReachesNoOtherTreeOfTheSameName() async throws {
    let office = try await Office(.sqlite)
    let hub = office.hub
    let kept = try Office.device(of: "ana")
    let plain = try Office.device(of: "ana")
    let unsynced = try Office.device(of: "ana")
    try await kept.joinAll(from: hub)
    for device in [kept, plain, unsynced] { try device.tree().edit { try $0.add("own") } }
    try unsynced.tree().startSyncing()
    try await office.own.delete(on: hub)
    try await kept.sync(with: hub)
    try await office.publish(in: office.ana)

    for device in [kept, plain, unsynced] {
      #expect(await code { try await device.tree().delete(on: hub, force: true) } == .notAllowed)
    }
    for device in [kept, unsynced] {
      #expect(
        await code { try await device.tree().setRole(.reader, of: "cy", on: hub) } == .notAllowed)
      #expect(await code { try await device.tree().invite(as: .reader, on: hub) } == .notAllowed)
    }
    #expect(try await office.roles() == ["ana owner"])

    // One that the hub never got ends on its device alone.
    for (name, force, ending) in [
      ("draft", false, TreeEnding.keptAsPlain), ("scrap", true, .removed),
    ] {
      try office.ana.tree(named: name).import(TreeSource("x"))
      try office.ana.tree(named: name).startSyncing()
      #expect(try await office.ana.tree(named: name).delete(on: hub, force: force) == ending)
    }
    #expect(try office.ana.store.treeNames() == ["draft", "main"])
  }

  @Test func aHubIsTheSameUnderANewAddress() async throws {
    let office = try await Office(.sqlite)
    let moved = try DirectHub(office.hub.storage, name: "https://new.example.org")
    let phone = try Office.device(of: "ana")
    try await phone.joinAll(from: office.hub)
    try await phone.sync(with: office.hub)
    try office.shared.edit { try $0.add("new") }
    try await office.bo.sync(with: moved)
    #expect(try office.shared.status().unsentSteps == 0)
    try office.bo.store.removeTree(named: "ana/main")

    #expect(try await office.own.delete(on: moved) == .removed)
    #expect(try await phone.sync(only: "main", with: moved).trees.map(\.ending) == [.removed])
    #expect(try await phone.offeredTrees(on: moved) == [])
  }

  @Test func aRestoreBringsBackNothingThatUsersHaveDeleted() async throws {
    let sandbox = try Sandbox()
    let path = sandbox.path("hub.db")
    let backup = sandbox.path("backup.db")
    let ana = try Office.device(of: "ana")
    let zoe = try Office.device(of: "zoe")
    do {
      let store = try Store(path: path)
      let hub = try DirectHub(SQLiteHubStorage(store: store))

      for (user, name) in [(ana, "deleted"), (ana, "removed"), (zoe, "main")] {
        try user.tree(named: name).import(TreeSource("a"))
        try user.tree(named: name).startSyncing()
        try user.tree(named: name).outline().select(["a"])
        try user.tree(named: "plain").state.setSelected(true, for: "x", under: [])
        try await user.sync(with: hub)
      }
      try store.backUp(to: backup)
      try await ana.tree(named: "deleted").delete(on: hub)
      _ = try hub.storage.remove(treeAt: TreeAddress(owner: "ana", name: "removed"), force: true)
      try hub.relay.signIn(TokenRecord(hash: "z", user: "zoe", label: "", created: 0), issued: nil)
      try hub.relay.deleteAccount(of: "zoe", tokenHash: "z", force: false)
    }
    try Store.restore(from: backup, to: path)

    let hub = try DirectHub(SQLiteHubStorage(store: Store(path: path)))
    #expect(try await ana.offeredTrees(on: hub).map(\.name) == ["removed"])
    #expect(try hub.storage.users(withMarksIn: "deleted") == [])
    #expect(try hub.storage.userNames().contains("zoe") == false)
    #expect(try Store(path: path).check() == [])
  }

  @Test(arguments: BackEnd.allCases) func aMemberWhoLeavesDoesSoOnAllDevices(backEnd: BackEnd)
    async throws
  {
    let office = try await Office(backEnd)
    let hub = office.hub
    try await markAndSync(office)
    let phone = try Office.device(of: "bo")
    try await phone.joinAll(from: hub)

    #expect(try await office.shared.leave(on: hub) == .removed)
    #expect(try await phone.sync(with: hub).trees.map(\.ending) == [.removed])
    #expect(try await office.roles() == ["ana owner"])
    #expect(try office.markedTrees(of: "bo") == [])
    #expect(try office.markedTrees(of: "ana") == ["main"])

    // Once he is back, losing the role leaves him his copy, as it always does.
    try await office.own.setRole(.reader, of: "bo", on: hub)
    try await phone.joinAll(from: hub)
    try await office.own.setRole(nil, of: "bo", on: hub)
    #expect(try await phone.sync(with: hub).trees.map(\.refusal?.code) == [.noAccess])
    #expect(try phone.treeStatuses().map(\.role) == [nil])
    #expect(try await phone.tree(named: "ana/main").leave(on: hub) == .removed)

  }

  @Test(arguments: BackEnd.allCases) func aUserWhoIsMadeAgainInheritsNothing(backEnd: BackEnd)
    async throws
  {
    let office = try await Office(backEnd)
    let hub = office.hub
    try await markAndSync(office)
    let now = hub.storage.now
    func token(_ hash: String) -> TokenRecord {
      TokenRecord(
        hash: hash, user: "ana", label: "", created: now, expires: now + 600_000, isSigned: true)
    }
    try hub.relay.signIn(token("seen"), issued: nil)
    #expect(
      refusal { try hub.relay.deleteAccount(of: "ana", tokenHash: "seen", force: false) }?.code
        == .wouldLose)
    try hub.relay.deleteAccount(of: "ana", tokenHash: "seen", force: true)
    #expect(try hub.storage.userNames().contains("ana") == false)

    #expect(refusal { try hub.relay.signIn(token("seen"), issued: nil) }?.code == .unauthorized)
    #expect(
      refusal { try hub.relay.signIn(token("older"), issued: now / 1_000 - 2) }?.code
        == .unauthorized)
    try hub.relay.signIn(token("newer"), issued: hub.storage.now / 1_000)

    let namesake = try Office.device(of: "ana")
    #expect(try await namesake.offeredTrees(on: hub) == [])
    try await office.publish(in: namesake)
    #expect(try namesake.tree().outline().selectedCount() == 0)
    #expect(try await namesake.tree().members(on: hub).count == 1)
    #expect(try await office.bo.sync(with: hub).trees.map(\.ending) == [.removed])
  }

  @Test(arguments: BackEnd.allCases) func anOperatorsRemovalLeavesTheDevicesTheirCopies(
    backEnd: BackEnd
  ) async throws {
    let office = try await Office(backEnd)
    try await markAndSync(office)
    #expect(
      try office.hub.storage.remove(treeAt: TreeAddress(owner: "ana", name: "main"), force: true))
    #expect(try await office.ana.sync(with: office.hub).trees.map(\.ending) == [.keptAsPlain])
    #expect(try office.own.outline().selectedCount() > 0)
    #expect(try await office.ana.offeredTrees(on: office.hub) == [])
  }

  @Test func theHubsFileKeepsNoNameOfWhatWasDeleted() async throws {
    let sandbox = try Sandbox()
    let hub = try DirectHub(BackEnd.sqlite.storage(in: sandbox))
    let user = try Office.device(of: "gone-user")
    let tree = user.tree(named: "gone-name")
    try tree.import(TreeSource("gone-node"))
    try tree.startSyncing()
    try tree.outline().select(["gone-node"])
    func words() throws -> Set<Substring> {
      Set(
        try sandbox.contents().values.flatMap {
          String(decoding: $0, as: UTF8.self).matches(of: /gone-[a-z]{4}/).map(\.output)
        })
    }
    for title in ["gone-once", "gone-next"] {
      try tree.setTitle(title)
      try await user.sync(with: hub)
    }
    #expect(try words() == ["gone-user", "gone-name", "gone-node", "gone-next"])
    try await tree.delete(on: hub)
    #expect(try words() == ["gone-user"])
  }
}
