import Espalier
import TestSupport
import Testing

extension Simulation {
  /// Gives both users a view, and opens outlines of those.
  func addViews() throws {
    try editNumbers(count: tree.nodes.count)
    for user in ["ana", "bo"] { try redefineView(of: user) }
    let root = random.pick(tree.walk().map(\.id).filter(tree.isBranch))
    for (user, root) in [("ana", nil), ("ana", root), ("bo", nil)] as [(String, NodeID?)] {
      clients.append(try Client(store: store, user: user, root: root, view: "mine"))
    }
    clients = [clients[4], clients[0], clients[5], clients[6]]
  }

  /// The nodes that a client's outline has, in its order.
  func tree(of client: Client) -> ModelTree { view(of: client)?.tree ?? tree }

  func view(of client: Client) -> ModelView? {
    client.outline.view.flatMap { _ in definitions[client.user] }.map { ModelView($0, of: tree) }
  }

  func editForViews() throws {
    switch random.below(12) {
    case 0: try redefineView(of: random.pick(["ana", "bo"]))
    case 1...4: try editNumbers(count: 1 + random.below(3) * random.below(3))
    default: try edit()
    }
  }

  /// Which marks tick a view's nodes alone is the store's choice, so the model checks the flags, then adopts the marks.
  func adoptSelection(of client: Client, in user: inout ModelUser, before: ModelFlag) throws {
    guard let view = view(of: client), user.mode != .single else { return }
    let stored = try storedFlags(of: client.user)[1]
    for id in tree.nodes.keys {
      let expected = view.tree.nodes[id] == nil ? before : user.selected
      try #require(stored.isOn(id, in: tree) == expected.isOn(id, in: tree), "\(id)")
    }
    user.selected = stored
  }

  private func redefineView(of user: String) throws {
    let definition = ModelView.randomDefinition(&random)
    definitions[user] = definition
    let summary = try store.user(named: user).tree().defineView("mine", as: definition)
    try #require(summary.nodeCount == ModelView(definition, of: tree).tree.nodes.count)
  }

  private func editNumbers(count: Int) throws {
    guard !tree.nodes.isEmpty else { return }
    try store.defaultUser.tree().edit { editor in
      for _ in 0..<count {
        let id = random.pick(tree.walk()).id
        let number = random.oneIn(6) ? #""many""# : "\(random.below(10) - 1)"
        try editor.setData(of: id, key: "k", to: random.oneIn(8) ? nil : number)
        tree.nodes[id]?.data = try editor.node(id)?.data
      }
    }
  }
}
