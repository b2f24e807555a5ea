import Espalier
import EspalierHTTP

/// An owner's trees on a hub, all of which the next user has joined.
struct SharedTrees {
  /// Holds the owner's device, and then the member's.
  private let devices: [(user: UserStore, hub: CountingTransport)]
  private let edited: UserTree
  private let copy: UserTree

  init(_ count: Int, on hub: HubProcess, owner number: Int) async throws {
    devices = try [number, number + 1].map {
      (
        try Store.temporary().user(named: "user\($0)"),
        CountingTransport(try HubClient(url: hub.url, token: hub.tokens[$0]))
      )
    }
    let owner = devices[0]
    let member = devices[1]
    let trees = (0..<count).map { owner.user.tree(named: "tree\(10_000 + $0)") }
    for tree in trees {
      try tree.edit { try $0.add("Node", id: "node") }
      try tree.startSyncing()
    }
    try await owner.user.sync(with: owner.hub)
    for tree in trees { try await tree.setRole(.writer, of: member.user.name, on: owner.hub) }
    guard try await member.user.joinAll(from: member.hub).count == count else {
      throw BenchmarkError("the member did not get every tree")
    }
    edited = trees[count - 1]
    copy = member.user.tree(named: "\(owner.user.name)/\(edited.nodes.name)")
  }

  var requestCounts: [Int] { devices.map(\.hub.requestCount) }

  /// Returns the most requests that either device makes in a sync with nothing to do.
  func requestsOfIdleSync() async throws -> Int {
    let before = requestCounts
    for (user, hub) in devices { try await user.sync(with: hub) }
    return zip(requestCounts, before).map(-).max() ?? 0
  }

  /// Starts both watches. One that fails closes the member's store, which ends the wait for an edit.
  func watch() -> [Task<Void, any Error>] {
    devices.map { user, hub in
      Task { [copy] in
        do {
          try await user.keepInSync(with: hub) { event in
            if let refusal = try event.result.get().trees.compactMap(\.refusal).first {
              throw refusal
            }
          }
        } catch let error where !Task.isCancelled {
          print("A watch has failed: \(error)")
          try copy.nodes.store.close()
        }
      }
    }
  }

  /// Times a rename from before it is made until the member's store has it, and then lets both come to rest.
  func timeOfEdit(_ turn: Int) async throws -> Duration {
    var changes = try copy.nodes.nodeFeed().makeAsyncIterator()
    let start = ContinuousClock.now
    try edited.edit { try $0.rename("node", to: "Name \(turn)") }
    while try copy.node("node")?.name != "Name \(turn)" {
      guard try await changes.next() != nil else { throw BenchmarkError("an edit did not arrive") }
    }
    let time = start.duration(to: .now)
    try await Task.sleep(for: .milliseconds(15))
    return time
  }
}
