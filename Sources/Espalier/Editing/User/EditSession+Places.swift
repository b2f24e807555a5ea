/// Finds the places that edits name.
extension EditSession {
  func target(_ place: Place, moving moved: NodeRecord? = nil) throws -> NodeEditor.Target {
    let node = try place.node.map(record) ?? nodes.record(key: editor.tree.anchor)
    if let index = place.index {
      return try target(at: index, in: node, moving: moved?.parent == node.key ? moved : nil)
    }
    let isSibling = place.relation == .before || place.relation == .after
    return NodeEditor.Target(
      parent: isSibling ? node.parent : node.key, relation: place.relation, node: node.key)
  }

  /// The place with an index among a node's children. `moved` is the child that is to go there, if it is one.
  private func target(at index: Int, in parent: NodeRecord, moving moved: NodeRecord?) throws
    -> NodeEditor.Target
  {
    let last = parent.subtree.children - (moved == nil ? 0 : 1)
    guard (0...last).contains(index) else { throw EspalierError.noPlace(index, last: last) }
    guard index < last else {
      return NodeEditor.Target(parent: parent.key, relation: .lastChild, node: parent.key)
    }
    let there = try child(at: index, in: parent)
    return NodeEditor.Target(
      parent: parent.key, relation: moved?.position ?? .max < there.position ? .after : .before,
      node: there.key)
  }

  /// A node's child at an index, which must be less than their number.
  func child(at index: Int, in parent: NodeRecord) throws -> NodeRecord {
    let position = try editor.connection.blocks.position(ofChild: index, in: parent)
    return try NodeRepository.existing(nodes.child(of: parent.key, before: position &+ 1))
  }
}

extension EspalierError {
  static func noPlace(_ index: Int, last: Int) -> EspalierError {
    EspalierError(
      .invalidInput, "there is no place \(index) among those siblings; they go from 0 to \(last)")
  }
}
