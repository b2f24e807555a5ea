import EspalierBase
import EspalierHubCore
import EspalierReplication

/// A second back end, which shows that the contract asks for nothing of SQLite's own.
final class MemoryHubStorage: HubStorage {
  struct Log {
    var entries: [(sequence: Int64, change: Change)] = []
    var last: Int64 = 0
    var trees: [NodeID] = []
  }

  struct Contents {
    var tokens: [TokenRecord] = []
    var logs: [NodeID: Log] = [:]
    var trees: [NodeID: [MemoryTrees.Tree]] = [:]
    var commits = 0
  }

  let contents = Locked(Contents())
  let run = Int64.random(in: 1...Int64.max)

  var now: Int64 { WallClock.millisecondsSince1970() }

  func requireInPlace() {}

  func add(_ token: TokenRecord) {
    contents.withLock {
      $0.tokens.append(token)
      $0.commits += 1
    }
  }

  func user(forTokenHash hash: String) -> String? {
    tokens().first { $0.hash == hash }?.user
  }

  func tokens() -> [TokenRecord] {
    contents.withLock { $0.tokens }.sorted { ($0.user, $0.created) < ($1.user, $1.created) }
  }

  func removeTokens(of user: String, hashPrefix: String) -> Int {
    contents.withLock { contents in
      let before = contents.tokens.count
      contents.tokens.removeAll { NodeID($0.user) == NodeID(user) && $0.hash.hasPrefix(hashPrefix) }
      contents.commits += 1
      return before - contents.tokens.count
    }
  }

  func read<Value>(user: String, _ body: (any MarkLog) throws -> Value) throws -> Value {
    try body(MemoryLog(contents.withLock { $0.logs[NodeID(user)] }, of: self))
  }

  func read<Value>(treesOf owner: String, _ body: (any OwnedTrees) throws -> Value) throws -> Value
  {
    try body(MemoryTrees(contents.withLock { $0.trees[NodeID(owner)] }, run: run))
  }

  func makeWriter() -> any HubWriter { MemoryWriter(storage: self) }
}

private final class MemoryWriter: HubWriter {
  let storage: MemoryHubStorage
  var logs: [NodeID: MemoryHubStorage.Log] = [:]
  var trees: [NodeID: [MemoryTrees.Tree]] = [:]
  var knownCommits: Int?

  init(storage: MemoryHubStorage) {
    self.storage = storage
  }

  func commit<Value>(_ body: () throws -> Value) throws -> Value {
    (logs, trees) = storage.contents.withLock { ($0.logs, $0.trees) }
    let value = try body()
    storage.contents.withLock { ($0.logs, $0.trees, $0.commits) = (logs, trees, $0.commits + 1) }
    knownCommits? += 1
    return value
  }

  func attempt<Value>(user: String, _ body: (any HubLog) throws -> Value) throws -> Value {
    let log = MemoryLog(logs[NodeID(user)], of: storage)
    let value = try body(log)
    logs[NodeID(user)] = log.state
    return value
  }

  func attempt<Value>(treesOf owner: String, _ body: (any OwnedTrees) throws -> Value) throws
    -> Value
  {
    let owned = MemoryTrees(trees[NodeID(owner)], run: storage.run)
    let value = try body(owned)
    trees[NodeID(owner)] = owned.all
    return value
  }

  func hasOtherCommits() -> Bool {
    let commits = storage.contents.withLock { $0.commits }
    defer { knownCommits = commits }
    return commits != knownCommits
  }
}

private final class MemoryLog: HubLog {
  var state: MemoryHubStorage.Log
  let storage: MemoryHubStorage

  init(_ state: MemoryHubStorage.Log?, of storage: MemoryHubStorage) {
    (self.state, self.storage) = (state ?? MemoryHubStorage.Log(), storage)
  }

  func lastSequence() -> Int64 { state.last }

  func cursor(at sequence: Int64) -> Cursor {
    Cursor(run: sequence == 0 ? 0 : storage.run, sequence: sequence)
  }

  func scan(after start: Int64, while body: (Int64, Change) throws -> Bool) throws {
    for (sequence, change) in state.entries where sequence > start {
      guard try body(sequence, change) else { return }
    }
  }

  func merge(_ changes: [Change]) throws -> MergeOutcome {
    for change in changes {
      try StampClock.check(received: change.value.stamp, now: storage.now)
      if !state.trees.contains(NodeID(change.tree)) { state.trees.append(NodeID(change.tree)) }
      guard !state.entries.contains(where: { $0.change.replaces(change) }) else { continue }
      state.entries.removeAll { change.replaces($0.change) }
      state.last += 1
      state.entries.append((state.last, change))
    }
    return MergeOutcome()
  }

  func markCount() -> Int { state.entries.count }
  func treeCount() -> Int { state.trees.count }

  func trees() -> [TreeUsage] {
    state.trees.reversed().map { tree in
      let marks = state.entries.map(\.change).filter { NodeID($0.tree) == tree }
      let clearing = marks.count { $0.node == .anchor && !$0.value.isOn }
      return TreeUsage(
        name: tree.text, clearingMarks: clearing, hasOtherMarks: marks.count > clearing)
    }
  }
}

extension Change {

  fileprivate func replaces(_ other: Change) -> Bool {
    guard NodeID(tree) == NodeID(other.tree), flag == other.flag else { return false }
    if (node, reach) == (other.node, other.reach) { return value >= other.value }
    return node == .anchor && value.stamp > other.value.stamp
  }
}
