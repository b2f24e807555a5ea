/// What one step of the history has done, to tell whether undoing it would override a later one.
struct StepWork {
  private let tree: TreeRecord
  private let nodes: NodeRepository
  private var renamed: Set<NodeID> = []
  private var placed: Set<NodeID> = []
  private var dataKeys: [NodeID: Set<ExactText>] = [:]
  /// The parents whose children it has put in another order.
  private var sorted: Set<NodeID> = []
  /// Whether each row that has been looked at lies in a subtree that the step added.
  private var isInAdded: [Int64: Bool] = [:]

  init(_ events: [Event], tree: TreeRecord, nodes: NodeRepository) throws {
    self.tree = tree
    self.nodes = nodes
    for event in events {
      switch event.kind {
      case .renamed: renamed.insert(event.id)
      case .data: dataKeys[event.id, default: []].formUnion(event.changedDataKeys)
      case .moved: placed.insert(event.id)
      case .reordered:
        placed.insert(event.id)
        sorted.insert(event.spot.parent)
      case .added, .restored, .imported:
        if let key = try row(of: event.id) { isInAdded[key] = true }
      default: break
      }
    }
    // What the step has moved into a subtree that it added is moved out again first.
    for id in placed where !isInAdded.isEmpty {
      if let key = try row(of: id) { isInAdded[key] = isInAdded[key] ?? false }
    }
  }

  mutating func refuseIfOverriding(_ later: StoredEvent) throws {
    let event = later.event
    guard event.id != .anchor, try isOnSameField(event) || isInAddedSubtree(event) else { return }
    let what =
      event.kind == .data
      ? "given other data" : event.kind == .laziness ? "loaded" : "\(event.kind)"
    let author = later.step.author.map { " by \(quoted($0))" } ?? ""
    throw EspalierError(
      .changedSince,
      "\(quoted(event.id)) has been \(what) since, in step \(later.step.number)\(author)")
  }

  private func isOnSameField(_ event: Event) -> Bool {
    switch event.kind {
    case .renamed: renamed.contains(event.id)
    case .data: dataKeys[event.id].map { !$0.isDisjoint(with: event.changedDataKeys) } ?? false
    case .moved: placed.contains(event.id)
    case .reordered: placed.contains(event.id) || sorted.contains(event.spot.parent)
    default: false
    }
  }

  private mutating func isInAddedSubtree(_ event: Event) throws -> Bool {
    guard !isInAdded.isEmpty, let key = try row(of: event.isInTrash ? event.spot.parent : event.id)
    else { return false }
    let path = try climb(from: key, until: { isInAdded[$0] != nil }, reading: nodes.record)
    let isInside = isInAdded[path.last?.parent ?? key] ?? false
    for node in path { isInAdded[node.key] = isInside }
    return isInside
  }

  private func row(of id: NodeID) throws -> Int64? {
    id == .anchor ? tree.anchor : try nodes.key(of: id, tree: tree.key)
  }
}
