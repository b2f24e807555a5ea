import Espalier
import TestSupport
import Testing

extension Simulation {
  /// Does one random thing to both the outline and the model.
  func act(as client: Client) throws -> RowChanges {
    let outline = client.outline
    let root = client.root
    let tree = tree(of: client)
    let inside = tree.walk(under: client.root)
    guard !inside.isEmpty else { return try outline.refresh() }
    var user = try #require(users[client.user])
    defer { users[client.user] = user }
    let visible = user.rows(under: root, in: tree).filter { !$0.isLeaf }.map(\.id)
    let node = random.pick(visible.isEmpty || random.oneIn(3) ? inside.map(\.id) : visible)
    let nodes = [node] + (0..<random.below(3)).map { _ in random.pick(inside).id }
    let isOn = !random.oneIn(3)
    let recursively = random.oneIn(3)
    let selection = user.selected
    func refused(_ action: () throws -> RowChanges) throws -> RowChanges {
      try #require(refusal(action)?.code == .notAllowed)
      return try outline.refresh()
    }
    switch random.below(24) {
    case 0, 1:
      if isOn, user.policy == .accordion { return try refused(outline.expandAll) }
      user.open.beginAction()
      user.open.set(root, below: isOn)
      return try isOn ? outline.expandAll() : outline.collapseAll()
    case 2:
      let level = 1 + random.below(4)
      if user.policy == .accordion { return try refused { try outline.expand(toLevel: level) } }
      user.open.beginAction()
      user.open.set(root, below: false)
      for branch in inside where branch.level < level && tree.isBranch(branch.id) {
        user.open.set(branch.id, own: true)
      }
      return try outline.expand(toLevel: level)
    case 3, 4:
      user.reveal(node, root: root, in: tree)
      return try outline.reveal(node)
    case 5...8 where isOn:
      if recursively, user.policy == .accordion {
        return try refused { try outline.expand(nodes, recursively: true) }
      }
      for node in nodes { user.expand(node, recursively: recursively, root: root, in: tree) }
      return try outline.expand(nodes, recursively: recursively)
    case 5...8:
      for node in nodes { user.collapse(node, recursively: recursively, in: tree) }
      return try outline.collapse(nodes, recursively: recursively)
    case 9:
      if isOn, user.mode == .single { return try refused(outline.selectAll) }
      user.selected.beginAction()
      user.selected.set(root, below: isOn)
      let changes = try isOn ? outline.selectAll() : outline.deselectAll()
      try adoptSelection(of: client, in: &user, before: selection)
      return changes
    case 10...14:
      let action = isOn ? outline.select : outline.deselect
      if recursively, user.mode == .single { return try refused { try action(nodes, true) } }
      for node in nodes { user.select(node, isOn, recursively: recursively, root: root, in: tree) }
      let changes = try action(nodes, recursively)
      try adoptSelection(of: client, in: &user, before: selection)
      return changes
    case 15:
      user.maxLevel = user.maxLevel == nil && random.oneIn(2) ? 1 + random.below(4) : nil
      if client.user == "bo" {
        user.policy = random.pick(ExpansionPolicy.allCases)
        user.mode = random.pick(SelectionMode.allCases)
      }
      return try outline.updateSettings {
        $0.expansion = user.policy
        $0.selection = user.mode
        $0.maxLevel = user.maxLevel
      }
    default:
      return try toggle(node, level: inside.first { $0.id == node }?.level, as: client, user: &user)
    }
  }

  private func toggle(_ node: NodeID, level: Int?, as client: Client, user: inout ModelUser) throws
    -> RowChanges
  {
    let tree = tree(of: client)
    let effect: ToggleResult.Effect =
      !tree.isBranch(node) || level == user.maxLevel
      ? .activated : user.open.isOn(node, in: tree) ? .collapsed : .expanded
    let before = user.rows(under: client.root, in: tree)
    if effect == .expanded { user.expand(node, recursively: false, root: client.root, in: tree) }
    if effect == .collapsed { user.collapse(node, recursively: false, in: tree) }
    let after = user.rows(under: client.root, in: tree)
    let result = try client.outline.toggle(node)
    try #require(result.effect == effect)
    try #require(result.rowToScrollTo == after.firstIndex { $0.id == node })
    if !client.isBehind, user.policy != .accordion {
      try #require(result.changes.inserted.count == (after.count > before.count ? 1 : 0))
      try #require(result.changes.removed.count == (after.count < before.count ? 1 : 0))
    }
    return result.changes
  }
}
