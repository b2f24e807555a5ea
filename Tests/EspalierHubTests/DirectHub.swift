import Espalier
import EspalierHubCore
import EspalierReplication
import Foundation
import TestSupport

/// Carries stores' requests to a hub in the same process, one at a time.
final class DirectHub: TreeSyncTransport, @unchecked Sendable {
  /// The name that stores know it by, which is the one in the fixtures.
  static let peer = "http://127.0.0.1:18029"

  let storage: any HubStorage
  let batchSize: Int
  private let relay: Relay

  init(_ storage: any HubStorage, bytes: Int = .max, batchSize: Int = .max) throws {
    self.storage = storage
    self.batchSize = batchSize
    relay = try Relay(storage: storage, markLimit: 99, treeLimit: 9, treeByteLimit: bytes)
  }

  func response(to request: SyncRequest) throws -> SyncResponse {
    try relay.answer([request])[0].get()
  }

  func response(to request: TreeRequest) throws -> TreeResponse {
    let sent = try JSONDecoder().decode(TreeRequest.self, from: JSONEncoder().encode(request))
    let response = try sent.writes ? relay.answer([sent])[0].get() : storage.answer(pull: sent)
    return try JSONDecoder().decode(TreeResponse.self, from: JSONEncoder().encode(response))
  }

  /// Gives a user a role in Ana's tree.
  func give(_ role: TreeRole, to member: String) throws {
    var request = TreeRequest(.share, user: "ana", tree: "main")
    request.member = member
    request.role = role
    try response(to: request).accepted(for: request)
  }
}

/// One user's store, with Ana's tree.
struct Member {
  let user: UserStore
  let tree: UserTree

  init(_ name: String, at path: String) throws {
    user = try Store(path: path).user(named: name)
    tree = user.tree(named: name == "ana" ? "main" : "ana/main")
  }

  /// Syncs, and returns the code of the tree's refusal.
  @discardableResult
  func sync(with hub: DirectHub) async throws -> EspalierError.Code? {
    try await user.sync(through: hub, peer: DirectHub.peer).trees.first?.refusal?.code
  }

  func join(_ hub: DirectHub) async throws {
    _ = try await tree.join(through: hub, peer: DirectHub.peer)
  }
}
