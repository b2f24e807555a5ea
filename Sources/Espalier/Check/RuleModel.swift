/// The five rules of a merge, worked out plainly for a whole tree from its base and its log. It shares
/// none of the merge's shortcuts, so that it can judge them.
struct RuleModel {
  struct Verdict {
    /// The index of the parent that it is shown under, or `top`.
    var parent: Int32 = RuleModel.top
    var isShown: Bool = false
    var isDoomed: Bool = false
    var displacement: MergeStatus = []
  }

  static let top: Int32 = -1

  /// A verdict for each node: the base's in their order, and then the others.
  private(set) var verdicts: [Verdict] = []
  private let base: TreeSource
  private let baseIndex: SourceIndex
  private var added: [NodeID: Int] = [:]
  private var changed: [Int: (node: SyncedNode, contents: NodeContents)] = [:]

  init(base: TreeSource, changes: [TreeChange], depthLimit: Int) throws {
    self.base = base
    baseIndex = try base.makeIndex()
    let struck = Set(changes.filter { $0.field == .removal }.flatMap(\.stamps))
    for change in changes {
      if index(of: change.node) == nil { added[change.node] = base.records.count + added.count }
      guard let index = index(of: change.node) else { continue }
      // Taken out of the table while it changes, or each register would copy all the node's keys.
      var fields =
        changed.removeValue(forKey: index)
        ?? (index < base.records.count
          ? self[index] : (SyncedNode(id: change.node), NodeContents()))
      fields.node.take(change, isStruck: struck.contains(change.stamp))
      fields.contents.take(change)
      changed[index] = fields
    }
    verdicts = [Verdict](repeating: Verdict(), count: base.records.count + added.count)
    linkParents()
    breakCycles()
    let order = topDown()
    hide(in: order)
    limitDepth(in: order, to: depthLimit)
  }

  func index(of id: NodeID) -> Int? {
    id.text.withBytes(baseIndex.number(of:)) ?? added[id]
  }

  subscript(index: Int) -> (node: SyncedNode, contents: NodeContents) {
    if let fields = changed[index] { return fields }
    let text = base.text(rank: index + 1)
    var node = SyncedNode(id: text.id)
    node.setBase(parent: base.parentID(ofRank: index + 1), rank: Int64(index + 1))
    return (
      node, NodeContents(name: text.name, isLazy: base.isLazy(rank: index + 1), baseData: text.data)
    )
  }

  private func exists(_ index: Int) -> Bool {
    changed[index]?.node.exists ?? true
  }

  private mutating func linkParents() {
    for index in verdicts.indices where exists(index) {
      guard let written = changed[index]?.node.place?.parent else {
        verdicts[index].parent = base.shape.slots[index + 1].parentRank - 1
        continue
      }
      if let parent = self.index(of: written), exists(parent) {
        verdicts[index].parent = Int32(parent)
      } else if written != .anchor {
        verdicts[index].displacement = .orphan
      }
    }
  }

  private mutating func breakCycles() {
    var walks = [Int](repeating: -1, count: verdicts.count)
    for start in verdicts.indices {
      var next = start
      while next >= 0, walks[next] < 0 {
        walks[next] = start
        next = Int(verdicts[next].parent)
      }
      guard next >= 0, walks[next] == start else { continue }
      var cycle = [next]
      while case let parent = Int(verdicts[cycle[cycle.count - 1]].parent), parent != next {
        cycle.append(parent)
      }
      let placed = cycle.compactMap { index in
        changed[index]?.node.place?.stamp.map { (stamp: $0, id: self[index].node.id, index: index) }
      }
      if let oldest = placed.min(by: {
        $0.stamp == $1.stamp ? $0.id.precedes($1.id) : $0.stamp < $1.stamp
      }) {
        verdicts[oldest.index].parent = Self.top
        verdicts[oldest.index].displacement = .cycle
      }
    }
  }

  /// The nodes that exist, each after its parent.
  private func topDown() -> [Int] {
    var order: [Int] = []
    var isListed: [Bool] = [Bool](repeating: false, count: verdicts.count)
    for index in verdicts.indices where exists(index) {
      let start = order.count
      var next = index
      while next >= 0, !isListed[next] {
        order.append(next)
        isListed[next] = true
        next = Int(verdicts[next].parent)
      }
      order[start...].reverse()
    }
    return order
  }

  private mutating func hide(in order: [Int]) {
    for index in order {
      let node = changed[index]?.node
      let parent = Int(verdicts[index].parent)
      verdicts[index].isDoomed =
        node?.isRemoved == true
        || parent >= 0 && verdicts[parent].isDoomed && node?.place?.isStruck ?? true
    }
    for index in order.reversed()
    where verdicts[index].isShown || !verdicts[index].isDoomed
      || changed[index]?.node.isWhollyStruck == false
    {
      verdicts[index].isShown = true
      if case let parent = Int(verdicts[index].parent), parent >= 0 {
        verdicts[parent].isShown = true
      }
    }
  }

  private mutating func limitDepth(in order: [Int], to limit: Int) {
    var levels = [Int](repeating: 1, count: verdicts.count)
    for index in order where verdicts[index].isShown && verdicts[index].parent != Self.top {
      let level = levels[Int(verdicts[index].parent)] + 1
      if level > limit {
        verdicts[index].parent = Self.top
        verdicts[index].displacement = .depth
      } else {
        levels[index] = level
      }
    }
  }
}
