/// The rules of a merge, worked out for a whole tree from its base and its log.
///
/// A join and the upgrade start from it. It shares none of a merge's shortcuts, so a check judges those by it.
struct WholeTree {
  struct Traits: OptionSet {
    let rawValue: UInt16

    static let exists: Traits = Traits(rawValue: 1)
    static let named: Traits = Traits(rawValue: 2)
    static let placeStruck: Traits = Traits(rawValue: 4)
    static let work: Traits = Traits(rawValue: 8)
    static let text: Traits = Traits(rawValue: 16)
    /// It counts as kept if it is doomed.
    static let keptIfDoomed: Traits = Traits(rawValue: 32)
    static let unsettledIfShown: Traits = Traits(rawValue: 64)
    static let unsettledIfNot: Traits = Traits(rawValue: 128)
    static let doomed: Traits = Traits(rawValue: 256)
    static let held: Traits = Traits(rawValue: 512)
    /// Those of a node of the base that the log says nothing about.
    static let untouched: Traits = [exists, placeStruck, text, keptIfDoomed, unsettledIfNot]
    /// Those of a node that has neither text nor work.
    static let blank: Traits = [exists, placeStruck, keptIfDoomed]
  }

  /// What is known of a node that the log says something about.
  struct Detail {
    let key: NodeKey
    let parent: NodeKey
    let placeStamp: Int64
    var textBytes: Int = 0
    /// The index of its look, if it has text, or `none`.
    var look: Int32 = WholeTree.none
  }

  /// How a node is shown.
  typealias Look = (order: OrderKey, text: NodeText, isLazy: Bool)

  static let none: Int32 = -1

  let baseCount: Int
  /// The traits of each node. The base's come first, in their order, and then the others.
  var traits: [Traits] = []
  /// The index of each node's parent by the rules of existence and cycles, or `none`.
  var parents: [Int32] = []
  /// The index of each node's nearest shown ancestor, or `none`.
  var shownParents: [Int32] = []
  /// The index of each node's detail, or `none`.
  var detailIndexes: [Int32] = []
  var details: [Detail] = []
  var looks: [Look] = []
  var displacements: [Int: MergeStatus] = [:]
  var indexes: [NodeKey: Int32] = [:]
  /// The rows of the base that have been erased, or that the log says something about, by rank.
  var touchedRows: [Int: BaseRow] = [:]
  /// The nodes that still have text or entries which others beat.
  var unsaved: [NodeLog] = []
  /// The indexes of the nodes that have part of a removal whose top they are not, with that removal's stamp.
  var removalParts: [(index: Int, stamp: Int64)] = []
  var textBytes: Int = 0
  var newestStamp: Int64 = 0

  func isShown(_ index: Int) -> Bool { traits[index].isSuperset(of: [.held, .text]) }

  func detail(_ index: Int) -> Detail? {
    detailIndexes[index] == Self.none ? nil : details[Int(detailIndexes[index])]
  }

  func key(_ index: Int) -> NodeKey {
    index < baseCount ? NodeKey(rank: index + 1) : details[Int(detailIndexes[index])].key
  }

  func index(of key: NodeKey) -> Int32? {
    key.rank.map { $0 <= baseCount ? Int32($0 - 1) : nil } ?? indexes[key]
  }

  func status(_ index: Int) -> MergeStatus {
    let traits = traits[index]
    guard traits.contains(.held) else { return [] }
    var status = displacements.isEmpty ? [] : displacements[index] ?? []
    if traits.contains(.doomed) {
      status.formUnion(traits.contains(.keptIfDoomed) ? [.doomed, .kept] : .doomed)
    }
    return traits.contains(.text) ? status : status.union(.textless)
  }

  /// Applies the rules to the nodes that have been read.
  mutating func resolve(depthLimit: Int) {
    linkParents()
    breakCycles()
    let order = topDown()
    hold(in: order)
    show(in: order, depthLimit: depthLimit)
  }

  private mutating func linkParents() {
    for index in traits.indices
    where detailIndexes[index] != Self.none && traits[index].contains(.exists) {
      let written = details[Int(detailIndexes[index])].parent
      let parent = self.index(of: written).flatMap { traits[Int($0)].contains(.exists) ? $0 : nil }
      parents[index] = parent ?? Self.none
      if parent == nil, written != .top { displacements[index] = .orphan }
    }
  }

  private mutating func breakCycles() {
    var walks = [Int32](repeating: Self.none, count: traits.count)
    for start in traits.indices {
      var next = start
      while next >= 0, walks[next] < 0 {
        walks[next] = Int32(start)
        next = Int(parents[next])
      }
      guard next >= 0, walks[next] == start else { continue }
      var cycle = [next]
      while case let parent = Int(parents[cycle[cycle.count - 1]]), parent != next {
        cycle.append(parent)
      }
      let placed = cycle.compactMap { index in detail(index).map { ($0.placeStamp, $0.key, index) }
      }
      guard let (_, _, oldest) = placed.filter({ $0.0 > 0 }).min(by: <) else { continue }
      parents[oldest] = Self.none
      displacements[oldest] = .cycle
    }
  }

  /// The nodes that exist, each after its parent.
  private func topDown() -> [Int32] {
    var order: [Int32] = []
    order.reserveCapacity(traits.count)
    var isListed = [Bool](repeating: false, count: traits.count)
    for index in traits.indices where traits[index].contains(.exists) {
      let start = order.count
      var next = index
      while next >= 0, !isListed[next] {
        order.append(Int32(next))
        isListed[next] = true
        next = Int(parents[next])
      }
      if order.count > start + 1 { order[start...].reverse() }
    }
    return order
  }

  private mutating func hold(in order: [Int32]) {
    for index in order.lazy.map(Int.init) {
      let parent = Int(parents[index])
      let sharesDoom =
        parent >= 0 && traits[parent].contains(.doomed) && traits[index].contains(.placeStruck)
      if sharesDoom || traits[index].contains(.named) { traits[index].insert(.doomed) }
    }
    for index in order.reversed().lazy.map(Int.init)
    where !traits[index].contains(.doomed) || !traits[index].isDisjoint(with: [.work, .held]) {
      traits[index].insert(.held)
      if parents[index] >= 0 { traits[Int(parents[index])].insert(.held) }
    }
  }

  private mutating func show(in order: [Int32], depthLimit: Int) {
    shownParents = parents
    var levels = [Int32](repeating: 0, count: traits.count)
    for index in order.lazy.map(Int.init) where traits[index].contains(.held) {
      let parent = Int(parents[index])
      if parent >= 0, !isShown(parent) {
        shownParents[index] = shownParents[parent]
        if isShown(index) { displacements[index] = .lifted }
      }
      levels[index] = (parent >= 0 ? levels[parent] : 0) + (isShown(index) ? 1 : 0)
      guard levels[index] > depthLimit else { continue }
      levels[index] = 1
      shownParents[index] = Self.none
      displacements[index, default: []].insert(.depth)
    }
  }
}
