import Foundation
import TestSupport
import Testing

@testable import Espalier

struct OutlinePropertyTests {
  /// `ESPALIER_SEEDS=1000 Scripts/test --filter Property` runs more.
  static let seeds =
    0..<(ProcessInfo.processInfo.environment["ESPALIER_SEEDS"].flatMap { Int($0) } ?? 2)

  static let modes = ExpansionPolicy.allCases.flatMap { policy in
    SelectionMode.allCases.map { (policy, $0) }
  }

  @Test(arguments: modes, seeds)
  func randomActionsAndEditsMatchTheModel(mode: (ExpansionPolicy, SelectionMode), seed: Int) throws
  {
    let variant = seed + (Self.modes.firstIndex { $0 == mode } ?? 0)
    let simulation = try Simulation(
      seed: seed * 100 + variant, shape: ModelTree.Shape.allCases[variant % 4],
      blockSize: [2, 3, 64][variant % 3],
      policy: mode.0, selection: mode.1)
    for _ in 0..<120 { try simulation.step() }
  }

  @Test(arguments: 0..<6, seeds)
  func viewsFollowRandomActionsAndEdits(variant: Int, seed: Int) throws {
    let number = seed * 6 + variant
    let mode = Self.modes[variant < 3 ? 0 : number % Self.modes.count]
    let simulation = try Simulation(
      seed: number, shape: ModelTree.Shape.allCases[number % 4], blockSize: [2, 3, 64][number % 3],
      policy: mode.0, selection: mode.1)
    try simulation.addViews()
    for _ in 0..<120 { try simulation.step() }
  }

  /// Crowding one spot uses up the room between positions, and splits and empties blocks.
  @Test(arguments: [2, 3, 8], seeds)
  func aBusySiblingListKeepsItsOrderAndCounts(blockSize: Int, seed: Int) throws {
    let sandbox = try Sandbox()
    let store = try sandbox.store { $0.tuning.blockSize = blockSize }
    var random = SeededRandom(seed: seed)
    let tree = store.defaultUser.tree()
    try tree.import(TreeSource("first(f), last(l)"))
    let outline = try tree.outline()
    var order: [NodeID] = ["first", "last"]
    var open = Set<NodeID>()
    var spot = 1
    var made = 0
    for round in 0..<24 {
      if random.oneIn(4) { spot = random.below(order.count + 1) }
      try tree.edit { editor in
        for _ in 0..<20 {
          spot = min(spot, order.count)
          if round >= 16, order.count > 1 {
            try editor.remove(order.remove(at: min(spot, order.count - 1)), recursively: true)
            continue
          }
          made += 1
          try editor.add("", id: "\(made)", at: spot == order.count ? .top : .before(order[spot]))
          try editor.add("", at: .under("\(made)"))
          order.insert("\(made)", at: spot)
          spot += random.below(2)
        }
      }
      let opened = (0..<5).map { _ in random.pick(order) }
      try outline.expand(opened)
      try outline.select([random.pick(order)])
      open.formUnion(opened)
      let tops = try outline.rows(in: 0...).filter { $0.level == 1 }
      try #require(tops.map(\.id) == order)
      try #require(tops.map(\.isExpanded) == order.map(open.contains))
      try #require(try tops.map { try outline.index(of: $0.id) } == tops.map(\.index))
      try #require(try store.check() == [])
    }
  }

  /// Marks from another device can be older than the ones that a store holds.
  @Test(arguments: ModelTree.Shape.allCases, seeds)
  func marksCountRightlyInAnyOrderOfArrival(shape: ModelTree.Shape, seed: Int) throws {
    let sandbox = try Sandbox()
    let store = try sandbox.store { $0.tuning.blockSize = 2 }
    var random = SeededRandom(seed: seed)
    let tree = ModelTree(shape, count: 60, random: &random)
    try store.defaultUser.tree().import(tree.source(random: &random))
    let outline = try store.defaultUser.tree().outline()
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
    try store.database.write { transaction in
      let connection = transaction.connection
      let tree = try TreeRepository(connection: connection).findOrCreate("main")
      let profile = try ProfileRepository(connection: connection).findOrCreate(
        user: "default", tree: tree.key)
      try ChangeLog.writing(user: profile.user, in: transaction) { log in
        _ = try log.nextStamp(now: 1_000)
        try MarkRepository(connection: connection).merge(
          [(MarkKey(set: profile.set(.open), node: id, reach: reach), value)], into: &log)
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
