import TestSupport
import Testing

@testable import Espalier

/// One seeded history of 2 to 8 stores, with bad clocks, a bad network, copies and restores.
final class SyncSimulation {
  /// A mark, as "flag/reach/node" with its value. The model never drops one.
  typealias Marks = [String: MarkValue]

  final class Device {
    typealias Saved = (image: SimulatedDisk.Image, tree: ModelTree, marks: Marks)

    let disk: SimulatedDisk
    var tree: ModelTree
    /// The marks that it must hold, or have something newer than.
    var marks: Marks = [:]
    var backup: Saved?
    /// A sync that it has started.
    var exchange: (state: MarkDialogue, peer: Int)?

    init(disk: SimulatedDisk, tree: ModelTree) {
      self.disk = disk
      self.tree = tree
    }
  }

  private var random: SeededRandom
  private var devices: [Device] = []
  private let finalTree: ModelTree
  /// Everything that was ever sent, any of which the network may deliver again, late.
  private var requests: [(request: SyncRequest, peer: Int)] = []
  private var responses: [SyncResponse] = []

  init(seed: Int, disks: [SimulatedDisk]) throws {
    random = SeededRandom(seed: seed)
    finalTree = ModelTree(.bushy, count: 10, random: &random)
    let copiesFiles = random.oneIn(10)
    let count = random.oneIn(8) ? 2 + random.below(7) : 2 + random.below(2)
    for disk in disks.shuffled(using: &random).prefix(count) {
      let device = Device(disk: disk, tree: finalTree)
      try disk.restore(.rows([]))
      disk.now = 1_800_000_000_000
      disk.copiesFiles = copiesFiles
      devices.append(device)
      if random.oneIn(3) { jumpClock(of: device) }
      try reimport(
        random.oneIn(3) ? ModelTree(.forest, count: 8, random: &random) : finalTree, into: device)
    }
  }

  func run() throws {
    for _ in 0..<12 + 4 * devices.count {
      let device = random.pick(devices)
      for other in devices { other.disk.now += Int64(random.below(3)) }
      switch random.below(24) {
      case 0: jumpClock(of: device)
      case 1: device.backup = try save(device)
      case 2: if let backup = device.backup { try replace(device, with: backup) }
      case 3: try replace(device, with: save(random.pick(devices)))
      case 4: try deliverAgain(to: device)
      case 5...13: try act(on: device)
      default: try stepSync(of: device)
      }
    }
    try converge()
  }

  // MARK: Devices

  /// Copying a file stops its device, wherever its sync has got to. Otherwise the sync goes on.
  private func save(_ device: Device) throws -> Device.Saved {
    if device.disk.copiesFiles { device.exchange = nil }
    return (try device.disk.image(), device.tree, device.marks)
  }

  private func replace(_ device: Device, with saved: Device.Saved) throws {
    if device.disk.copiesFiles { device.exchange = nil }
    try device.disk.restore(saved.image)
    device.tree = saved.tree
    device.marks = saved.marks
  }

  private func jumpClock(of device: Device) {
    let jump: Int64 = random.pick([5_000, 86_400_000, 160_000_000_000])
    // Now and then a clock is reset to 1970, and later set right.
    let isReset = device.disk.now < 100_000
    device.disk.now =
      isReset
      ? 1_800_000_000_000
      : random.oneIn(4) ? 60_000 : device.disk.now + (random.oneIn(2) ? jump : -jump)
  }

  private func reimport(_ tree: ModelTree, into device: Device) throws {
    device.tree = tree
    try device.disk.store.defaultUser.tree().import(
      tree.source(random: &random), options: .with(.replace))
  }

  private func act(on device: Device) throws {
    let store = try device.disk.store
    let before = try store.forEachChange(user: "default") { _ in }.cursor
    let outline = try store.defaultUser.tree().outline()
    let node = random.pick(device.tree.walk()).id
    switch random.below(10) {
    case 0:
      _ = try random.pick([
        outline.expandAll, outline.collapseAll, outline.selectAll, outline.deselectAll,
      ])()
    case 1, 2: _ = try random.pick([outline.expand, outline.collapse])([node], true)
    case 3...5: _ = try random.pick([outline.select, outline.deselect])([node], false)
    case 6: try outline.reveal(node)
    default: try outline.toggle(node)
    }
    let newest = device.marks.values.max() ?? .absent
    var written: [Change] = []
    _ = try store.forEachChange(user: "default", since: before) { written.append($0) }
    try #require(written.allSatisfy { $0.value.stamp > newest.stamp })
    Self.learn(written, into: &device.marks)
  }

  private static func learn(_ changes: [Change], into marks: inout Marks) {
    marks.merge(
      changes.map { ("\($0.flag.rawValue)/\($0.reach.rawValue)/\($0.node)", $0.value) },
      uniquingKeysWith: max)
  }

  // MARK: The network

  private func dialogue(of device: Device, with peer: String) throws -> MarkDialogue {
    try MarkDialogue(SyncScope(database: device.disk.store.database, user: "default", peer: peer))
  }

  private func answer(_ request: SyncRequest, at peer: Int) throws -> SyncResponse {
    let response = try devices[peer].disk.store.database.answer(request)
    if !response.more, !response.restarted {
      Self.learn(request.changes, into: &devices[peer].marks)
    }
    responses.append(response)
    return response
  }

  /// A few rounds of a sync, in which the request or the response may be lost.
  private func stepSync(of device: Device) throws {
    if device.exchange == nil {
      let peer = random.pick(devices.indices.filter { devices[$0] !== device })
      // Now and then a name is used for another peer than before.
      let name = random.oneIn(8) ? "any" : "\(peer)"
      device.exchange = (
        try dialogue(of: device, with: name), peer
      )
    }
    for _ in 0...random.below(6) {
      guard let (state, peer) = device.exchange, let request = state.request else { break }
      requests.append((request, peer))
      device.exchange = nil
      if random.oneIn(12) { return }
      let response = try answer(request, at: peer)
      if random.oneIn(12) { return }
      var next = state
      try next.receive(response)
      // A sync that a restore has overtaken drops the response, and asks again.
      if next.summary.received > state.summary.received {
        Self.learn(response.changes, into: &device.marks)
      }
      device.exchange = next.request == nil ? nil : (next, peer)
    }
  }

  private func deliverAgain(to device: Device) throws {
    guard !requests.isEmpty, !responses.isEmpty else { return }
    let late = random.pick(requests)
    _ = try answer(late.request, at: late.peer)
    let stale = random.pick(responses)
    guard var state = device.exchange?.state, stale.id != state.request?.id else { return }
    try #require(refusal { try state.receive(stale) }?.code == .invalidInput)
  }

  // MARK: The end

  private func converge() throws {
    let everything = devices.reduce(into: Marks()) { $0.merge($1.marks, uniquingKeysWith: max) }
    let first = random.below(devices.count)
    let others = devices.indices.filter { $0 != first }
    for other in others + others.dropLast() {
      let (starter, peer) = random.oneIn(2) ? (first, other) : (other, first)
      _ = try syncFully(starter, with: peer)
      let again = try syncFully(starter, with: peer)
      try #require(again.sent == 0)
      try #require(again.received == 0)
    }
    let replayed = Self.replay(everything)
    let expected = replayed.rows(under: ModelTree.top, in: finalTree)
    for device in devices {
      if device.tree.children != finalTree.children { try reimport(finalTree, into: device) }
      let store = try device.disk.store
      let outline = try store.defaultUser.tree().outline()
      try #require(try outline.rows(in: 0...).map(RowFacts.init) == expected)
      try #require(outline.count == expected.count)
      try #require(
        try outline.selectedNodes().map(\.id)
          == replayed.selection(under: ModelTree.top, topmost: false, in: finalTree))
      var held = Marks()
      _ = try store.forEachChange(user: "default") { Self.learn([$0], into: &held) }
      try #require(
        held
          == everything.filter {
            $0.value.stamp >= everything["\($0.key.prefix(1))/1/"]?.stamp ?? 0
          })
      try #require(try store.check() == [])
    }
  }

  private func syncFully(_ starter: Int, with peer: Int) throws -> SyncSummary {
    var exchange = try dialogue(of: devices[starter], with: "\(peer)")
    while let request = exchange.request { try exchange.receive(answer(request, at: peer)) }
    return exchange.summary
  }

  private static func replay(_ marks: Marks) -> ModelUser {
    var user = ModelUser()
    for (key, value) in marks {
      let flag: WritableKeyPath<ModelUser, ModelFlag> = key.hasPrefix("0") ? \.open : \.selected
      let reach: WritableKeyPath<ModelFlag, [NodeID: ModelFlag.Mark]> =
        key.dropFirst(2).hasPrefix("0") ? \.own : \.below
      user[keyPath: flag][keyPath: reach][NodeID(String(key.dropFirst(4)))] = ModelFlag.Mark(
        stamp: Int(value.stamp), isOn: value.isOn)
    }
    return user
  }
}
