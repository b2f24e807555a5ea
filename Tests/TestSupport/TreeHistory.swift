import Espalier
import EspalierHubCore
import EspalierHubSQLite

/// One seeded history of stores that edit a synced tree and exchange what they can.
///
/// After every step the checker compares the store with the plain model of the rules, and every cached
/// count with a recomputation. In the end all stores must show the same, and have nothing left to send, and the
/// oracles in `TreeHistory+Oracles.swift` judge what they show and what the hub has.
package final class TreeHistory {
  package struct Fault: Error, CustomStringConvertible {
    package let description: String
  }

  /// Half of them put a node at the top past level 4, which a history can reach.
  package struct Disks {
    fileprivate let sets: [[SimulatedDisk]]
    fileprivate let hub: SimulatedDisk
    fileprivate let relay: Relay
    fileprivate let joiners: [SimulatedDisk]
    fileprivate let empty: SimulatedDisk.Image

    package init() throws {
      sets = try [Limits.depth, 4].map { depth in
        try zip([100, 2, 100, 1, 5, 100, 3, 100], [1, 16, 16, 1, 2, 3, 1, 16]).map {
          try SimulatedDisk(batchSize: $0, mergeDepth: depth, mergeBulk: $1)
        }
      }
      hub = try SimulatedDisk(batchSize: 100)
      relay = try Relay(
        storage: SQLiteHubStorage(store: hub.store), markLimit: .max, treeLimit: .max)
      joiners = try [Limits.depth, 4].map { try SimulatedDisk(batchSize: 7, mergeDepth: $0) }
      empty = try sets[0][0].image()
    }
  }

  /// Loses some requests and some responses, and keeps each request to deliver again later.
  final class Network: TreeSyncTransport, @unchecked Sendable {
    struct Lost: Error {}

    let peer: Store
    /// The way to the peer's trees as a hub keeps them, if it is one.
    let relay: Relay?
    let state: Locked<(rounds: Int, requests: [TreeRequest])>

    init(to peer: Store, relay: Relay? = nil, losingAfter rounds: Int = 100_000) {
      self.peer = peer
      self.relay = relay
      state = Locked((rounds, []))
    }

    func response(to request: SyncRequest) throws -> SyncResponse {
      try peer.database.answer(request)
    }

    func response(to request: TreeRequest) throws -> TreeResponse {
      let left = state.withLock {
        $0 = ($0.rounds - 2, $0.requests + [request])
        return $0.rounds
      }
      guard left >= -1 else { throw Lost() }
      for change in request.changes ?? [] { try change.check() }
      let response =
        try relay.map {
          try request.writes
            ? $0.answer([request])[0].get() : SQLiteHubStorage(store: peer).answer(pull: request)
        } ?? peer.database.answer(request)
      guard left >= 0 else { throw Lost() }
      return response
    }
  }

  var random: SeededRandom
  let disks: [SimulatedDisk]
  /// The undos of edits, each with the names that its edit wrote.
  var undos: [(undo: TreeUndo, written: [String])] = []
  var exports: [[Node]] = []
  var base: [Node] = []
  var images: [SimulatedDisk.Image] = []
  private var lateRequests: [(peer: Int, request: TreeRequest)] = []
  private var steps: [String] = []
  private var origin = ""
  let isHostile: Bool
  /// Whether no device forgets, purges or loses anything, so that no work may be lost.
  let isCalm: Bool
  let hub: SimulatedDisk
  let relay: Relay
  let joiner: SimulatedDisk
  /// All the names and data that have been written.
  var secrets: [String] = []
  /// The device that first showed each name.
  var writers: [String: Int] = [:]
  /// The names that somebody saw, and then replaced or removed.
  var replaced: Set<String> = []
  /// For each device, the name that each id had at the last edit that saw it.
  var lastNames: [Int: [NodeID: String]] = [:]
  /// The ids that edits have brought in since the first purge, or nil until then.
  var addedSincePurge: Set<NodeID>?
  private var hubImages: [SimulatedDisk.Image]
  let purges: Bool

  package init(seed: Int, disks all: Disks) throws {
    random = SeededRandom(seed: seed)
    let count = random.oneIn(4) ? 2 + random.below(7) : 2 + random.below(2)
    disks = Array(all.sets[seed % 2].prefix(count))
    isHostile = random.oneIn(5)
    let mood = isHostile ? 1 + random.below(3) : random.below(4)
    isCalm = mood == 0
    purges = mood == 1
    hub = all.hub
    relay = all.relay
    joiner = all.joiners[seed % 2]
    hubImages = [all.empty]
    for disk in disks + [hub, joiner] {
      try disk.restore(all.empty)
      disk.now = 1_800_000_000_000
    }
  }

  package func run() async throws {
    try start()
    for _ in 0..<10 + random.below(40) {
      for disk in disks { disk.now += Int64(random.below(3)) }
      let index = random.below(disks.count)
      try await step(on: index)
    }
    try await settle()
    try await joiner.store.defaultUser.tree().join(
      through: Network(to: hub.store, relay: relay), peer: "hub")
    try judge(relay: hub.holds)
  }

  func tree(_ index: Int) throws -> UserTree {
    try disks[index].store.defaultUser.tree()
  }

  func note(_ step: String) { steps.append(step) }

  func require(_ holds: Bool, _ problem: @autoclosure () throws -> String) throws {
    guard !holds else { return }
    let logs = try disks.indices.map { "the log of \($0): \(try Self.describe(log(of: $0)))" }
    throw Fault(description: (steps + logs + [try problem()]).joined(separator: "\n"))
  }

  func verify(_ index: Int) throws {
    let faults = try disks[index].store.faultsOfTrees()
    try require(
      faults.isEmpty, "store \(index) shows \(try tree(index).nodes.notation()): \(faults)")
  }

  func start() throws {
    let nodes = randomNodes(count: random.below(9), depth: min(disks[0].mergeDepth, 5))
    // The check after each step then holds a view against every kind of merge.
    try tree(1).defineView("mine", as: ViewDefinition(hiding: ["l!="], sort: .name))
    for index in disks.indices {
      if index > 0, random.oneIn(2) {
        try tree(index).join(from: disks[0].store)
      } else {
        // In two imports, the keys do not follow the tree's order.
        if random.oneIn(2), let last = nodes.last(where: { $0.parent == nil }) {
          try tree(index).import(source(of: [last]))
        }
        if !nodes.isEmpty { try tree(index).import(source(of: nodes), options: .with(.replace)) }
        let own = try tree(index).startSyncing()
        if index == 0 { origin = own }
        try require(own == origin, "equal trees have two origins")
      }
    }
    note("base \(try tree(0).nodes.notation())")
    base = try tree(0).nodes.descendants(of: nil)
  }

  private func step(on index: Int) async throws {
    let other = (index + 1 + random.below(disks.count - 1)) % disks.count
    switch random.below(50) {
    case 0..<22: try edit(on: index)
    case 22..<28:
      let network = try Network(
        to: disks[other].store, losingAfter: random.oneIn(2) ? random.below(8) : 10_000)
      note("\(index) syncs with \(other)")
      try await watching(index) {
        do {
          try requireSynced(
            await disks[index].store.defaultUser.sync(through: network, peer: "\(other)"))
        } catch is Network.Lost {}
      }
      lateRequests += network.state.withLock { $0.requests }.map { (other, $0) }
      try verify(other)
    case 28..<32:
      let changes = try log(of: other).filter { _ in !random.oneIn(3) }.shuffled(using: &random)
      try await apply(changes, to: index)
    case 32 where !lateRequests.isEmpty:
      let late = random.pick(lateRequests)
      note("a late request reaches \(late.peer)")
      _ = try disks[late.peer].store.database.answer(late.request)
      return try verify(late.peer)
    case 33: images.append(try disks[index].image())
    case 34 where !isCalm:
      note("\(index) is restored, or becomes a copy")
      try disks[index].restore(
        images.isEmpty || random.oneIn(2) ? disks[other].image() : random.pick(images))
    case 35 where !isCalm:
      disks[index].now += Int64(
        random.pick([-1, 1]) * random.pick([5, 86_400_000, 400 * 86_400_000]))
    case 36 where !isCalm:
      let mode = random.pick([JoinMode.keep, .replace, .merge])
      note("\(index) joins \(other), \(mode)")
      try tree(index).join(from: disks[other].store, mode: mode)
    case 37...39 where isHostile:
      try await apply(hostileChanges(reusing: log(of: other)), to: index)
    case 40..<45:
      note("\(index) syncs with the hub")
      try await syncWithHub(index, losingAfter: random.oneIn(3) ? random.below(12) : 10_000)
    case 45 where !isCalm, 46 where !isCalm:
      note("\(index) empties its trash")
      try tree(index).nodes.emptyTrash()
    case 47 where purges, 48 where purges: try purge(on: index)
    case 49 where !isCalm:
      note("the hub is saved, and restored")
      hubImages.append(try hub.image())
      try hub.restore(random.pick(hubImages))
    default: try mark(on: index)
    }
    try verify(index)
  }

  @discardableResult
  private func syncWithHub(_ index: Int, losingAfter rounds: Int = 100_000) async throws
    -> SyncSummary?
  {
    let network = try Network(to: hub.store, relay: relay, losingAfter: rounds)
    do {
      return try requireSynced(
        await disks[index].store.defaultUser.sync(through: network, peer: "hub"))
    } catch is Network.Lost { return nil }
  }

  @discardableResult
  func requireSynced(_ summary: SyncSummary) throws -> SyncSummary {
    try require(
      summary.trees.map(\.reason) == [nil], "the tree was refused: \(summary.trees.map(\.refusal))")
    return summary
  }

  func log(of index: Int) throws -> [TreeChange] {
    var changes: [TreeChange] = []
    try tree(index).nodes.forEachChange { changes.append($0) }
    return changes
  }

  private func apply(_ changes: [TreeChange], to index: Int) async throws {
    try note("\(index) applies \(Self.describe(changes))")
    func marks() throws -> Set<Int64> {
      try disks[index].store.database.read {
        Set(try $0.connection.all("SELECT value FROM mark") { $0.int64(0) })
      }
    }
    let before = try marks()
    let shown = try tree(index).nodes.descendants(of: nil)
    try await watching(index) { try tree(index).nodes.apply(changes, origin: origin) }
    try requireStillShown(shown, on: index)

    try require(
      marks().isSubset(of: before), "a merge wrote a mark")
  }

  /// An open outline must get what happens as row changes.
  private func watching(_ index: Int, _ work: () async throws -> Void) async throws {
    let outline = try tree(index).outline()
    let before = try outline.rows(in: 0...)
    try await work()
    let changes = try outline.refresh()
    let after = try outline.rows(in: 0...)
    func facts(_ rows: [Row], without ranges: [Range<Int>]) -> [Row] {
      rows.filter { row in !ranges.contains { $0.contains(row.index) } }
    }
    let kept = facts(before, without: changes.removed)
    let stayed = facts(after, without: changes.inserted)
    try require(kept.map(\.id) == stayed.map(\.id), "the row changes do not lead to the new rows")
    for (old, new) in zip(kept, stayed)
    where !changes.updated.contains(where: { $0.contains(new.index) }) {
      try require(
        (old.name, old.data, old.level, old.childCount, old.check) == (
          new.name, new.data, new.level, new.childCount, new.check
        ),
        "the row of \(new.id) changed untold")
    }
  }

  private func settle() async throws {
    note("all sync")
    for round in 0... {
      var isQuiet = true
      for index in disks.indices where try await syncWithHub(index)?.hasTransfers != false {
        isQuiet = false
      }
      if isQuiet, round > 0 { break }
      try require(round < 8, "a sync never ends")
    }
    try requireAllAlike()
  }

  func requireAllAlike() throws {

    let nodes = try tree(0).nodes.descendants(of: nil)
    let losesMarks = try purges || hasEntryThatErasesMarks()
    for index in disks.indices {
      try verify(index)

      try require(
        tree(index).nodes.descendants(of: nil) == nodes, "store \(index) ends with another tree")
      try require(
        isHostile || Self.describe(log(of: index)) == Self.describe(log(of: 0)),
        "store \(index) ends with another log")
      try require(
        losesMarks || tree(index).outline().rows(in: 0...) == tree(0).outline().rows(in: 0...),
        "store \(index) ends with the marks \(marks(of: index)), and store 0 with \(marks(of: 0))")
    }
  }

  /// Whether the log has a purge, or a blank for an id of the base under a key that no edit would give it.
  private func hasEntryThatErasesMarks() throws -> Bool {
    let wrongKeys = Set(base.map { NodeKey(hashing: $0.id.text) })
    return try log(of: 0).contains { change in
      try change.entries().contains {
        $0.kind == .purge || $0.isFinal || $0.isBlank && wrongKeys.contains(change.node)
      }
    }
  }

  private func marks(of index: Int) throws -> [String] {
    try disks[index].store.database.read {
      try $0.connection.all("SELECT node || ' ' || flag || ' ' || reach || ' ' || value FROM mark")
      {
        $0.string(0)
      }
    }
  }

  /// A line for each entry, in an order that doesn't depend on the log's.
  static func describe(_ changes: [TreeChange]) throws -> [String] {
    try changes.flatMap { change in
      try change.entries().filter { $0.kind != .author }.map {
        "\(change.node.hex.suffix(4)).\($0.kind) \($0.detail % 9_973) \($0.value) @\($0.stamp % 9_973) t\($0.turn)"
      }
    }.sorted()
  }
}
