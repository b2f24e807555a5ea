import EspalierSQLite

/// Checks each edit of a transaction before it writes anything, and then carries it out.
final class EditSession {
  typealias Place = TreeEditor.Place

  /// An error in the middle of a write. The transaction is lost, even if the caller catches it.
  private(set) var failure: (any Error)?

  private let treeName: String
  private let user: String
  private let database: Database
  private let connection: Connection
  private let editor: NodeEditor
  private let nodes: NodeRepository

  init(treeName: String, user: String, database: Database, connection: Connection) throws {
    self.treeName = treeName
    self.user = user
    self.database = database
    self.connection = connection
    nodes = connection.nodes
    editor = NodeEditor(
      connection: connection,
      tree: try connection.trees.findOrCreate(treeName),
      blockSize: database.options.tuning.blockSize)
  }

  func node(_ id: NodeID) throws -> Node? {
    try guarded { try nodes.key(of: id, tree: editor.tree.key).map(nodes.node(key:)) }
  }

  func add(_ name: String, id: NodeID, at place: Place, data: String?, isLazy: Bool) throws
    -> NodeID
  {
    try guarded {
      let text = try checked(NodeText(id: id, name: name, data: data))
      guard try nodes.key(of: id, tree: editor.tree.key) == nil else {
        throw EspalierError(
          .duplicateID, "there is a node with the id \(quoted(id)) already; choose another")
      }
      let target = try target(place)
      try Limits.checkDepth(nodes.path(to: target.parent).count)
      _ = try editor.add(text, isLazy: isLazy, at: target)
      return id
    }
  }

  func setText(of id: NodeID, _ change: (inout NodeText) -> Void) throws {
    try guarded {
      let key = try record(id).key
      var text = try nodes.text(of: key)
      change(&text)
      try editor.setText(checked(text), key: key)
    }
  }

  func move(_ id: NodeID, to place: Place) throws {
    try guarded {
      let node = try record(id)
      let target = try target(place)
      let path = try nodes.path(to: target.parent)
      guard !path.contains(where: { $0.key == node.key }) else {
        throw EspalierError(
          .cycle, "\(quoted(id)) cannot move under itself or one of its descendants")
      }
      try Limits.checkDepth(path.count + node.subtree.height)
      guard try !editor.isAlready(node, at: target) else { return }
      try FlagKeeper(user: user, tree: editor.tree, connection: connection).keepingFlags(
        of: node.key, in: database
      ) { try editor.move(node.key, to: target) }
    }
  }

  func remove(_ id: NodeID, recursively: Bool) throws {
    try guarded {
      let node = try record(id)
      guard recursively || node.subtree.children == 0 else {
        throw EspalierError(
          .hasChildren, "\(quoted(id)) has \(counted(node.subtree.size - 1, "node")) under it")
      }
      try editor.remove(node.key)
    }
  }

  private func checked(_ text: NodeText) throws -> NodeText {
    let data = try NodeData(connection: connection).compact(text.data)
    try Limits.checkNode(
      idBytes: text.id.text.utf8.count, nameBytes: text.name.utf8.count,
      dataBytes: data?.utf8.count ?? 0)
    return NodeText(id: text.id, name: text.name, data: data)
  }

  private func record(_ id: NodeID) throws -> NodeRecord {
    guard let key = try nodes.key(of: id, tree: editor.tree.key) else {
      throw EspalierError.noNode(id, tree: treeName)
    }
    return try nodes.record(key: key)
  }

  private func target(_ place: Place) throws -> NodeEditor.Target {
    let node = try place.node.map(record) ?? nodes.record(key: editor.tree.anchor)
    let isSibling = place.relation == .before || place.relation == .after
    return NodeEditor.Target(
      parent: isSibling ? node.parent : node.key, relation: place.relation, node: node.key)
  }

  /// Tells a refusal, which leaves the transaction good, from an error that doesn't.
  private func guarded<Value>(_ edit: () throws -> Value) throws -> Value {
    if let failure { throw failure }
    let changesBefore = connection.totalChanges
    do { return try database.translatingErrors(edit) } catch {
      if connection.totalChanges != changesBefore || !connection.isInTransaction { failure = error }
      throw error
    }
  }
}
