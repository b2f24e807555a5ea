/// Gathers the values that lose in one merge, and lists them as conflicts.
struct LossList {
  private struct Loss {
    let node: SyncedNode
    let name: String?
    /// The register that lost, with its text.
    let register: Entry
    let winner: Entry?
  }

  private var losses: [Loss] = []

  /// Notes a register that was replaced, if the winner's author had not seen it and the store still has its text.
  mutating func note(_ replacement: NodeLog.Replacement, in node: SyncedNode) {
    guard let old = replacement.old,
      replacement.new.overrules(old) || Self.wasAddedOver(old, by: replacement.new, in: node),
      let lost = known(old, in: node),
      !Self.areEqual(replacement.new, lost)
    else { return }
    losses.append(Loss(node: node, name: node.name, register: lost, winner: replacement.new))
  }

  /// Notes this store's work on a node that somebody has purged without having seen it.
  mutating func notePurge(of node: SyncedNode) {
    for register in node.log.entries
    where register.isOwn && !register.isFinal && !node.facts.isStruck(register.stamp) {
      guard let lost = known(register, in: node) else { continue }
      losses.append(Loss(node: node, name: node.name, register: lost, winner: nil))
    }
  }

  /// Lists the losses. That waits for the merge's end, since it may bring the names of parents and authors.
  func save(in synced: SyncedTree) throws {
    let conflicts = ConflictRepository(synced: synced)
    for loss in losses {
      guard let id = loss.node.id, let (field, value) = try describe(loss, in: synced) else {
        continue
      }
      try conflicts.add(
        Conflict(
          .lost, node: id, field: field, value: value, name: loss.name,
          edit: conflicts.edit(by: loss.register.author),
          winner: conflicts.edit(by: loss.winner?.author)))
    }
  }

  /// A name, place or data register with the value that its own edit wrote, if the store has that.
  private func known(_ register: Entry, in node: SyncedNode) -> Entry? {
    guard [.name, .place, .data].contains(register.kind) else { return nil }
    guard register.isBlank || register.source != register.stamp else { return register }
    return node.remembered[register.slot].flatMap { $0.source == register.stamp ? $0 : nil }
  }

  /// Whether an add of the node's id has replaced this store's work, which no standing removal has struck.
  ///
  /// Its past lists that work, but nobody adds a node that they can see. They had only a part of the node, or
  /// did not know that it had been restored.
  private static func wasAddedOver(_ old: Entry, by winner: Entry, in node: SyncedNode) -> Bool {
    guard old.isOwn, !node.facts.isStruck(old.stamp), let id = node.log[Entry.Slot(.id)],
      let index = winner.past.firstIndex(of: old.stamp)
    else { return false }
    let successor = index == 0 ? winner.stamp : winner.past[index - 1]
    return successor == id.stamp || id.past.contains(successor)
  }

  private static func areEqual(_ winner: Entry, _ lost: Entry) -> Bool {
    guard !winner.isBlank, winner.source == winner.stamp else { return false }
    return switch (winner.value, lost.value) {
    case (.place(let one, _), .place(let other, _)): one == other
    case (.text(let one), .text(let other)), (.member(_, let one), .member(_, let other)):
      one.isExactly(other)
    case (.none, .none): true
    default: false
    }
  }

  private func describe(_ loss: Loss, in synced: SyncedTree) throws -> (
    field: String, value: String?
  )? {
    switch (loss.register.value, loss.winner?.value) {
    case (.text(let name), _): return ("name", name)
    case (.member(let key, let json), _): return ("data." + key, json)
    case (.none, .member(let key, _)?): return ("data." + key, nil)
    case (.place(.top, _), _): return ("place", nil)
    // An empty id stands for a parent that the store has forgotten.
    case (.place(let parent, _), _): return ("place", try synced.node(parent).id?.text ?? "")
    default: return ("data", nil)
    }
  }
}
