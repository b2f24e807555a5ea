import Foundation
import TestSupport
import Testing

@testable import Espalier

struct OutlinePropertyTests {
  /// `ESPALIER_SEEDS=1000 Scripts/test --filter Property` runs more.
  static let seeds =
    0..<(ProcessInfo.processInfo.environment["ESPALIER_SEEDS"].flatMap { Int($0) } ?? 6)

  @Test(arguments: ModelTree.Shape.allCases, seeds)
  func randomActionsMatchTheModel(shape: ModelTree.Shape, seed: Int) throws {
    let simulation = try Simulation(seed: seed, shape: shape, blockSize: [2, 3, 64][seed % 3])
    for _ in 0..<80 { try simulation.step() }
  }

  /// Marks from another device can be older than the ones that a store holds.
  @Test(arguments: ModelTree.Shape.allCases, seeds)
  func marksCountRightlyInAnyOrderOfArrival(shape: ModelTree.Shape, seed: Int) throws {
    let sandbox = try Sandbox()
    let store = try sandbox.store { $0.blockSize = 2 }
    var random = SeededRandom(seed: seed)
    let tree = ModelTree(shape, count: 60, random: &random)
    try store.tree().import(tree.source(random: &random))
    let outline = try store.tree().outline()
    var table = try TableDouble(outline)
    var model = ModelFlag()
    for step in 1...60 {
      let id = random.oneIn(10) ? ModelTree.top : random.pick(tree.walk()).id
      let reach: Reach = id == ModelTree.top || random.oneIn(2) ? .below : .own
      let mark = ModelFlag.Mark(stamp: 1 + random.below(step), isOn: !random.oneIn(3))
      let marks: WritableKeyPath<ModelFlag, [NodeID: ModelFlag.Mark]> =
        reach == .own ? \.own : \.below
      let old = model[keyPath: marks][id]
      model[keyPath: marks][id] = ModelFlag.Mark(
        stamp: max(mark.stamp, old?.stamp ?? 0), isOn: ModelFlag.winner([old, mark]))
      try deliver(
        MarkValue(stamp: Int64(mark.stamp), isOn: mark.isOn), reach: reach, to: id, in: store)
      try table.apply(outline.refresh(), from: outline)
      try #require(
        table.rows.map(\.id) == tree.walk { id, _ in model.isOn(id, in: tree) }.map(\.id))
      try #require(try store.check() == [])
    }
  }

  @Test(arguments: ModelTree.Shape.allCases)
  func thePlainWalkAgreesWithTheWindowedOne(shape: ModelTree.Shape) throws {
    let sandbox = try Sandbox()
    var random = SeededRandom(seed: 1)
    let model = ModelTree(shape, count: 2_500, random: &random)
    let outline = try sandbox.tree(model.source(random: &random)).outline()
    try outline.expandAll()
    let late = model.walk().suffix(1_200).map(\.id)
    try outline.collapse((0..<30).map { _ in random.pick(late) }, recursively: true)
    try outline.expand((0..<300).map { _ in random.pick(late) })
    try #require(outline.count > RowReader.plainWalkThreshold)
    #expect(try outline.rows(in: 0...) == outline.rows(in: ..<700) + outline.rows(in: 700...))
  }

  private func deliver(_ value: MarkValue, reach: Reach, to id: NodeID, in store: Store) throws {
    try store.database.write { connection in
      let tree = try TreeRepository(connection: connection).findOrCreate("main")
      let profile = try ProfileRepository(connection: connection).findOrCreate(
        user: "default", tree: tree.key)
      try ChangeLog.appending(user: profile.user, on: connection) { log in
        _ = try log.nextStamp(now: 1_000)
        try log.merge(MarkKey(set: profile.set(.open), node: id, reach: reach), value: value)
      }
      var pair = MarkPair()
      pair.merge(value, reach: reach)
      let key =
        try NodeRepository(connection: connection).key(of: id, tree: tree.key) ?? tree.anchor
      try Recount.apply(
        [key: pair], after: FlagReader(connection: connection, set: profile.set(.open)))
    }
  }
}
