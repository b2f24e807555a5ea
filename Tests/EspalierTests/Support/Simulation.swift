import Espalier
import TestSupport
import Testing

/// Drives outlines with random actions and edits, and holds them against a model after every step.
final class Simulation {
  /// An outline, with the tables that it feeds.
  final class Client {
    let user: String
    let root: NodeID
    let outline: Outline
    let sections: SectionedOutline
    var table: TableDouble
    var sectionedTable: SectionedTableDouble
    /// Whether something has been committed that it has not taken in.
    var isBehind = false

    init(store: Store, user: String, root: NodeID?, view: String? = nil) throws {
      self.user = user
      self.root = root ?? ModelTree.top
      outline = try store.user(named: user).tree().outline(root: root, view: view)
      sections = try SectionedOutline(outline)
      table = try TableDouble(outline)
      sectionedTable = try SectionedTableDouble(sections)
    }
  }

  let sandbox: Sandbox
  let store: Store
  var random: SeededRandom
  var tree: ModelTree
  var users: [String: ModelUser] = [:]
  var clients: [Client] = []
  /// Each user's view, once there are views.
  var definitions: [String: ViewDefinition] = [:]

  init(
    seed: Int, shape: ModelTree.Shape, blockSize: Int, policy: ExpansionPolicy,
    selection: SelectionMode
  ) throws {
    func configure(_ options: inout Store.Options) {
      options.tuning.blockSize = blockSize
      // Re-imports then go both ways: in bulk, and edit by edit.
      options.tuning.freePatchCost = 150
      // Views are then kept both ways: edit by edit, and by making them again.
      options.tuning.freeRecounts = seed % 5 == 0 ? 0 : 10_000
      options.tuning.watchesForCommits = false
    }
    sandbox = try Sandbox()
    store = try sandbox.store(configure)
    random = SeededRandom(seed: seed)
    tree = ModelTree(shape, count: 30 + random.below(70), random: &random)
    try store.defaultUser.tree(named: "decoy").import(tree.source(random: &random))
    try store.defaultUser.tree().import(tree.source(random: &random))
    users = ["ana": ModelUser(policy: policy, mode: selection), "bo": ModelUser()]
    try store.user(named: "ana").tree().outline().updateSettings {
      $0.expansion = policy
      $0.selection = selection
    }
    let second = try sandbox.store(configure)
    let root = random.pick(tree.walk().map(\.id).filter(tree.isBranch))
    clients = try [
      (store, "ana", nil), (second, "ana", nil), (store, "ana", root), (second, "bo", nil),
    ].map { try Client(store: $0, user: $1, root: $2) }
  }

  func step() throws {
    if random.oneIn(definitions.isEmpty ? 3 : 2) || tree.nodes.count < 5 {
      try definitions.isEmpty ? edit() : editForViews()
      for client in clients { client.isBehind = true }
    } else {
      let actor = random.oneIn(2) ? clients[0] : random.pick(clients)
      try update(actor) { try act(as: actor) }
      for client in clients where client !== actor { client.isBehind = true }
    }
    let bystander = random.oneIn(3) ? clients[0] : random.pick(clients)
    if random.oneIn(3) {
      try #require(try bystander.outline.rows(in: 0...) == bystander.table.rows)
    } else {
      try update(bystander, bystander.outline.refresh)
    }
    try #require(try store.check() == [])
    try #require(
      try store.defaultUser.tree().nodes.descendants(of: nil).map(\.id) == tree.walk().map(\.id))
  }

  private func update(_ client: Client, _ action: () throws -> RowChanges) throws {
    let sectionChanges = try client.sections.update { outline in
      let changes = try action()
      try client.table.apply(changes, from: outline)
      return changes
    }
    try client.sectionedTable.apply(sectionChanges, from: client.sections)
    client.isBehind = false
    try verify(client)
  }

  private func verify(_ client: Client) throws {
    let outline = client.outline
    let rows = client.table.rows
    let view = view(of: client)
    let tree = view?.tree ?? tree
    let user = try #require(users[client.user])
    func amounts(_ id: NodeID) -> [String: Amount] {
      view?.sums[id]?.mapValues { Amount(integerLiteral: Int64($0)) } ?? [:]
    }
    var expected = user.rows(under: client.root, in: tree)
    for index in expected.indices { expected[index].sums = amounts(expected[index].id) }
    try #require(rows.map(RowFacts.init) == expected)
    try #require(rows.map(\.index) == Array(rows.indices))
    let topmost = random.oneIn(2)
    let selection = user.selection(under: client.root, topmost: topmost, in: tree)
    try #require(try outline.selectedNodes(topmost: topmost).map(\.id) == selection)
    try #require(try outline.selectedCount(topmost: topmost) == selection.count)
    var replayed = ModelFlag()
    for rule in try store.user(named: client.user).tree().selectionRules() {
      replayed.beginAction()
      replayed.set(
        rule.id ?? ModelTree.top, own: rule.reach == .node ? rule.isSelected : nil,
        below: rule.reach == .below ? rule.isSelected : nil)
    }
    try #require(
      tree.nodes.keys.allSatisfy { replayed.isOn($0, in: tree) == user.selected.isOn($0, in: tree) }
    )
    guard !rows.isEmpty else { return }
    try #require(try outline.sums() == amounts(client.root))
    let start = random.below(rows.count)
    let window = start..<start + random.below(12)
    try #require(try outline.rows(in: window) == Array(rows[window.clamped(to: rows.indices)]))
    let node = random.pick(tree.walk(under: client.root)).id
    let index = rows.firstIndex { $0.id == node }
    let lineage = [node] + tree.ancestors(of: node).prefix { $0 != client.root }
    let path = lineage.reversed().compactMap { id in
      tree.nodes[id].flatMap { tree[childrenOf: $0.parent].firstIndex(of: id) }
    }
    try #require(try outline.index(of: node) == index)
    try #require(try outline.index(at: path) == index)
    try #require(try outline.id(at: path) == node)
    try #require(try index.map(outline.path(ofRowAt:)) ?? path == path)
  }
}
