import Espalier
import EspalierBase
import EspalierReplication
import TestSupport
import Testing

struct JoinTests {
  /// Passes each response through a function, and keeps the numbers of the chunks that were asked for.
  private struct Tap: TreeSyncTransport {
    let peer: Store
    var alter: @Sendable (TreeRequest, inout TreeResponse) throws -> Void = { _, _ in }
    let chunks = Locked<[Int]>([])

    func response(to request: SyncRequest) throws -> SyncResponse {
      try peer.database.answer(request)
    }

    func response(to request: TreeRequest) async throws -> TreeResponse {
      var response: TreeResponse = try await peer.response(to: request)
      try alter(request, &response)
      chunks.withLock { $0 += request.chunk.map { [$0] } ?? [] }
      return response
    }
  }

  private struct Cut: Error {}

  /// P has a tree of three chunks, and Q has none.
  private func large() throws -> Devices {
    let both = try Devices(nil)
    var builder = TreeSource.Builder()
    for node in 0..<120 {
      try builder.add(
        "\(node)", name: "a\tb\\\n", data: #"{"x":"\#(String(repeating: "y", count: 10_000))"}"#)
    }
    try both.p.import(builder.build())
    try both.p.startSyncing()
    try both.p.edit {
      try $0.remove("7")
      try $0.move("119", to: .under("3"))
    }
    return both
  }

  @Test func treesOfOtherOriginsAreRefusedAndNothingIsLost() throws {
    let both = try Devices(nil)
    try both.p.import(TreeSource("A(a)"))
    try both.p.startSyncing()
    try both.q.startSyncing()
    let refused = try both.stores[1].defaultUser.sync(with: both.stores[0]).trees.first?.refusal
    #expect(refused?.code == .otherOrigin)
    #expect(refused?.remedies == [.joinReplacing, .joinMerging])
    #expect(try both.p.nodes.notation() == "A(a)")
    #expect(try both.q.nodes.notation() == "")
    #expect(try both.q.join(from: both.stores[0]) == both.p.nodes.origin())
    #expect(try both.sync() == "A(a)")
  }

  @Test(arguments: [(JoinMode.keep, nil), (.replace, "A(a)"), (.merge, "A(a, x(y)), z")])
  func otherNodesNeedAMode(mode: JoinMode, result: String?) throws {
    let both = try Devices(nil)
    try both.p.import(TreeSource("A(a), gone"))
    try both.p.startSyncing()
    try both.p.remove("gone")
    try both.q.import(TreeSource("A(x(y), a), gone, z"))
    guard let result else {
      #expect(refusal { try both.q.join(from: both.stores[0], mode: mode) }?.code == .otherOrigin)
      #expect(try both.q.nodes.notation() == "A(x(y), a), gone, z")
      #expect(try both.q.nodes.origin() == nil)
      return
    }
    try both.q.join(from: both.stores[0], mode: mode)
    #expect(try both.sync() == result)
  }

  @Test func anEqualImportJoinsWithoutAChunk() async throws {
    let both = try Devices("A(a)")
    try both.q.nodes.stopSyncing()
    try both.p.add("b")
    let tap = Tap(peer: both.stores[0])
    try await both.q.join(through: tap, peer: "p")
    #expect(try both.q.nodes.notation() == "A(a), b")
    #expect(tap.chunks.withLock { $0 } == [])
  }

  @Test func aJoinThatIsCutOffResumes() async throws {
    let both = try large()
    let broken = Tap(peer: both.stores[0]) { request, _ in if request.chunk == 2 { throw Cut() } }
    await #expect(throws: Cut.self) { try await both.q.join(through: broken, peer: "p") }
    #expect(try both.q.nodes.origin() == nil)
    #expect(try both.q.nodes.notation() == "")
    let tap = Tap(peer: both.stores[0])
    let fractions = Locked<[Double]>([])
    try await both.q.join(through: tap, peer: "p") { fraction in
      fractions.withLock { $0.append(fraction) }
    }
    #expect(tap.chunks.withLock { $0 } == [2])
    #expect(fractions.withLock { $0 == $0.sorted() && $0.last == 1 })
    #expect(try both.sync().hasPrefix("0, 1, 2, 3(119), 4, 5, 6, 8"))
  }

  /// Each is to have two rows. A row is its flags, how far back its parent is, and its id, name and data.
  @Test(arguments: [
    ("an id twice", [0, 0, 1, 97, 0, 0, 0, 0, 1, 97, 0, 0]),
    ("a parent before the first", [0, 1, 1, 97, 0, 0]),
    ("an empty id", [0, 0, 0, 0, 0, 0, 0, 1, 98, 0, 0]),
    ("no UTF-8", [0, 0, 1, 255, 0, 0, 0, 0, 1, 98, 0, 0]),
    ("data that is no object", [0, 0, 1, 97, 0, 1, 49, 0, 0, 1, 98, 0, 0]),
    ("one row", [0, 0, 1, 97, 0, 0]),
    ("three rows", [0, 0, 1, 97, 0, 0, 0, 0, 1, 98, 0, 0, 0, 0, 1, 99, 0, 0]),
    ("a short hash", [2, 0, 1, 97, 0, 0, 0, 0, 1, 98, 0, 0]), ("nothing", [UInt8]()),
  ])
  func aMalformedBaseIsRefused(fault: String, chunk: [UInt8]) async throws {
    let both = try Devices("A")
    let tap = Tap(peer: both.stores[0]) { request, response in
      response = TreeResponse(to: request)
      response.manifest = BaseManifest(origin: SHA256.hex(of: fault), ends: [2])
      response.rows = Base64(chunk)
      response.cursor = "0-0"
      response.changes = []
    }
    let error = await #expect(throws: EspalierError.self) {
      try await both.q.join(through: tap, peer: "p", mode: .replace)
    }
    #expect(error?.description.contains("the base") == true)
    #expect(try both.sync() == "A")
  }

  @Test func aPeerThatNeverEndsItsAnswersIsGivenUp() async throws {
    let both = try Devices("A")
    let tap = Tap(peer: both.stores[0]) { if $0.action == .sync { $1.more = true } }
    let summary = try await both.stores[1].defaultUser.sync(through: tap, peer: "p")
    #expect(summary.trees.map(\.reason) == [.failed])
  }

  @Test func theOriginIsTheHashOfTheChunksHashes() throws {
    let both = try Devices("A(a)")
    #expect(
      try both.p.nodes.origin()
        == "be305716246a3c7fbe675c740015446d8138e8f1e47a97127b9d1806f98a06c7")
  }
}
