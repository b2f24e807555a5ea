import EspalierSQLite

/// Checks each edit of a transaction before it writes anything, and then carries it out.
final class EditSession {
  typealias Place = TreeEditor.Place

  /// An error in the middle of a write. The transaction is lost, even if the caller catches it.
  private(set) var failure: (any Error)?

  let treeName: String
  let editor: NodeEditor
  let nodes: NodeRepository
  let step: StepWriter
  /// The tree's log, if it is synced.
  let shared: (any SharedEdits)?
  let user: String
  private let connection: Connection
  /// What would reverse the edits so far, or nil if that is not wanted.
  private var steps: [TreeUndo.Step]?
  /// How many of the connection's changes were made by `updateViews`.
  private var viewChanges: Int = 0

  init(
    treeName: String, user: String, recordsUndo: Bool, editor: NodeEditor, step: StepWriter,
    shared: (any SharedEdits)?
  ) {
    self.step = step
    self.shared = shared
    self.treeName = treeName
    self.user = user
    self.editor = editor
    connection = editor.connection
    nodes = editor.connection.nodes
    steps = recordsUndo ? [] : nil
  }

  var undo: TreeUndo {
    TreeUndo(tree: treeName, steps: steps ?? [], number: step.number, time: step.time)
  }

  func children(of id: NodeID?) throws -> [Node] {
    try guarded {
      let key = try key(of: id)
      let parent = id == nil ? nil : try nodes.node(key: key)
      return try nodes.storedChildren(of: key).map { $0.node(under: parent) }
    }
  }

  func node(_ id: NodeID) throws -> Node? {
    try guarded { try nodes.key(of: id, tree: editor.tree.key).map(nodes.node(key:)) }
  }

  func add(
    _ name: String, id: NodeID, isIDMadeUp: Bool, at place: Place, data: String?, isLazy: Bool
  ) throws
    -> NodeID
  {
    try guarded {
      let text = try checked(NodeText(id: id, name: name, data: data))
      let parent = try add(text, at: place, isLazy: isLazy, isIDMadeUp: isIDMadeUp)
      try step.add(Event(.added, text, under: nodes.id(of: parent)))
      return id
    }
  }

  func rename(_ id: NodeID, to name: String) throws {
    try guarded {
      let node = try stored(id)
      // The data goes unchecked, since a merge may have left more than an edit could.
      var text = try checked(NodeText(id: id, name: name))
      text.data = node.text.data
      try editor.setText(text, key: node.record.key, renaming: true)
      for event in Event.changes(from: node.text, to: text) {
        note { .rename(id, node.text.name, from: name) }
        try step.add(event)
      }
    }
  }

  func setData(of id: NodeID, to data: String?) throws {
    try guarded {
      let node = try stored(id)
      try setData(of: node, to: checked(NodeText(id: id, name: node.text.name, data: data)).data)
    }
  }

  func setData(of id: NodeID, key: String, to json: String?) throws {
    try guarded {
      let value = try json.flatMap(NodeData(connection: connection).compact(value:))
      let node = try stored(id)
      var members = DataMembers(node.text.data)
      members.apply([(ExactText(key), value)])
      try setData(
        of: node, to: checked(NodeText(id: id, name: node.text.name, data: members.json)).data)
    }
  }

  func move(_ id: NodeID, to place: Place) throws {
    try guarded {
      let node = try record(id)
      let target = try target(place, moving: node)
      try checkMove(of: id, under: target.parent)
      guard try !editor.isAlready(node, at: target) else {
        for observer in editor.observers { try observer.didKeepPlace(of: id) }
        return
      }
      var before = try nodes.located(node.key)
      before.spot.order = try shared?.order(of: id)
      try FlagKeeper(user: user, tree: editor.tree, in: editor.transaction).keepingFlags(
        of: node.key
      ) { try editor.move(node.key, to: target) }
      try note { .move(id, before.spot, from: try nodes.located(node.key).spot) }
      try step.add(Event(moving: before.text, from: before.spot, to: nodes.id(of: target.parent)))
    }
  }

  func remove(_ id: NodeID, recursively: Bool) throws {
    try guarded {
      let node = try record(id)
      guard recursively || node.subtree.children == 0 else {
        throw EspalierError(
          .hasChildren, "\(quoted(id)) has \(counted(node.subtree.size - 1, "node")) under it",
          remedies: [.removeRecursively])
      }
      let (text, spot) = try nodes.located(node.key)
      try note { .restore(try subtree(of: id), spot) }
      try step.add(Event(removing: text, from: spot, count: node.subtree.size))
      if shared == nil { try step.keepSubtree(of: node.key) }
      try editor.remove(node.key)
    }
  }

  func unloadChildren(of id: NodeID) throws {
    try guarded {
      for observer in editor.observers { try observer.checkUnload() }
      let node = try stored(id)
      let unloaded = Loading.pending(page: nil)
      guard node.loading != unloaded || node.record.subtree.children > 0 else { return }
      try note {
        .refill(
          try subtree(of: id),
          replacing: TreeUndo.Contents([
            SavedNode(text: node.text, parent: .anchor, loading: unloaded)
          ]))
      }
      try editor.clear(node.record.key, leaving: unloaded)
    }
  }

  func note(_ step: () throws -> TreeUndo.Step) rethrows {
    guard steps != nil else { return }
    let step = try step()
    steps?.append(step)
  }

  /// Runs edits that one step reverses.
  func notingInstead(_ step: TreeUndo.Step, _ edits: () throws -> Void) rethrows {
    let count = steps?.count ?? 0
    try edits()
    steps?.replaceSubrange(count..., with: [step])
  }

  func stored(_ id: NodeID) throws -> StoredNode {
    guard let node = try nodes.stored(id, tree: editor.tree.key) else {
      throw EspalierError.noNode(id, tree: treeName)
    }
    return node
  }

  /// The key of the node with an id, or for nil the anchor's.
  func key(of id: NodeID?) throws -> Int64 {
    try id.map(record)?.key ?? editor.tree.anchor
  }

  /// Adds a node whose text is within the limits, or has been stored before, and returns its parent's key.
  func add(_ text: NodeText, at place: Place, isLazy: Bool, isIDMadeUp: Bool = false) throws
    -> Int64
  {
    guard try nodes.key(of: text.id, tree: editor.tree.key) == nil else {
      throw EspalierError(
        .duplicateID, "there is a node with the id \(quoted(text.id)) already; choose another")
    }
    let target = try target(place)
    try Limits.checkDepth(nodes.path(to: target.parent).count)
    _ = try editor.add(text, isLazy: isLazy, at: target, isIDMadeUp: isIDMadeUp)
    let saved = SavedNode(text: text, parent: .anchor, loading: Loading(isLazy: isLazy))
    note { .remove(text.id, TreeUndo.Contents([saved])) }
    return target.parent
  }

  /// Gives a node data that is within the limits, or has been stored before.
  func setData(of node: StoredNode, to data: String?) throws {
    let id = node.text.id
    try editor.setText(NodeText(id: id, name: node.text.name, data: data), key: node.record.key)
    // A synced tree puts the keys in its own order.
    let written = try stored(id).text
    for event in Event.changes(from: node.text, to: written) {
      note { .setData(id, node.text.data, from: written.data) }
      try step.add(event)
    }
  }

  /// Refuses a move under the node itself, or one that would go too deep.
  func checkMove(of id: NodeID, under parent: Int64) throws {
    let node = try record(id)
    let path = try nodes.path(to: parent)
    guard !path.contains(where: { $0.key == node.key }) else {
      throw EspalierError(
        .cycle, "\(quoted(id)) cannot move under itself or one of its descendants")
    }
    try Limits.checkDepth(path.count + node.subtree.height)
  }

  /// Has the views follow the edits so far. That is no part of the edit under way, which may still be refused.
  func updateViews() throws {
    let changesBefore = connection.totalChanges
    try ViewKeeper.updateViews(in: editor.transaction)
    viewChanges += connection.totalChanges - changesBefore
  }

  private func checked(_ text: NodeText) throws -> NodeText {
    let data = try NodeData(connection: connection).compact(text.data)
    try Limits.checkNode(
      idBytes: text.id.text.utf8.count, nameBytes: text.name.utf8.count,
      dataBytes: data?.utf8.count ?? 0)
    if let data { for observer in editor.observers { try observer.check(data: data) } }
    return NodeText(id: text.id, name: text.name, data: data)
  }

  func record(_ id: NodeID) throws -> NodeRecord {
    guard let key = try nodes.key(of: id, tree: editor.tree.key) else {
      throw EspalierError.noNode(id, tree: treeName)
    }
    return try nodes.record(key: key)
  }

  /// Runs an edit, and notes its error as the `failure`, unless it is a refusal that left the transaction good.
  func guarded<Value>(_ edit: () throws -> Value) throws -> Value {
    if let failure { throw failure }
    let changesBefore = connection.totalChanges - viewChanges
    let stepCount = steps?.count ?? 0
    do { return try editor.transaction.database.translatingErrors(edit) } catch {
      if connection.totalChanges - viewChanges != changesBefore || !connection.isInTransaction {
        failure = error
      }
      steps?.removeSubrange(stepCount...)
      throw error
    }
  }
}
