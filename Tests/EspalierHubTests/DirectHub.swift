import Espalier
import EspalierHubCore
import EspalierReplication
import Foundation
import TestSupport

/// Carries stores' requests to a hub in the same process, one at a time.
final class DirectHub: SyncPeer, @unchecked Sendable {
  /// The name that stores know it by, which is the one in the fixtures.
  static let peer = "http://127.0.0.1:18029"

  let storage: any HubStorage
  let name: String
  let batchSize: Int
  let relay: Relay
  /// The actions of the requests about trees that it has had, and nil for each about marks.
  var requests: [TreeRequest.Action?] = []

  init(
    _ storage: any HubStorage, name: String = peer, bytes: Int = .max, trees: Int = 9,
    batchSize: Int = .max
  ) throws {
    self.name = name
    self.storage = storage
    self.batchSize = batchSize
    relay = try Relay(storage: storage, markLimit: 99, treeLimit: trees, treeByteLimit: bytes)
    try storage.addMembers()
  }

  func response(to request: SyncRequest) throws -> SyncResponse {
    requests.append(nil)
    return try relay.answer([request])[0].get()
  }

  func waitForChanges(user: String, after cursor: String) throws -> String? {
    throw EspalierError(.notAllowed, "this hub has no waiting room")
  }

  func response(to request: TreeRequest) throws -> TreeResponse {
    var sent = try JSONDecoder().decode(TreeRequest.self, from: JSONEncoder().encode(request))
    requests.append(sent.action)
    if let code = sent.code {
      sent.tree = try storage.address(ofInvitation: Invitation.hash(code: code))?.description
    }
    let response =
      try sent.writes ? relay.answer([sent])[0].get() : storage.answer(pull: sent)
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
