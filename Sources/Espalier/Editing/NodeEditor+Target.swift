extension NodeEditor {
  enum Relation { case firstChild, lastChild, before, after }

  /// A checked place.
  struct Target {
    let parent: Int64
    let relation: Relation
    /// The parent or the sibling that `relation` refers to.
    let node: Int64
  }
}

extension NodeRepository {
  /// The siblings between which a place lies.
  func neighbours(at target: NodeEditor.Target) throws -> (previous: NodeRecord?, next: NodeRecord?)
  {
    switch target.relation {
    case .firstChild:
      return (nil, try child(of: target.parent, after: .min))
    case .lastChild:
      return (try child(of: target.parent), nil)
    case .before:
      let next = try record(key: target.node)
      return (try child(of: target.parent, before: next.position), next)
    case .after:
      let previous = try record(key: target.node)
      return (previous, try child(of: target.parent, after: previous.position))
    }
  }
}
