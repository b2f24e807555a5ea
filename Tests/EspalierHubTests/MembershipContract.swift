import Espalier
import EspalierHubCore
import TestSupport
import Testing

/// What every back end of a hub must do for listings, roles and invitations.
@Suite(.serialized)
struct MembershipContract {
  @Test(arguments: BackEnd.allCases) func aListingHasOnlyTheCallersTreesWithTheirTitles(
    backEnd: BackEnd
  ) async throws {
    let office = try await Office(backEnd)
    try await office.publish("diary", in: office.ana)
    try office.shared.setTitle("Plans")
    try await office.bo.sync(with: office.hub)
    try await office.ana.sync(with: office.hub)
    #expect(try office.own.nodes.title() == "Plans")

    func offers(_ user: UserStore) async throws -> [String] {
      try await user.offeredTrees(on: office.hub).map {
        "\($0.name) \($0.title ?? "-") \($0.role?.rawValue ?? "") \($0.isJoined)"
      }
    }
    #expect(try await offers(office.bo) == ["ana/main Plans writer true"])
    #expect(try await offers(Office.device(of: "cy")) == [])
    let phone = try Office.device(of: "ana")
    #expect(try await offers(phone) == ["diary - owner false", "main Plans owner false"])

    try phone.tree(named: "diary").import(TreeSource("mine"))
    #expect(try await phone.joinAll(from: office.hub) == ["main"])
    #expect(try phone.tree(named: "diary").nodes.notation() == "mine")
    #expect(try phone.tree().nodes.title() == "Plans")
    #expect(
      await code { try await phone.tree(named: "ana/main").join(from: office.hub) } == .invalidInput
    )

    try await office.own.setRole(nil, of: "bo", on: office.hub)
    #expect(try await office.bo.sync(with: office.hub).trees.map(\.refusal?.code) == [.noAccess])
    #expect(try await offers(office.bo) == [])
  }

  @Test(arguments: BackEnd.allCases) func anInvitationIsGoodForOnePersonForAWhile(backEnd: BackEnd)
    async throws
  {
    let office = try await Office(backEnd)
    let hub = office.hub
    let dee = try Office.device(of: "dee")
    let eve = try Office.device(of: "eve")
    #expect(
      await code { try await office.own.setRole(.reader, of: "dee", on: hub) } == .nameNotFound)
    #expect(await code { try await office.shared.invite(as: .reader, on: hub) } == .noAccess)
    #expect(
      await code {
        try await office.own.invite(as: .reader, expiringIn: .seconds(366 * 86_400), on: hub)
      } == .limitExceeded)

    let brief = try await office.own.invite(as: .writer, expiringIn: .seconds(1), on: hub)
    let invitation = try await office.own.invite(as: .reader, on: hub)
    // Neither a member who has more nor a repeated request uses it up.
    _ = try await office.bo.accept(invitation: invitation, on: hub)
    for _ in 0..<2 {
      #expect(try await dee.accept(invitation: invitation, on: hub).nodes.name == "ana/main")
    }
    #expect(await code { try await eve.accept(invitation: invitation, on: hub) } == .noAccess)
    #expect(try await office.roles() == ["ana owner", "bo writer", "dee reader"])

    try await office.own.setRole(nil, of: "dee", on: hub)
    #expect(await code { try await dee.accept(invitation: invitation, on: hub) } == .noAccess)
    try await Task.sleep(for: .seconds(1))
    #expect(await code { try await eve.accept(invitation: brief, on: hub) } == .noAccess)

    let cancelled = try await office.own.invite(as: .reader, on: hub)
    let stored = try hub.storage.read(treesOf: "ana") {
      try $0.tree(named: "main")?.invitations().map(\.hash)
    }
    #expect(stored?.contains(SHA256.hex(of: cancelled)) == true)
    try await office.own.cancelInvitations(on: hub)
    #expect(try hub.storage.address(ofInvitation: Invitation.hash(code: cancelled)) == nil)
  }

  @Test(arguments: BackEnd.allCases) func aFurtherOwnerMayDoAllButTakeTheTreesName(backEnd: BackEnd)
    async throws
  {
    let office = try await Office(backEnd)
    let hub = office.hub
    #expect(await code { try await office.shared.delete(on: hub) } == .noAccess)
    try await office.own.setRole(.owner, of: "bo", on: hub)
    try await office.bo.sync(with: hub)
    try await office.shared.setRole(.reader, of: "cy", on: hub)
    #expect(await code { try await office.shared.setRole(nil, of: "ana", on: hub) } == .noAccess)
    #expect(await code { try await office.own.leave(on: hub) } == .noAccess)

    try office.shared.purge("a")
    try await office.bo.sync(with: hub)
    try await office.ana.sync(with: hub)
    #expect(try office.own.nodes.notation() == "A, B")
    #expect(try office.own.nodes.trash() == [])

    let invitation = try await office.shared.invite(as: .owner, on: hub)
    try await office.own.setRole(.writer, of: "bo", on: hub)
    #expect(try hub.storage.address(ofInvitation: Invitation.hash(code: invitation)) == nil)
  }

  @Test(arguments: BackEnd.allCases) func rolesThatComeBackWithABackupGoAgainBeforeAnythingIsSent(
    backEnd: BackEnd
  )
    async throws
  {
    let office = try await Office(backEnd)
    try await office.own.setRole(.writer, of: "cy", on: office.hub)
    let invitation = try await office.own.invite(as: .writer, on: office.hub)
    let goBack = try office.backUp()
    let dee = try Office.device(of: "dee")
    _ = try await dee.accept(invitation: invitation, on: office.hub)
    for (role, member) in [(nil, "bo"), (TreeRole.reader, "cy"), (nil, "dee")] {
      try await office.own.setRole(role, of: member, on: office.hub)
    }
    try office.own.edit { try $0.add("secret") }
    try await office.ana.sync(with: office.hub)

    try goBack()
    _ = try await dee.accept(invitation: invitation, on: office.hub)
    #expect(try await office.roles() == ["ana owner", "bo writer", "cy writer", "dee writer"])
    office.hub.requests = []
    try await office.ana.sync(with: office.hub)
    #expect(office.hub.requests.drop { $0 == .wait }.first == .share)
    #expect(try await office.roles() == ["ana owner", "cy reader"])

    // A role that another of her devices gives later stands.
    try await Office.device(of: "ana").tree().setRole(.writer, of: "bo", on: office.hub)
    try await office.ana.sync(with: office.hub)
    #expect(try await office.roles() == ["ana owner", "bo writer", "cy reader"])
  }

  @Test(arguments: BackEnd.allCases) func aCodeUndoesNoLaterWordOfAnOwner(backEnd: BackEnd)
    async throws
  {
    let office = try await Office(backEnd)
    let dee = try Office.device(of: "dee")
    let invitation = try await office.own.invite(as: .writer, on: office.hub)
    let goBack = try office.backUp()
    try await office.own.setRole(nil, of: "bo", on: office.hub)
    #expect(
      await code { try await office.bo.accept(invitation: invitation, on: office.hub) } == .noAccess
    )
    try goBack()
    try await office.ana.sync(with: office.hub)
    #expect(
      await code { try await office.bo.accept(invitation: invitation, on: office.hub) } == .noAccess
    )

    let goBackAgain = try office.backUp()
    _ = try await dee.accept(invitation: invitation, on: office.hub)
    try await office.own.cancelInvitations(on: office.hub)
    try goBackAgain()
    try await office.ana.sync(with: office.hub)
    #expect(
      await code { try await dee.accept(invitation: invitation, on: office.hub) } == .noAccess)

    _ = try await office.bo.accept(
      invitation: office.own.invite(as: .reader, on: office.hub), on: office.hub)
    try await office.ana.sync(with: office.hub)
    #expect(try await office.roles() == ["ana owner", "bo reader"])
  }

  @Test(arguments: BackEnd.allCases) func aPushIsRefusedUntilItsRolesHaveBeenChecked(
    backEnd: BackEnd
  ) throws {
    let hub = try BareHub(backEnd)
    _ = try hub.upload()
    let revision = try #require(try hub.ask(.share) { $0.member = "bo" }.rolesRevision)
    for (known, error) in [(revision + 1, TreeRefusal.roles), (revision, nil)] {
      #expect(try hub.names() == [])
      let response = try hub.ask(.sync) {
        $0.rolesRevision = known
        $0.changes = [BareHub.renaming(to: "x", at: 1)]
      }
      #expect(response.error == error)
    }
    #expect(try hub.names() == ["x"])
  }

  @Test(arguments: BackEnd.allCases) func aSyncAsksOnlyAboutWhatHasChanged(backEnd: BackEnd)
    async throws
  {
    let office = try await Office(backEnd, trees: 20)
    for number in 0..<12 { try office.ana.tree(named: "t\(number)").startSyncing() }
    try await office.ana.sync(with: office.hub)
    try office.shared.edit { try $0.add("new") }
    try await office.bo.sync(with: office.hub)
    try office.ana.tree(named: "t7").edit { try $0.add("mine") }

    for expected: [TreeRequest.Action?] in [[.wait, .sync, .sync, nil], [.wait, nil]] {
      office.hub.requests = []
      #expect(try await office.ana.sync(with: office.hub).trees.count == 13)
      #expect(office.hub.requests == expected)
    }
  }

  @Test func aLongListingComesInPages() async throws {
    let sandbox = try Sandbox()
    let hub = try DirectHub(BackEnd.sqlite.storage(in: sandbox))
    let names = (0..<1_100).map { "\($0)" + String(repeating: "x", count: 2_000) }
    let writer = try hub.storage.makeWriter()
    try writer.commit {
      try writer.attempt(treesOf: "ana") { owned in
        for name in names {
          try owned.complete(
            owned.beginUpload(named: name, base: BaseManifest(origin: "", ends: []), instance: ""))
        }
      }
    }
    #expect(try await Office.device(of: "ana").offeredTrees(on: hub).map(\.name) == names.sorted())
    #expect(hub.requests == [.wait, .wait])
  }

  @Test func aTreeGoesToASecondHubWithItsMarksOnlyWhenItIsNamed() async throws {
    let office = try await Office(.sqlite)
    let other = try office.newHub(named: "https://other.example.org")
    try office.own.outline().select(["a"])
    try await office.ana.sync(with: office.hub)
    // One device has only the marks, and one has its copy from the first.
    let phone = try Office.device(of: "ana")
    try await phone.sync(with: office.hub)
    let copy = try Office.device(of: "ana")
    try copy.tree().join(from: office.ana.store)
    try office.ana.tree(named: "plain").state.setSelected(true, for: "x", under: [])

    #expect(try await office.ana.sync(with: other).treesOnOtherHubs == ["main"])
    #expect(try await copy.sync(with: other).treesOnOtherHubs == ["main"])
    #expect(try await office.bo.sync(with: other).treesOnOtherHubs == ["ana/main"])
    try await phone.sync(with: other)
    #expect(try await phone.offeredTrees(on: other) == [])
    #expect(try office.markedTrees(of: "ana", on: other) == ["plain"])

    #expect(try await office.ana.sync(only: "main", with: other).trees.map(\.uploaded) == [3])
    #expect(try office.markedTrees(of: "ana", on: other) == ["main", "plain"])
    #expect(try await office.ana.sync(with: other).treesOnOtherHubs == [])

    #expect(try await office.own.delete(on: other) == .stillSynced)
    #expect(try await office.ana.sync(with: other).treesOnOtherHubs == ["main"])
    #expect(try await office.ana.sync(with: office.hub).trees.map(\.refusal?.code) == [nil])
    #expect(try office.own.outline().selectedCount() > 0)
  }
}
