import EspalierBase
import EspalierHubCore
import EspalierReplication
import TestSupport

/// A hub without HTTP, which is sent requests that the tests make up. Ana owns its tree.
final class BareHub {
  /// The rows of A and of its child b.
  static let chunks: [[UInt8]] = [[0, 0, 1, 65, 1, 65, 0], [0, 1, 1, 98, 1, 98, 0]]
  static let base = BaseManifest(origin: SHA256.hex(of: "base"), ends: [1, 2])

  let sandbox: Sandbox
  let storage: any HubStorage
  let relay: Relay

  init(_ backEnd: BackEnd, bytes: Int = .max, trees: Int = 9) throws {
    sandbox = try Sandbox()
    storage = try backEnd.storage(in: sandbox)
    try storage.addMembers()
    relay = try Relay(storage: storage, markLimit: 9, treeLimit: trees, treeByteLimit: bytes)
  }

  func answer(_ request: TreeRequest) throws -> TreeResponse {
    try request.writes ? relay.answer([request])[0].get() : storage.answer(pull: request)
  }

  @discardableResult
  func ask(
    _ action: TreeRequest.Action, as user: String = "ana", tree: String = "ana/main",
    _ fill: (inout TreeRequest) throws -> Void = { _ in }
  ) throws -> TreeResponse {
    var request = TreeRequest(action, user: user, tree: tree, origin: Self.base.origin)
    try fill(&request)
    return try answer(request)
  }

  func upload(_ tree: String = "main", chunks: [[UInt8]] = chunks) throws -> TreeRefusal? {
    if let error = try ask(.upload, tree: tree, { $0.begin(Self.base) }).error { return error }
    for (number, rows) in chunks.enumerated() {
      try ask(.upload, tree: tree) {
        $0.chunk = number
        $0.rows = Base64(rows)
      }
    }
    return try ask(.upload, tree: tree) { $0.completes = true }.error
  }

  static func renaming(to name: String, at stamp: Int64) -> TreeChange {
    TreeChange(
      node: NodeKey(rank: 1), entries: [Entry(Entry.Slot(.name), .text(name), stamp: stamp)])
  }

  func rename(to name: String, at stamp: Int64, as user: String = "ana") throws -> TreeRefusal? {
    try push([Self.renaming(to: name, at: stamp)], as: user)
  }

  /// Sends changes as a member who has the whole log.
  @discardableResult
  func push(_ changes: [TreeChange], as user: String = "ana") throws -> TreeRefusal? {
    try ask(.sync, as: user) {
      $0.cursor = try ask(.sync).cursor
      $0.changes = changes
    }.error
  }

  /// The log's entries about nodes.
  func entries() throws -> [Entry] {
    try ask(.sync).answer().changes.filter(\.node.isNode).flatMap { try $0.entries() }
  }

  func names() throws -> [String?] {
    try entries().map(\.text)
  }
}

extension TreeRequest {
  mutating func begin(_ base: BaseManifest) {
    manifest = base
    finalSize = 4
  }
}

extension HubStorage {
  /// Makes those known whom the tests give roles to.
  func addMembers() throws {
    let writer = try makeWriter()
    try writer.commit {
      for user in ["bo", "cy"] {
        try writer.add(TokenRecord(hash: "of \(user)", user: user, label: "", created: 0))
      }
    }
  }

  func users(forTokenHashes hashes: [String]) throws -> [String?] {
    try holders(ofTokenHashes: hashes).map { $0?.user }
  }
}
