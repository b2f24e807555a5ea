import Espalier
import EspalierFormats

/// What a tree's past costs: a new device, a removal, and each edit.
struct HistoryMeasures {
  private static let days: Int = 50
  private static let millisecondsInDay: Int64 = 86_400_000

  private let hub: TreeHub

  /// Reports each figure as it is found. Only the removal is measured on the subject's own tree.
  ///
  /// `divisor` makes the other trees smaller.
  static func run(_ subject: Subject, divisor: Int, report: ([Finding]) -> Void) async throws {
    let measures = HistoryMeasures(hub: try TreeHub(beside: subject))
    defer { measures.hub.stop() }
    report(try await measures.removal(from: subject))
    report(try await measures.lateImport(nodes: 100_000 / divisor))
    report(try KeptHistoryMeasures.run(nodes: 50_000 / divisor))
    report(try ChainMeasures.run(depth: 10_000 / divisor))
    for nodes in [5_000, 50_000] {
      for piece in ChurningTree.Piece.allCases {
        report(try await measures.churn(of: ChurningTree(nodes: nodes / divisor, piece: piece)))
      }
    }
  }

  /// Measures the removal of the largest subtree that has at most a tenth of the nodes, with its sync.
  private func removal(from subject: Subject) async throws -> [Finding] {
    let top = try subject.sample(
      1,
      where: """
        size = (SELECT max(size) FROM node WHERE 10 * size <= (SELECT max(size) FROM node))
        """)[0]
    let source = try SourceReader().read(path: subject.source).source
    let tree = try await hub.publish(source, as: "removal")
    let count = try tree.nodes.nodes([top])[0].descendantCount + 1
    let idle = CountingTransport(hub.client)
    try await hub.sync(tree, through: idle)
    let counter = CountingTransport(hub.client)
    let start = ContinuousClock.now
    try tree.edit { try $0.remove(top, recursively: true) }
    try await hub.sync(tree, through: counter)
    let time = start.duration(to: .now)

    let plain = try hub.newDevice(tree: "plain")
    try plain.nodes.setKeepDays(0)
    try plain.import(source)
    let baseline = try ContinuousClock().measure {
      try plain.edit { try $0.remove(top, recursively: true) }
    }
    return [
      Finding(
        "Sent for removing \(count) untouched nodes", Double(counter.bytesSent), atMost: 499,
        unit: "B"),
      Finding("Sent by a sync without changes", Double(idle.bytesSent), unit: "B"),
      Finding(
        "That removal and its sync / on a plain tree without history", time, beside: baseline),
    ]
  }

  /// Compares the join of nodes that are all in the log with that of the same nodes as a base.
  private func lateImport(nodes: Int) async throws -> [Finding] {
    let source = try ChurningTree(nodes: nodes, piece: .smallFolder).source(onDay: 0)
    let tree = try hub.newDevice(tree: "late")
    try tree.startSyncing()
    try tree.import(source)
    try await hub.sync(tree)
    let joins = try await hub.raceJoins(of: tree, againstFresh: source)
    return [
      Finding(
        "Join of \(nodes) nodes imported after sync was on / before", joins.given.time, atMost: 4,
        times: joins.fresh.time),
      Finding(
        "The size of that joined store / before", megabytes: Double(joins.given.bytes) / 1e6,
        atMost: 2.5, times: Double(joins.fresh.bytes) / 1e6),
    ]
  }

  /// Imports and syncs a tree on each of 50 days, and then compares its join with a fresh tree's.
  ///
  /// The device's clock starts 50 days back, so that no stamp is ahead of the hub's clock.
  private func churn(of churning: ChurningTree) async throws -> [Finding] {
    let daysLeft = Locked(Int64(Self.days))
    var options = Store.Options()
    options.clock = { [clock = options.clock] in
      clock() - daysLeft.withLock { $0 } * Self.millisecondsInDay
    }
    let tree = try await hub.publish(
      churning.source(onDay: 0), as: churning.label, options: options)
    var removed = 0
    for day in 1...Self.days {
      daysLeft.withLock { $0 -= 1 }
      removed += try tree.replace(with: churning.source(onDay: day))
      try await hub.sync(tree)
    }
    let joins = try await hub.raceJoins(of: tree, againstFresh: churning.source(onDay: Self.days))
    return [
      Finding(
        "A joined store beyond a fresh tree's, for each of \(removed) removed nodes: \(churning.label)",
        Double(joins.given.bytes - joins.fresh.bytes) / Double(removed), atMost: 150, unit: "B"),
      Finding(
        "That join / the fresh tree's", joins.given.time, atMost: 10, times: joins.fresh.time),
    ]
  }
}
