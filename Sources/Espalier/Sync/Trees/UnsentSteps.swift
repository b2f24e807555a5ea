/// Picks the unsent changes that a hub without room can take, and that leave nobody with half of a step.
///
/// A step is held back if it writes text or restores nodes, and so is any step that depends on one that is.
struct UnsentSteps: Sendable {
  private var held: Set<Authorship> = []

  /// Reads the unsent rows, which `scan` visits.
  init(of synced: SyncedTree, scan: ((NodeKey, [Entry]) throws -> Void) throws -> Void) throws {
    var adds: [NodeKey: Authorship] = [:]
    var places: [(node: NodeKey, parent: NodeKey, step: Authorship)] = []
    try scan { key, entries in
      for entry in entries {
        if entry.kind == .undo || entry.turn == 0 && entry.textBytes > 0 {
          held.insert(entry.author.step)
        }
        if entry.kind == .id, entry.turn == 0 { adds[key] = entry.author.step }
        if case .place(let parent, _) = entry.value {
          places.append((key, parent, entry.author.step))
        }
      }
    }
    // A node that is put under one which stays behind would wait at the top.
    for place in places where adds[place.parent] != nil { held.insert(place.step) }
    var passed: Set<NodeKey> = [.top]
    for place in places.sorted(by: { $0.step.time < $1.step.time }) where held.contains(place.step)
    {
      try holdRemovals(aboveBaseRowOf: place.node, in: synced, passed: &passed)
    }
  }

  func needsNoRoom(_ change: TreeChange) -> Bool {
    guard change.node.kind != .author else { return true }
    // A row that can't be read is for the full sync to report.
    guard let entries = try? change.entries(), entries.textBytes == 0 else { return false }
    // What a removed node had before goes with its removal, whichever step wrote it.
    let removals = entries.filter(\.isPartOfRemoval)
    return !(removals.isEmpty ? entries : removals).contains { held.contains($0.author.step) }
  }

  /// Holds back the removals that would take a node of the base with them, where its move out stays behind.
  /// A node with any other place needs none of this, since no removal has struck that.
  private mutating func holdRemovals(
    aboveBaseRowOf key: NodeKey, in synced: SyncedTree, passed: inout Set<NodeKey>
  )
    throws
  {
    guard key.rank != nil, let base = try synced.node(key, keeping: false).log.base else { return }
    var next = NodeKey(rank: base.parent)
    while passed.insert(next).inserted {
      let facts = try synced.node(next, keeping: false).facts
      held.formUnion(facts.naming.map(\.author.step))
      next = facts.place?.parent ?? .top
    }
  }
}
