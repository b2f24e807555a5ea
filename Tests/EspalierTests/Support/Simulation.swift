import Espalier
import TestSupport
import Testing

/// Drives outlines with random actions, and holds them against a model after every step.
final class Simulation {
  /// An outline, with the table that it feeds.
  struct Client {
    let user: String
    let root: NodeID
    let outline: Outline
    var table: TableDouble
    /// Whether something has been committed that it has not taken in.
    var isBehind = false
  }

  let sandbox: Sandbox
  let store: Store
  var random: SeededRandom
  var tree: ModelTree
  var open: [String: ModelFlag] = [:]
  var clients: [Client] = []

  init(seed: Int, shape: ModelTree.Shape, blockSize: Int) throws {
    sandbox = try Sandbox()
    store = try sandbox.store { $0.blockSize = blockSize }
    random = SeededRandom(seed: seed)
    tree = ModelTree(shape, count: 30 + random.below(90), random: &random)
    try store.tree(named: "decoy").import(tree.source(random: &random))
    try store.tree().import(tree.source(random: &random))
    let root = random.pick(tree.walk().map(\.id).filter(tree.isBranch))
    let second = try sandbox.store { $0.blockSize = blockSize }
    for (store, user, root) in [
      (store, "ana", nil), (second, "ana", nil), (store, "ana", root), (second, "bo", nil),
    ] {
      let outline = try store.tree().outline(user: user, root: root)
      clients.append(
        Client(
          user: user, root: root ?? ModelTree.top, outline: outline, table: try TableDouble(outline)
        ))
    }
  }

  func step() throws {
    let actor = random.oneIn(2) ? 0 : random.below(clients.count)
    let changes = try act(as: clients[actor])
    for index in clients.indices { clients[index].isBehind = true }
    try verify(actor, after: changes)
    let bystander = random.below(clients.count)
    if random.oneIn(2) {
      try verify(bystander, after: clients[bystander].outline.refresh())
    } else {
      try #require(try clients[bystander].outline.rows(in: 0...) == clients[bystander].table.rows)
    }
    try #require(try store.check() == [])
  }

  private func act(as client: Client) throws -> RowChanges {
    let inside = tree.walk(under: client.root)
    let visible = client.table.rows.filter { !$0.isLeaf }.map(\.id)
    let node = random.pick(visible.isEmpty || random.oneIn(3) ? inside.map(\.id) : visible)
    var flag = open[client.user] ?? ModelFlag()
    defer { open[client.user] = flag }
    flag.beginAction()
    switch random.below(14) {
    case 0:
      flag.set(client.root, below: true)
      return try client.outline.expandAll()
    case 1 where random.oneIn(2):
      flag.set(client.root, below: false)
      return try client.outline.collapseAll()
    case 2:
      let level = 1 + random.below(4)
      flag.set(client.root, below: false)
      for branch in inside where branch.level < level && tree.isBranch(branch.id) {
        flag.set(branch.id, own: true)
      }
      return try client.outline.expand(toLevel: level)
    case 3, 4:
      for ancestor in tree.ancestors(of: node).prefix(while: { $0 != client.root }) {
        flag.set(ancestor, own: true)
      }
      return try client.outline.reveal(node)
    case 5...8:
      let (opens, recursively) = (random.oneIn(2), random.oneIn(2))
      let nodes = [node] + (0..<random.below(3)).map { _ in random.pick(inside).id }
      for node in nodes where tree.isBranch(node) {
        flag.beginAction()
        flag.set(node, own: opens, below: recursively ? opens : nil)
      }
      return try (opens ? client.outline.expand : client.outline.collapse)(nodes, recursively)
    default:
      let opens = !flag.isOn(node, in: tree)
      if tree.isBranch(node) { flag.set(node, own: opens) }
      let result = try client.outline.toggle(node)
      try #require(
        result.effect == (tree.isBranch(node) ? (opens ? .expanded : .collapsed) : .activated))
      if !client.isBehind {
        let ranges = tree.isBranch(node) && visible.contains(node) ? 1 : 0
        try #require(result.changes.inserted.count == (opens ? ranges : 0))
        try #require(result.changes.removed.count == (opens ? 0 : ranges))
      }
      return result.changes
    }
  }

  private func verify(_ index: Int, after changes: RowChanges) throws {
    let outline = clients[index].outline
    try clients[index].table.apply(changes, from: outline)
    clients[index].isBehind = false
    let rows = clients[index].table.rows
    try #require(rows.map(RowFacts.init) == expectedRows(for: clients[index]))
    try #require(rows.map(\.index) == Array(rows.indices))
    for _ in 0..<3 {
      let start = random.below(rows.count + 1)
      let window = start..<start + random.below(12)
      try #require(try outline.rows(in: window) == Array(rows[window.clamped(to: rows.indices)]))
      let node = random.pick(tree.walk(under: clients[index].root)).id
      try #require(try outline.index(of: node) == rows.firstIndex { $0.id == node })
    }
  }

  private func expectedRows(for client: Client) -> [RowFacts] {
    let flag = open[client.user] ?? ModelFlag()
    return tree.walk(under: client.root) { id, _ in flag.isOn(id, in: tree) }.compactMap {
      id, level in
      tree.nodes[id].map { node in
        RowFacts(
          id: id, name: node.name, parent: node.parent == ModelTree.top ? nil : node.parent,
          level: level,
          isLeaf: !tree.isBranch(id), isExpanded: tree.isBranch(id) && flag.isOn(id, in: tree),
          check: .off,
          childCount: tree[childrenOf: id].count, data: node.data)
      }
    }
  }
}
