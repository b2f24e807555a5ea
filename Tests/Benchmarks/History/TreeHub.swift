import Espalier
import EspalierHTTP
import Foundation

/// A hub on loopback, and the devices of its one user.
struct TreeHub {
  /// What it costs a new device to join a tree.
  struct Join {
    let time: Duration
    /// Counts the bytes of the device's closed store.
    let bytes: Int
  }

  private static let user: String = "user0"

  let client: HubClient
  private let process: HubProcess
  private let subject: Subject

  /// Starts a hub on a new file.
  init(beside subject: Subject) throws {
    self.subject = subject
    process = try HubProcess.start(
      1, on: subject.scratchPath("tree-hub.db"), users: 1, espalier: subject.espalier,
      folder: subject.folder)[0]
    client = try HubClient(url: process.url, token: process.tokens[0])
  }

  /// Ends the hub.
  func stop() {
    process.stop()
  }

  /// Returns an empty tree on a new device.
  func newDevice(tree name: String, options: Store.Options = Store.Options()) throws -> UserTree {
    try Store.temporary(options: options).user(named: Self.user).tree(named: name)
  }

  /// Syncs a tree, and throws if the hub refuses it.
  func sync(_ tree: UserTree) async throws {
    try await sync(tree, through: client)
  }

  /// Does the same through another way to this hub.
  func sync(_ tree: UserTree, through transport: some TreeSyncTransport) async throws {
    let summary = try await tree.nodes.store.user(named: Self.user)
      .sync(through: transport, peer: "hub")
    if let refusal = summary.trees.compactMap(\.refusal).first { throw refusal }
  }

  /// Brings a tree to the hub that has a source as its base, and returns it.
  func publish(_ source: TreeSource, as name: String, options: Store.Options = Store.Options())
    async throws -> UserTree
  {
    let tree = try newDevice(tree: name, options: options)
    try tree.import(source)
    try tree.startSyncing()
    try await sync(tree)
    return tree
  }

  /// Joins a tree and a fresh one of the same nodes in turns, and returns the medians of three rounds.
  func raceJoins(of tree: UserTree, againstFresh source: TreeSource) async throws -> (
    given: Join, fresh: Join
  ) {
    let fresh = try await publish(source, as: "fresh \(tree.nodes.name)")
    var givenJoins: [Join] = []
    var freshJoins: [Join] = []
    for _ in 0..<3 {
      givenJoins.append(try await join(tree))
      freshJoins.append(try await join(fresh))
    }
    return (
      given: Join(time: givenJoins.map(\.time).median, bytes: givenJoins[0].bytes),
      fresh: Join(time: freshJoins.map(\.time).median, bytes: freshJoins[0].bytes)
    )
  }

  /// Joins a tree on a new device, and throws unless that gets as many nodes.
  private func join(_ original: UserTree) async throws -> Join {
    let path = try subject.scratchPath("joined.db")
    let store = try Store(path: path)
    let tree = store.user(named: Self.user).tree(named: original.nodes.name)
    let start = ContinuousClock.now
    try await tree.join(from: client)
    let time = start.duration(to: .now)
    guard try tree.nodes.statistics() == original.nodes.statistics() else {
      throw BenchmarkError("a join of \(original.nodes.name) gave another tree")
    }
    try store.close()
    let bytes = try [path, path + "-wal"].filter { FileManager.default.fileExists(atPath: $0) }
      .map { try Data(contentsOf: URL(filePath: $0)).count }
    return Join(time: time, bytes: bytes.reduce(0, +))
  }
}
