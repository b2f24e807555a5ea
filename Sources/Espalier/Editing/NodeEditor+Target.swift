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
  /// The first child that passes a test which all the later ones pass too. It bisects them by their positions.
  func firstChild(of parent: Int64, where passes: (NodeRecord) throws -> Bool) throws -> NodeRecord?
  {
    guard var next = try child(of: parent), try passes(next) else { return nil }
    var first = try child(of: parent, after: .min)
    while let low = first, low.key != next.key {
      let middle =
        try child(of: parent, before: low.position + (next.position &- low.position) / 2 + 1) ?? low
      if try passes(middle) {
        next = middle
      } else {
        first = try child(of: parent, after: middle.position)
      }
    }
    return next
  }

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
