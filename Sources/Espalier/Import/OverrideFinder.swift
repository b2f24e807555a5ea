/// Finds the first few of other users' changes that an import overrides.
///
/// A synced tree's log names the author of each value. For a plain tree, the history does.
struct OverrideFinder {
  private static let limit: Int = 10

  private(set) var found: [OverriddenChange] = []
  private let user: String
  private let synced: (any SharedNodes)?
  private let nodes: NodeRepository
  /// For each node, the last change of each kind, where another user made it.
  private var latest: [NodeID: [OverriddenChange]] = [:]

  init(user: String, synced: (any SharedNodes)?, history: History?, nodes: NodeRepository) throws {
    self.user = user
    self.synced = synced
    self.nodes = nodes
    guard synced == nil, let history, try history.hasSteps(ofOthersThan: user) else { return }
    try history.forEachStandingEvent(after: 0) { stored in
      let event = stored.event
      latest[event.id]?.removeAll {
        $0.kind == event.kind || [.added, .removed].contains(event.kind)
      }
      guard let author = stored.step.author, !author.isExactly(user) else { return }
      latest[event.id, default: []].append(
        OverriddenChange(
          kind: event.kind, id: event.id, name: event.name, author: author, time: stored.step.time))
    }
  }

  var isLooking: Bool { found.count < Self.limit && (synced != nil || !latest.isEmpty) }

  /// Looks at one of the import's events, with the keys of the nodes that it removes.
  mutating func look(at event: Event, removing keys: [Int64]) throws {
    guard isLooking else { return }
    try look(at: event)
    for key in keys.dropFirst() where isLooking {
      let text = try nodes.text(of: key)
      try look(at: Event(kind: .removed, id: text.id, name: text.name))
    }
  }

  private mutating func look(at event: Event) throws {
    let change =
      try synced?.change(overriddenBy: event, of: user)
      ?? latest[event.id]?.last {
        event.kind == .added ? $0.kind == .removed : event.kind == .removed || event.kind == $0.kind
      }
    if let change { found.append(change) }
  }
}
