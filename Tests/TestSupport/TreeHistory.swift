import Espalier

/// One seeded history of stores that edit a synced tree and exchange what they can.
///
/// After every step the checker compares the store with the plain model of the rules, and every cached
/// count with a recomputation. In the end all stores must show the same, and have nothing left to send.
package final class TreeHistory {
  package struct Fault: Error, CustomStringConvertible {
    package let description: String
  }

  /// Half of them put a node at the top past level 4, which a history can reach.
  package struct Disks {
    fileprivate let sets: [[SimulatedDisk]]
    fileprivate let empty: SimulatedDisk.Image

    package init() throws {
      sets = try [Limits.depth, 4].map { depth in
        try zip([100, 2, 100, 1, 5, 100, 3, 100], [1, 16, 16, 1, 2, 3, 1, 16]).map {
          try SimulatedDisk(batchSize: $0, mergeDepth: depth, mergeBulk: $1)
        }
      }
      empty = try sets[0][0].image()
    }
  }

  /// Loses some requests and some responses, and keeps each request to deliver again later.
  private final class Network: TreeSyncTransport {
    struct Lost: Error {}

    let peer: Store
    let state: Locked<(rounds: Int, requests: [TreeRequest])>

    init(to peer: Store, losingAfter rounds: Int) {
      self.peer = peer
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
      let response = try peer.database.answer(request)
      guard left >= 0 else { throw Lost() }
      return response
    }
  }

  var random: SeededRandom
  let disks: [SimulatedDisk]
  var undos: [TreeUndo] = []
  var exports: [[Node]] = []
  private var images: [SimulatedDisk.Image] = []
  private var lateRequests: [(peer: Int, request: TreeRequest)] = []
  private var steps: [String] = []
  private var origin = ""
  private let isHostile: Bool

  package init(seed: Int, disks all: Disks) throws {
    random = SeededRandom(seed: seed)
    let count = random.oneIn(4) ? 2 + random.below(7) : 2 + random.below(2)
    disks = Array(all.sets[seed % 2].prefix(count))
    isHostile = random.oneIn(5)
    for disk in disks {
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
    try settle()
  }

  func tree(_ index: Int) throws -> UserTree {
    try disks[index].store.defaultUser.tree()
  }

  func note(_ step: String) { steps.append(step) }

  func require(_ holds: Bool, _ problem: @autoclosure () throws -> String) throws {
    guard holds else { throw Fault(description: (steps + [try problem()]).joined(separator: "\n")) }
  }

  private func verify(_ index: Int) throws {
    let faults = try disks[index].store.faultsOfTrees()
    try require(
      faults.isEmpty, "store \(index) shows \(try tree(index).nodes.notation()): \(faults)")
  }

  private func start() throws {
    let nodes = randomNodes(count: random.below(9), depth: min(disks[0].mergeDepth, 5))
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
  }

  private func step(on index: Int) async throws {
    let other = (index + 1 + random.below(disks.count - 1)) % disks.count
    switch random.below(40) {
    case 0..<22: try edit(on: index)
    case 22..<28:
      let network = Network(
        to: try disks[other].store, losingAfter: random.oneIn(2) ? random.below(8) : 10_000)
      note("\(index) syncs with \(other)")
      try await watching(index) {
        do {
          try await disks[index].store.defaultUser.sync(through: network, peer: "\(other)")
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
    case 34:
      note("\(index) is restored, or becomes a copy")
      try disks[index].restore(
        images.isEmpty || random.oneIn(2) ? disks[other].image() : random.pick(images))
    case 35:
      disks[index].now += Int64(
        random.pick([-1, 1]) * random.pick([5, 86_400_000, 400 * 86_400_000]))
    case 36:
      let mode = random.pick([JoinMode.keep, .replace, .merge])
      note("\(index) joins \(other), \(mode)")
      try tree(index).join(from: disks[other].store, mode: mode)
    case 37...39 where isHostile:
      try await apply(hostileChanges(reusing: log(of: other)), to: index)
    default: try mark(on: index)
    }
    try verify(index)
  }

  private func log(of index: Int) throws -> [TreeChange] {
    var changes: [TreeChange] = []
    try tree(index).nodes.forEachChange { changes.append($0) }
    return changes
  }

  private func apply(_ changes: [TreeChange], to index: Int) async throws {
    note(
      "\(index) applies \(changes.map { "\($0.node).\($0.field.name)=\($0.value ?? "")@\($0.stamp % 9_973)" })"
    )
    let marks = try disks[index].store.forEachChange(user: "default") { _ in }
    try await watching(index) { try tree(index).nodes.apply(changes, origin: origin) }
    try require(
      disks[index].store.forEachChange(user: "default") { _ in } == marks, "a merge wrote a mark")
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

  private func settle() throws {
    let hub = try disks[0].store
    for round in 0..<3 {
      for index in disks.indices.dropFirst() {
        let summary = try disks[index].store.defaultUser.sync(with: hub)
        try require(summary.trees.map(\.reason) == [nil], "the tree was refused")
        try require(round < 2 || !summary.hasTransfers, "a sync never ends")
      }
    }
    let nodes = try tree(0).nodes.descendants(of: nil)
    let entries = try Set(log(of: 0).map { [$0.node.text, $0.slot, "\($0.stamp)"] })
    for index in disks.indices {
      try verify(index)
      try require(
        tree(index).nodes.descendants(of: nil) == nodes, "store \(index) ends with another tree")
      try require(
        Set(log(of: index).map { [$0.node.text, $0.slot, "\($0.stamp)"] }) == entries,
        "store \(index) ends with another log")
      try require(
        tree(index).outline().rows(in: 0...) == tree(0).outline().rows(in: 0...),
        "store \(index) ends with other flags")
    }
  }
}
