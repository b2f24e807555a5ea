import Espalier

/// One user's flags and settings, and the outline that follows from them by the plain rules.
struct ModelUser {
  var open = ModelFlag()
  var selected = ModelFlag()
  var policy = ExpansionPolicy.remember
  var mode = SelectionMode.cascade
  var maxLevel: Int?

  // MARK: Actions

  mutating func expand(_ id: NodeID, recursively: Bool, root: NodeID, in tree: ModelTree) {
    guard tree.isBranch(id) else { return }
    if policy == .accordion { reveal(id, root: root, in: tree) } else { open.beginAction() }
    open.set(id, own: true, below: recursively ? true : policy == .forget ? false : nil)
  }

  mutating func collapse(_ id: NodeID, recursively: Bool, in tree: ModelTree) {
    guard tree.isBranch(id) else { return }
    open.beginAction()
    open.set(id, own: false, below: recursively || policy != .remember ? false : nil)
  }

  mutating func reveal(_ id: NodeID, root: NodeID, in tree: ModelTree) {
    open.beginAction()
    if policy == .accordion { open.set(root, below: false) }
    for ancestor in tree.ancestors(of: id).prefix(while: { $0 != root }) {
      open.set(ancestor, own: true)
    }
  }

  mutating func select(
    _ id: NodeID, _ isOn: Bool, recursively: Bool, root: NodeID, in tree: ModelTree
  ) {
    selected.beginAction()
    if mode == .single, isOn { selected.set(root, below: false) }
    selected.set(id, own: isOn, below: recursively || mode == .cascade ? isOn : nil)
    guard mode == .cascade, !isOn else { return }
    for ancestor in tree.ancestors(of: id).dropLast() { selected.set(ancestor, own: false) }
  }

  // MARK: Results

  func checks(in tree: ModelTree) -> [NodeID: Row.Check] {
    var tips: [NodeID: Set<Bool>] = [:]
    for (id, _) in tree.walk().reversed() {
      let children = tree[childrenOf: id]
      guard mode == .cascade, !children.isEmpty else {
        let isUnloaded = mode == .cascade && tree.nodes[id]?.isLazy == true
        tips[id] = Set(
          [selected.isOn(id, in: tree)] + (isUnloaded ? [selected.isOn(below: id, in: tree)] : []))
        continue
      }
      let rest = tree.nodes[id]?.isLazy == true ? [selected.isOn(below: id, in: tree)] : []
      tips[id] = Set(children.flatMap { tips[$0] ?? [] } + rest)
    }
    return tips.mapValues { $0.count == 2 ? .mixed : $0 == [true] ? .on : .off }
  }

  func selection(under root: NodeID, topmost: Bool, in tree: ModelTree) -> [NodeID] {
    let checks = checks(in: tree)
    return tree.walk(under: root) { id, _ in !topmost || checks[id] != .on }.map(\.id).filter {
      topmost
        ? checks[$0] == .on
        : selected.isOn($0, in: tree) && (mode != .cascade || tree[childrenOf: $0].isEmpty)
    }
  }

  func rows(under root: NodeID, in tree: ModelTree) -> [RowFacts] {
    let checks = checks(in: tree)
    return tree.walk(under: root) { open.isOn($0, in: tree) && $1 != maxLevel }.compactMap {
      id, level in
      tree.nodes[id].map { node in
        let isLeaf = !tree.isBranch(id) || level == maxLevel
        return RowFacts(
          id: id, name: node.name, parent: node.parent == ModelTree.top ? nil : node.parent,
          level: level,
          isLeaf: isLeaf, isExpanded: !isLeaf && open.isOn(id, in: tree), check: checks[id] ?? .off,
          childCount: tree[childrenOf: id].count, data: node.data,
          loadState: node.isLazy ? .unloaded : .loaded)
      }
    }
  }
}
