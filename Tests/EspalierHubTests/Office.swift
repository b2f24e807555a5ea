import Espalier
import EspalierHubCore
import TestSupport

/// A hub on which Ana has the tree `main`, with Bo as a writer who has joined it.
final class Office {
  private var sandboxes: [Sandbox] = []
  private let backEnd: BackEnd
  private(set) var hub: DirectHub
  let ana: UserStore
  let bo: UserStore

  init(_ backEnd: BackEnd, trees: Int = 9) async throws {
    self.backEnd = backEnd
    sandboxes = [try Sandbox()]
    hub = try DirectHub(backEnd.storage(in: sandboxes[0]), trees: trees)
    ana = try Self.device(of: "ana")
    bo = try Self.device(of: "bo")
    try await publish(in: ana)
    try await own.setRole(.writer, of: "bo", on: hub)
    try await shared.join(from: hub)
  }

  var own: UserTree { ana.tree() }
  var shared: UserTree { bo.tree(named: "ana/main") }

  static func device(of user: String) throws -> UserStore {
    try Store.temporary().user(named: user)
  }

  /// Brings a tree with the same nodes, and so the same origin, to the hub.
  func publish(_ name: String = "main", in user: UserStore) async throws {
    try user.tree(named: name).import(TreeSource("A(a), B"))
    try user.tree(named: name).startSyncing()
    try await user.sync(with: hub)
  }

  func newHub(named name: String) throws -> DirectHub {
    try DirectHub(newStorage(), name: name)
  }

  /// Copies the hub, and returns what puts that copy in its place, as a database that has gone back in time.
  func backUp() throws -> () throws -> Void {
    let copy = try newStorage()
    _ = try HubCopy(from: hub.storage, to: copy)
    return { [self] in hub = try DirectHub(copy) }
  }

  /// The trees that a user has marks in on a hub.
  func markedTrees(of user: String, on other: DirectHub? = nil) throws -> Set<String> {
    var trees: Set<String> = []
    try (other ?? hub).storage.read(user: user) { log in
      try log.scan(after: 0) { _, change in
        trees.insert(change.tree)
        return true
      }
    }
    return trees
  }

  func roles() async throws -> [String] {
    try await own.members(on: hub).map { "\($0.user) \($0.role.rawValue)" }
  }

  private func newStorage() throws -> any HubStorage {
    sandboxes.append(try Sandbox())
    return try backEnd.storage(in: sandboxes[sandboxes.count - 1])
  }
}

/// The code of the error that a call throws.
func code(of call: () async throws -> some Any) async -> EspalierError.Code? {
  do {
    _ = try await call()
    return nil
  } catch { return (error as? EspalierError)?.code }
}
