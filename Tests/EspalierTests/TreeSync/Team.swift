import Espalier
import EspalierBase
import EspalierHubCore
import EspalierHubSQLite
import EspalierReplication
import TestSupport
import Testing

/// Two devices that sync through a hub. P is ana's, who owns the tree, and Q is bo's, who may write to it.
final class Team {
  /// The way to a hub in this process.
  private final class Hub: TreeSyncTransport {
    private let storage: SQLiteHubStorage
    private let relay: Locked<Relay>

    init(store: Store) throws {
      storage = SQLiteHubStorage(store: store)
      relay = Locked(try Relay(storage: storage, markLimit: .max, treeLimit: .max))
      let writer = try storage.makeWriter()
      try writer.commit {
        try writer.add(TokenRecord(hash: "of bo", user: "bo", label: "", created: 0))
      }
    }

    func response(to request: SyncRequest) throws -> SyncResponse {
      try relay.withLock { try $0.answer([request])[0].get() }
    }

    func response(to request: TreeRequest) throws -> TreeResponse {
      guard request.writes else { return try storage.answer(pull: request) }
      return try relay.withLock { try $0.answer([request])[0].get() }
    }
  }

  let clock = TestClock()
  let hubFiles: Sandbox
  let sandboxes: [Sandbox]
  let p: UserTree
  let q: UserTree
  private let hub: Hub

  init(_ notation: String) async throws {
    hubFiles = try Sandbox()
    sandboxes = try [Sandbox(), Sandbox()]
    hub = try Hub(store: clock.store(in: hubFiles))
    p = try clock.store(in: sandboxes[0]).user(named: "ana").tree()
    q = try clock.store(in: sandboxes[1]).user(named: "bo").tree(named: "ana/main")
    try p.import(TreeSource(notation))
    try p.startSyncing()
    try await sync(p)
    var sharing = TreeRequest(.share, user: "ana", tree: "main")
    sharing.member = "bo"
    sharing.role = .writer
    _ = try hub.response(to: sharing).accepted(for: sharing)
    try await q.join(through: hub, peer: "hub")
  }

  /// Syncs one device with the hub, and throws if its tree is refused.
  func sync(_ tree: UserTree) async throws {
    let summary = try await tree.nodes.store.user(named: tree.user).sync(through: hub, peer: "hub")
    if let refusal = summary.trees.compactMap(\.refusal).first { throw refusal }
  }

  /// Syncs both in turns, and returns what they then show. It expects them to agree and to be whole.
  @discardableResult
  func sync(startedBy index: Int = 0, at location: SourceLocation = #_sourceLocation) async throws
    -> String
  {
    for turn in index..<index + 5 { try await sync(turn % 2 == 0 ? p : q) }
    #expect(
      try p.nodes.descendants(of: nil) == q.nodes.descendants(of: nil), sourceLocation: location)
    #expect(try [p, q].flatMap { try $0.nodes.store.check() }.isEmpty, sourceLocation: location)
    return try p.nodes.notation()
  }

  /// Puts the hub's tree in the place of Q's.
  func rejoinQ() async throws {
    try await q.join(through: hub, peer: "hub", mode: .replace)
  }

  /// Returns the tree of a new device of ana's, which has joined from the hub.
  func join(in sandbox: Sandbox) async throws -> UserTree {
    let tree = try clock.store(in: sandbox).user(named: "ana").tree()
    try await tree.join(through: hub, peer: "hub")
    return tree
  }
}
