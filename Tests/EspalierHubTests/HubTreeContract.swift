import EspalierBase
import EspalierHubCore
import EspalierReplication
import TestSupport
import Testing

/// What every back end of a hub must do for trees.
struct HubTreeContract {
  private final class Hub {
    /// The rows of A and of its child b.
    static let chunks: [[UInt8]] = [[0, 0, 1, 65, 1, 65, 0], [0, 1, 1, 98, 1, 98, 0]]
    static let base = BaseManifest(origin: SHA256.hex(of: "base"), ends: [1, 2])

    let sandbox: Sandbox
    let storage: any HubStorage
    let relay: Relay

    init(_ backEnd: BackEnd, bytes: Int = .max, trees: Int = 9) throws {
      sandbox = try Sandbox()
      storage = try backEnd.storage(in: sandbox)
      relay = try Relay(storage: storage, markLimit: 9, treeLimit: trees, treeByteLimit: bytes)
    }

    @discardableResult
    func ask(
      _ action: TreeRequest.Action, as user: String = "ana", tree: String = "ana/main",
      _ fill: (inout TreeRequest) -> Void = { _ in }
    )
      throws -> TreeResponse
    {
      var request = TreeRequest(action, user: user, tree: tree, origin: Self.base.origin)
      fill(&request)
      return try request.writes ? relay.answer([request])[0].get() : storage.answer(pull: request)
    }

    func upload(_ tree: String = "main") throws -> TreeRefusal? {
      if let error = try ask(.upload, tree: tree, { $0.begin(Self.base) }).error { return error }
      for (number, text) in Self.chunks.enumerated() {
        try ask(.upload, tree: tree) {
          $0.chunk = number
          $0.rows = Base64(text)
        }
      }
      return try ask(.upload, tree: tree) { $0.completes = true }.error
    }

    static func renaming(to name: String, at stamp: Int64) -> TreeChange {
      TreeChange(
        node: NodeKey(rank: 1), entries: [Entry(Entry.Slot(.name), .text(name), stamp: stamp)])
    }

    func rename(to name: String, at stamp: Int64, as user: String = "ana") throws -> TreeRefusal? {
      try ask(.sync, as: user) {
        $0.changes = [Hub.renaming(to: name, at: stamp)]
      }.error
    }

    func names() throws -> [String?]? {
      try ask(.sync).changes?.flatMap { try $0.entries().map(\.text) }
    }
  }

  @Test(arguments: BackEnd.allCases) func aBaseCountsOnceItIsWholeAndItsUploadResumes(
    backEnd: BackEnd
  ) throws {
    let hub = try Hub(backEnd)
    #expect(try hub.ask(.upload) { $0.begin(Hub.base) }.chunk == 0)
    #expect(
      refusal {
        try hub.ask(.upload) {
          $0.chunk = 0
          $0.rows = Base64(Hub.chunks[1])
        }
      }?.code
        == .invalidInput)
    #expect(
      refusal {
        try hub.ask(.upload) {
          $0.chunk = 2
          $0.rows = Base64(Hub.chunks[1])
        }
      }?.code
        == .invalidInput)
    #expect(
      try hub.ask(.upload) {
        $0.chunk = 0
        $0.rows = Base64(Hub.chunks[0])
      }.chunk == 1)
    #expect(
      try hub.ask(.upload) {
        $0.chunk = 0
        $0.rows = Base64(Hub.chunks[0])
      }.chunk == 1)
    #expect(try hub.ask(.fetch).error == .absent)
    #expect(try hub.ask(.upload) { $0.begin(Hub.base) }.chunk == 1)
    #expect(
      try hub.ask(.upload) {
        $0.chunk = 1
        $0.rows = Base64(Hub.chunks[1])
      }.chunk == nil)
    #expect(try hub.ask(.fetch).error == .absent)
    #expect(try hub.ask(.sync).isDraft == true)
    #expect(try hub.ask(.upload) { $0.completes = true }.error == nil)
    #expect(try hub.ask(.fetch).manifest == Hub.base)
    #expect(try hub.ask(.fetch) { $0.chunk = 1 }.rows?.bytes == Hub.chunks[1])
    #expect(try hub.ask(.sync) { $0.origin = "other" }.error == .origin)
  }

  @Test(arguments: BackEnd.allCases) func aLogKeepsEachRegistersBestValue(backEnd: BackEnd) throws {
    let hub = try Hub(backEnd)
    _ = try hub.upload()
    for (name, stamp) in [("x", 5), ("old", 4), ("y", 5), ("w", 5)] {
      let cursor = try hub.ask(.sync).cursor
      try hub.ask(.sync) {
        $0.cursor = cursor
        $0.changes = [Hub.renaming(to: name, at: Int64(stamp))]
      }
    }
    #expect(try hub.names() == ["y"])
  }

  @Test(arguments: BackEnd.allCases) func aRoleHoldsFromTheNextRequest(backEnd: BackEnd) throws {
    let hub = try Hub(backEnd)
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
    #expect(
      try hub.storage.positions(of: [("ana/main", "bo"), ("main", "ana"), ("none", "ana")]).map(
        \.cursor) == [nil, hub.ask(.sync).cursor, nil])
    #expect(
      try hub.ask(.upload, as: "bo", tree: "ana/new") { $0.begin(Hub.base) }.error == .noAccess)
  }

  @Test(arguments: BackEnd.allCases) func whatIsPastTheQuotaIsRefusedWhole(backEnd: BackEnd) throws
  {
    let hub = try Hub(backEnd, bytes: 30, trees: 2)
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
    let hub = try Hub(backEnd)
    _ = try hub.upload()
    var cursor: String?
    func push(_ changes: [TreeChange]) throws {
      cursor = try hub.ask(.sync) {
        $0.cursor = cursor
        $0.changes = changes
      }.cursor
    }
    for name in ["aé🌳🌳", "a", "aé", "aé🌳"] {
      try push([Hub.renaming(to: name, at: 1)])
    }
    #expect(try hub.names() == ["aé🌳🌳"])
    let large = (0..<7).map { number in
      let value = Entry.Value.member("\(number)", String(repeating: "1", count: 900_000))
      return TreeChange(
        node: NodeKey(rank: 1), entries: [Entry(Entry.Slot(dataKey: "\(number)"), value, stamp: 2)])
    }
    let small = (1...2_500).map { (number: Int64) in
      let place = Entry(Entry.Slot(.place), .place(.top, OrderKey([-1, number])), stamp: 3)
      return TreeChange(node: NodeKey(hashing: "\(number)"), entries: [place])
    }
    for batch in large.map({ [$0] }) + [small] { try push(batch) }
    var response = TreeResponse?.none
    var received = [TreeChange]()
    while response?.more != false {
      response = try hub.ask(.sync) { $0.cursor = response?.cursor }
      received += response?.changes ?? []
    }
    #expect(Array(received.dropFirst()) == large + small)
  }

  @Test(arguments: BackEnd.allCases) func aMembersEditNeedsItsTokenStill(backEnd: BackEnd) throws {
    let hub = try Hub(backEnd)
    _ = try hub.upload()
    try hub.ask(.share) {
      $0.member = "bo"
      $0.role = .writer
    }
    var request = TreeRequest(.sync, user: "bo", tree: "ana/main", origin: Hub.base.origin)
    request.changes = [Hub.renaming(to: "x", at: 1)]
    let result = try hub.relay.answer([request], tokenHashes: ["revoked"])[0]
    #expect(refusal { try result.get() }?.code == .unauthorized)
    #expect(try hub.names() == [])
  }

  @Test(arguments: BackEnd.allCases) func aRemovedTreesCursorsNeverFitAgain(backEnd: BackEnd) throws
  {
    let hub = try Hub(backEnd)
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

extension TreeRequest {
  fileprivate mutating func begin(_ base: BaseManifest) {
    manifest = base
    finalSize = 4
  }
}
