import Espalier
import TestSupport
import Testing

/// One seeded history of 2 to 4 devices, each of which `keepInSync` links to a server over a bad network.
///
/// The seed fixes what the devices do, and each network's series of chances. It does not fix how their
/// tasks interleave, so a seed that has failed may need several runs to fail again.
final class LinkSimulation {
  private final class Device {
    let sandbox: Sandbox
    let store: Store
    let network: BadNetwork
    /// The names of the trees that it syncs.
    var trees: [String] = []
    var isSuspended: Bool = false
    /// Every link that it has started. All but the last are cancelled, and may still be winding down.
    var links: [Task<Void, Never>] = []

    init(network: BadNetwork, batchSize: Int) throws {
      self.network = network
      sandbox = try Sandbox()
      store = try sandbox.store {
        $0.syncBatchSize = batchSize
        $0.tuning.pause = { _ in try await Task.sleep(for: .milliseconds(1)) }
      }
    }

    func restartLink() {
      links.last?.cancel()
      links.append(
        Task { [store, network] in
          do {
            try await store.defaultUser.keepInSync(through: network, peer: LinkSimulation.peer)
          } catch {
            #expect(error is CancellationError, "a link ended with \(error)")
          }
        })
    }
  }

  private static let peer: String = "server"
  private static let treeNames: [String] = ["main", "second"]
  private static let notation: String = "A(a, b), B(c(d)), C"
  /// Far more requests than a link needs to make up for the last messages that were lost.
  private static let requestsToSettle: Int = 300

  private var random: SeededRandom
  private let sandbox: Sandbox
  private let server: Store
  private var devices: [Device] = []
  /// Every id that was ever used. Steps choose among these, so that no choice depends on what has arrived.
  private var ids: [NodeID] = ["A", "a", "b", "B", "c", "d", "C"]

  init(seed: Int) throws {
    random = SeededRandom(seed: seed)
    sandbox = try Sandbox()
    server = try sandbox.store()
    try Self.turnOn("main", in: server)
    for _ in 0..<2 + random.below(3) {
      let network = BadNetwork(to: server, seed: random.below(1 << 30))
      let device = try Device(network: network, batchSize: random.pick([1, 3, 100]))
      // Without a synced tree, a link waits in another way.
      if !random.oneIn(4) {
        try Self.turnOn("main", in: device.store)
        device.trees = ["main"]
      }
      devices.append(device)
    }
  }

  func run() async throws {
    for device in devices { device.restartLink() }
    var failure: (any Error)?
    do {
      for _ in 0..<15 + random.below(30) {
        try await step(on: random.pick(devices))
        if random.oneIn(2) { try await Task.sleep(for: .milliseconds(random.below(8))) }
      }
      try await converge()
      try await fallQuiet()
      try await passOnLastChanges(from: random.pick(devices))
      try await fallQuiet()
      for store in devices.map(\.store) + [server] { try #require(try store.check() == []) }
    } catch { failure = error }
    for link in devices.flatMap(\.links) {
      link.cancel()
      await link.value
    }
    if let failure { throw failure }
  }

  // MARK: Steps

  private static func turnOn(_ name: String, in store: Store) throws {
    let tree = store.defaultUser.tree(named: name)
    guard try tree.nodes.origin() == nil else { return }
    try tree.import(TreeSource(notation))
    try tree.startSyncing()
  }

  private func step(on device: Device) async throws {
    guard !device.isSuspended else {
      device.isSuspended = false
      return try device.store.resume()
    }
    let name = random.pick(Self.treeNames)
    let tree = device.store.defaultUser.tree(named: name)
    switch random.below(16) {
    case 0:
      device.isSuspended = true
      try device.store.suspend()
    case 1: device.restartLink()
    case 2...6: try mark(in: tree)
    case _ where device.trees.contains(name): try edit(tree)
    case 7...11:
      // The server may lack this tree, and then refuses it until it has it.
      try Self.turnOn(name, in: device.store)
      device.trees.append(name)
    default:
      try Self.turnOn(name, in: server)
      try await join(tree, through: device.network)
      device.trees.append(name)
    }
  }

  private func join(_ tree: UserTree, through network: BadNetwork) async throws {
    while true {
      do {
        try await tree.join(through: network, peer: Self.peer)
        return
      } catch is BadNetwork.Lost {}
    }
  }

  private func mark(in tree: UserTree) throws {
    let id = random.pick(ids)
    let isOn = random.oneIn(2)
    switch random.below(8) {
    case 0: try tree.state.setAllSelected(isOn)
    case 1...3: try tree.state.setSelected(isOn, for: id, under: [])
    default: try tree.state.setExpanded(isOn, for: id, under: [])
    }
  }

  private func edit(_ tree: UserTree) throws {
    let id = random.pick(ids)
    do {
      switch random.below(8) {
      case 0: try tree.remove(id)
      case 1, 2: try tree.move(id, under: random.pick(ids))
      case 3, 4: try tree.rename(id, to: "Name \(random.below(100))")
      default:
        let new = NodeID("\(ids.count)")
        ids.append(new)
        try tree.add(new, under: id)
      }
    } catch let error as EspalierError where [.nodeNotFound, .cycle].contains(error.code) {}
  }

  // MARK: The end

  /// Looks until something holds. The limit only turns a hang into a failure, so it is generous.
  private func wait(until goal: String, _ holds: () throws -> Bool) async throws {
    var looks = 0
    while try !holds() {
      looks += 1
      try #require(looks < 6_000, "waited in vain until \(goal)")
      try await Task.sleep(for: .milliseconds(5))
    }
  }

  /// A store's marks, but for those on nodes that the server doesn't show, which need not travel.
  private func marks(in store: Store) throws -> Set<Change> {
    var marks: Set<Change> = []
    try store.forEachChange(user: "default") { marks.insert($0) }
    return try marks.filter {
      try $0.node == .anchor || server.defaultUser.tree(named: $0.tree).node($0.node) != nil
    }
  }

  private func agreesWithServer(_ device: Device) throws -> Bool {
    try marks(in: device.store) == marks(in: server)
      && device.trees.allSatisfy { name in
        let own = device.store.defaultUser.tree(named: name)
        let served = server.defaultUser.tree(named: name)
        return try own.nodes.descendants(of: nil) == served.nodes.descendants(of: nil)
      }
  }

  /// Leaves it to the links, over networks that are still bad, to bring all to the same marks and nodes.
  private func converge() async throws {
    try Self.turnOn("second", in: server)
    for device in devices where device.isSuspended { try device.store.resume() }
    try await waitForAgreement()
  }

  /// Waits until each link holds a wait, and has asked for nothing over several commits of another user.
  private func fallQuiet() async throws {
    let networks = devices.map(\.network)
    for network in networks { network.mend() }
    let start = networks.map(\.requestCount)
    var counts = start
    var quietTurns = 0
    try await wait(until: "the links are quiet") {
      for store in devices.map(\.store) + [server] {
        try store.user(named: "other").tree().state.setAllSelected(random.oneIn(2))
      }
      let before = counts
      counts = networks.map(\.requestCount)
      try #require(zip(counts, start).allSatisfy { $0 - $1 < Self.requestsToSettle })
      quietTurns = counts == before && networks.allSatisfy(\.isWaiting) ? quietTurns + 1 : 0
      return quietTurns >= 5
    }
    try await waitForAgreement()
  }

  /// Makes one change at a time on quiet links. While the networks were bad, any fault could start a sync,
  /// and so hide a link that overlooks a change.
  private func passOnLastChanges(from device: Device) async throws {
    for name in device.trees {
      try device.store.defaultUser.tree(named: name).add("last")
      try await waitForAgreement()
    }
    try device.store.defaultUser.tree().state.setSelected(true, for: "last", under: [])
    try await waitForAgreement()
  }

  private func waitForAgreement() async throws {
    try await wait(until: "all agree") { try devices.allSatisfy(agreesWithServer) }
  }
}
