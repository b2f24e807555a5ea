import EspalierBase
import EspalierHubCore
import EspalierReplication
import TestSupport
import Testing

/// What every back end of a hub must do for trees.
struct HubTreeContract {
  @Test(arguments: BackEnd.allCases) func aBaseCountsOnceItIsWholeAndItsUploadResumes(
    backEnd: BackEnd
  ) throws {
    let hub = try BareHub(backEnd)
    #expect(try hub.ask(.upload) { $0.begin(BareHub.base) }.chunk == 0)
    #expect(
      refusal {
        try hub.ask(.upload) {
          $0.chunk = 0
          $0.rows = Base64(BareHub.chunks[1])
        }
      }?.code
        == .invalidInput)
    #expect(
      refusal {
        try hub.ask(.upload) {
          $0.chunk = 2
          $0.rows = Base64(BareHub.chunks[1])
        }
      }?.code
        == .invalidInput)
    #expect(
      try hub.ask(.upload) {
        $0.chunk = 0
        $0.rows = Base64(BareHub.chunks[0])
      }.chunk == 1)
    #expect(
      try hub.ask(.upload) {
        $0.chunk = 0
        $0.rows = Base64(BareHub.chunks[0])
      }.chunk == 1)
    #expect(try hub.ask(.fetch).error == .absent)
    #expect(try hub.ask(.upload) { $0.begin(BareHub.base) }.chunk == 1)
    #expect(
      try hub.ask(.upload) {
        $0.chunk = 1
        $0.rows = Base64(BareHub.chunks[1])
      }.chunk == nil)
    #expect(try hub.ask(.fetch).error == .absent)
    #expect(try hub.ask(.sync).isDraft == true)
    #expect(try hub.ask(.upload) { $0.completes = true }.error == nil)
    #expect(try hub.ask(.fetch).manifest == BareHub.base)
    #expect(try hub.ask(.fetch) { $0.chunk = 1 }.rows?.bytes == BareHub.chunks[1])
    #expect(try hub.ask(.sync) { $0.origin = "other" }.error == .origin)
  }

  @Test(arguments: BackEnd.allCases) func aLogKeepsEachRegistersBestValue(backEnd: BackEnd) throws {
    let hub = try BareHub(backEnd)
    _ = try hub.upload()
    for (name, stamp) in [("x", 5), ("old", 4), ("y", 5), ("w", 5)] {
      let cursor = try hub.ask(.sync).cursor
      try hub.ask(.sync) {
        $0.cursor = cursor
        $0.changes = [BareHub.renaming(to: name, at: Int64(stamp))]
      }
    }
    #expect(try hub.names() == ["y"])
  }

  @Test(arguments: BackEnd.allCases) func aRoleHoldsFromTheNextRequest(backEnd: BackEnd) throws {
    let hub = try BareHub(backEnd)
    _ = try hub.upload()
    func give(_ role: TreeRole?, as user: String = "ana", to member: String = "bo") throws
      -> TreeRefusal?
    {
      try hub.ask(.share, as: user) {
        $0.member = member
        $0.role = role
      }.error
    }
    #expect(try hub.ask(.fetch, as: "bo").error == .noAccess)
    #expect(try hub.ask(.fetch, as: "bo", tree: "ana/none").error == .noAccess)
    #expect(try give(.reader) == nil)
    #expect(try hub.ask(.fetch, as: "bo").role == .reader)
    #expect(try hub.rename(to: "x", at: 1, as: "bo") == .readOnly)
    #expect(try hub.names() == [])
    #expect(try give(.writer) == nil)
    #expect(try hub.rename(to: "y", at: 1, as: "bo") == nil)
    #expect(try hub.names() == ["y"])
    #expect(try give(.writer, as: "bo", to: "cy") == .noAccess)
    #expect(try give(.reader, to: "ana") == .noAccess)
    #expect(
      try hub.ask(.share, as: "bo").members == [
        TreeMember(user: "ana", role: .owner), TreeMember(user: "bo", role: .writer),
      ])
    #expect(try give(nil) == nil)
    #expect(try hub.ask(.sync, as: "bo").error == .noAccess)
    #expect(try hub.names() == ["y"])
    #expect(try hub.storage.listing(of: "bo", since: -1).entries == [])
    #expect(
      try hub.storage.listing(of: "ana", since: -1).entries.map(\.cursor) == [hub.ask(.sync).cursor]
    )
    #expect(
      try hub.ask(.upload, as: "bo", tree: "ana/new") { $0.begin(BareHub.base) }.error == .noAccess)
  }

  @Test(arguments: BackEnd.allCases) func whatIsPastTheQuotaIsRefusedWhole(backEnd: BackEnd) throws
  {
    let hub = try BareHub(backEnd, bytes: 30, trees: 2)
    #expect(try hub.upload() == nil)
    #expect(try hub.upload("second") == nil)
    #expect(try hub.upload("third") == .quota)
    #expect(try hub.rename(to: String(repeating: "x", count: 30), at: 1) == .quota)
    #expect(try hub.names() == [])
    #expect(try hub.rename(to: "x", at: 1) == nil)
    #expect(try hub.names() == ["x"])
  }

  @Test(arguments: BackEnd.allCases) func aTieGoesByTheWholeValueAndALongLogComesInParts(
    backEnd: BackEnd
  ) throws {
    let hub = try BareHub(backEnd)
    _ = try hub.upload()
    var cursor: String?
    func push(_ changes: [TreeChange]) throws {
      cursor = try hub.ask(.sync) {
        $0.cursor = cursor
        $0.changes = changes
      }.cursor
    }
    for name in ["aé🌳🌳", "a", "aé", "aé🌳"] {
      try push([BareHub.renaming(to: name, at: 1)])
    }
    #expect(try hub.names() == ["aé🌳🌳"])
    let ana = Authorship(user: Authorship.number(of: "ana"))
    let large = (0..<7).map { number in
      let value = Entry.Value.member("\(number)", String(repeating: "1", count: 900_000))
      return TreeChange(
        node: NodeKey(rank: 1),
        entries: [Entry(Entry.Slot(dataKey: "\(number)"), value, stamp: 2, author: ana)])
    }
    let small = (1...2_500).map { (number: Int64) in
      let place = Entry(
        Entry.Slot(.place), .place(.top, OrderKey([-1, number])), stamp: 3, author: ana)
      return TreeChange(node: NodeKey(hashing: "\(number)"), entries: [place])
    }
    for batch in large.map({ [$0] }) + [small] { try push(batch) }
    var response = TreeResponse?.none
    var received = [TreeChange]()
    while response?.more != false {
      response = try hub.ask(.sync) { $0.cursor = response?.cursor }
      received += response?.changes ?? []
    }
    #expect(Array(received.filter(\.node.isNode).dropFirst()) == large + small)
  }

  @Test(arguments: BackEnd.allCases) func aMembersEditNeedsItsTokenStill(backEnd: BackEnd) throws {
    let hub = try BareHub(backEnd)
    _ = try hub.upload()
    try hub.ask(.share) {
      $0.member = "bo"
      $0.role = .writer
    }
    var request = TreeRequest(.sync, user: "bo", tree: "ana/main", origin: BareHub.base.origin)
    request.changes = [BareHub.renaming(to: "x", at: 1)]
    let result = try hub.relay.answer([request], tokenHashes: ["revoked"])[0]
    #expect(refusal { try result.get() }?.code == .unauthorized)
    #expect(try hub.names() == [])
  }

  @Test(arguments: BackEnd.allCases) func aRemovedTreesCursorsNeverFitAgain(backEnd: BackEnd) throws
  {
    let hub = try BareHub(backEnd)
    #expect(try hub.upload() == nil)
    #expect(try hub.rename(to: "x", at: 1) == nil)
    let cursor = try hub.ask(.sync).cursor
    let address = TreeAddress(owner: "ana", name: "main")
    #expect(try hub.storage.remove(treeAt: address))
    #expect(try !hub.storage.remove(treeAt: address))
    #expect(try hub.upload() == nil)
    #expect(try hub.rename(to: "y", at: 1) == nil)
    #expect(try hub.ask(.sync) { $0.cursor = cursor }.restarted == true)
  }
}
