import EspalierSQLite

/// The ways in which text leaves a history.
extension History {
  /// Leaves nothing of an event but the kind `?1`.
  private static let forgetting: SQL =
    "(kind, in_trash, count, node, name, previous, next, ordered, old, new) = (?1, 0, 0, '', '', NULL, NULL, NULL, NULL, NULL)"

  var hasExpiredSteps: Bool {
    get throws {
      try connection.integer(
        """
        SELECT EXISTS (
          SELECT 1 FROM step INDEXED BY step_by_age WHERE tree = ?1 AND learned <= ?2
            AND EXISTS (SELECT 1 FROM event WHERE tree = ?1 AND step = step.number))
        """, tree.key, cutoff) == 1
    }
  }

  /// Removes the steps that have expired, and the other traces of the nodes that they removed.
  func removeExpiredSteps() throws {
    var removed: Set<NodeID> = []
    if try hasExpiredSteps {
      try connection.each(
        "\(Self.events) AND learned <= ?3 AND kind = ?4", tree.key, Int64.min, cutoff,
        HistoryEntry.Kind.removed
      ) { try removed.insert(StoredEvent($0).event.id) }
      try removeSteps(learnedBy: cutoff)
    }
    guard keptDays == 0 || !removed.isEmpty,
      let revision = try connection.journal.lastRemoval(
        tree: tree.key, where: { keptDays == 0 || removed.contains($0) })
    else { return }
    try connection.journal.forgetIDs(tree: tree.key, through: revision)
    try connection.nameIndex.catchUp(past: 0)
  }

  /// Removes steps with their events and their nodes. The newest step's number stays, so that it is never
  /// given again.
  func removeSteps(learnedBy time: Int64 = .max) throws {
    let steps: SQL = "SELECT number FROM step WHERE tree = ?1 AND learned <= ?2"
    for table: SQL in ["trash_node", "event"] {
      try connection.execute(
        "DELETE FROM \(table) WHERE tree = ?1 AND step IN (\(steps))", tree.key, time)
    }
    try connection.execute(
      """
      DELETE FROM step
      WHERE tree = ?1 AND learned <= ?2 AND number < (SELECT max(number) FROM step WHERE tree = ?1)
      """, tree.key, time)
  }

  /// Forgets every removed node, and all that the history says about the nodes that are not shown.
  func emptyTrash() throws {
    try connection.execute("DELETE FROM trash_node WHERE tree = ?", tree.key)
    try connection.execute(
      "UPDATE event SET \(Self.forgetting) WHERE tree = ?2 AND in_trash",
      HistoryEntry.Kind.forgotten, tree.key)
    try removeEvents { try connection.nodes.key(of: $0, tree: tree.key) == nil }
  }

  /// Forgets what was done to a tree that a join has replaced, but for its trash. Undoing that would work on
  /// others' nodes.
  func forgetEdits() throws {
    try connection.execute(
      "UPDATE event SET \(Self.forgetting) WHERE tree = ?2 AND NOT in_trash",
      HistoryEntry.Kind.forgotten, tree.key)
  }

  /// Drops the order keys of a log that has ended, so that an undo goes by a node's neighbours.
  func forgetOrderKeys() throws {
    try connection.execute(
      "UPDATE event SET ordered = NULL WHERE tree = ? AND ordered NOTNULL", tree.key)
  }

  /// Whether the history or the trash has anything of a node.
  func knows(_ id: NodeID) throws -> Bool {
    try id != .anchor
      && connection.integer(
        """
        SELECT EXISTS (SELECT 1 FROM event WHERE tree = ?1 AND node = ?2)
          OR EXISTS (SELECT 1 FROM trash_node WHERE tree = ?1 AND id = ?2)
        """, tree.key, id) == 1
  }

  /// The ids of a plain tree's removed nodes that were under any of some others, with those.
  func removedNodes(under tops: Set<NodeID>) throws -> Set<NodeID> {
    var children: [NodeID: [NodeID]] = [:]
    try connection.each(
      """
      SELECT above.id, gone.id FROM trash_node AS gone
      CROSS JOIN trash_node AS above
        ON (above.tree, above.step, above.event, above.key) = (gone.tree, gone.step, gone.event, gone.parent)
      WHERE gone.tree = ?1
      UNION ALL
      SELECT old, node FROM event WHERE tree = ?1 AND kind = ?2 AND old NOTNULL
      """, tree.key, HistoryEntry.Kind.removed
    ) { children[NodeID($0.string(0)), default: []].append(NodeID($0.string(1))) }
    var found = tops
    var pending = Array(tops)
    while let id = pending.popLast() {
      for child in children.removeValue(forKey: id) ?? []
      where try connection.nodes.key(of: child, tree: tree.key) == nil
        && found.insert(child).inserted
      {
        pending.append(child)
      }
    }
    return found
  }

  /// Erases all that the store has of some nodes that are not shown, apart from a synced tree's log.
  func erase(_ ids: Set<NodeID>) throws {
    if !ids.isEmpty { try erase(where: ids.contains) }
  }

  /// Does the same for the nodes whose ids pass a test.
  func erase(where isErased: (NodeID) -> Bool) throws {

    let rows = try connection.all(
      "SELECT step, event, key, id FROM trash_node WHERE tree = ?", tree.key
    ) { isErased(NodeID($0.string(3))) ? ($0.int64(0), $0.int64(1), $0.int64(2)) : nil }
    for case (let step, let event, let key)? in rows {
      try connection.execute(
        "DELETE FROM trash_node WHERE tree = ? AND step = ? AND event = ? AND key = ?", tree.key,
        step,
        event, key)
      try connection.execute(
        "UPDATE event SET count = count - 1 WHERE tree = ? AND step = ? AND number = ?", tree.key,
        step,
        event)
    }
    try removeEvents(where: isErased)
    for profile in try connection.profiles.all(tree: tree.key) {
      let named = try connection.all(
        "SELECT node FROM mark WHERE profile = ?1 UNION SELECT bookmark FROM profile WHERE key = ?1",
        profile.key
      ) { NodeID($0.string(0)) }
      for id in named
      where try isErased(id) && connection.nodes.key(of: id, tree: tree.key) == nil {
        try connection.marks.removeAll(on: id, of: profile)
        try connection.execute(
          "UPDATE profile SET bookmark = NULL WHERE key = ? AND bookmark = ?", profile.key, id)
      }
    }
  }

  /// Removes the events that name a node, and the other traces that a store keeps of nodes that have gone.
  private func removeEvents(where isGone: (NodeID) throws -> Bool) throws {
    let placings: [HistoryEntry.Kind] = [.added, .removed, .moved, .reordered, .restored]
    var gone: [StoredEvent] = []
    var altered: [(stored: StoredEvent, event: Event)] = []
    // An empty id, which no node has, stands for a parent or a neighbour that is forgotten.
    func scrubbed(_ id: NodeID?) throws -> NodeID? {
      try id.map { try $0 != .anchor && isGone($0) ? .anchor : $0 }
    }
    try connection.each(Self.events, tree.key, Int64.min) { row in
      let stored = try StoredEvent(row)
      var event = stored.event
      guard try scrubbed(event.id) == event.id else { return gone.append(stored) }
      guard placings.contains(event.kind) else { return }
      let ids = [
        event.old.map { NodeID($0) }, event.new.map { NodeID($0) }, event.previous, event.next,
      ]
      guard case let left = try ids.map(scrubbed), left != ids else { return }
      event.old = left[0]?.text
      event.new = left[1]?.text
      event.previous = left[2]
      event.next = left[3]
      altered.append((stored, event))
    }
    let one: SQL = "WHERE tree = ? AND step = ? AND number = ?"
    for stored in gone {
      try takeOut(stored)
      if stored.event.isInTrash {
        try connection.execute(
          "UPDATE event SET \(Self.forgetting) \(one)", HistoryEntry.Kind.forgotten, tree.key,
          stored.step.number, stored.number)
      } else {
        try connection.execute(
          "DELETE FROM event \(one)", tree.key, stored.step.number, stored.number)
      }
    }
    for (stored, event) in altered {
      try connection.execute(
        "UPDATE event SET old = ?, new = ?, previous = ?, next = ? \(one)", event.old, event.new,
        event.previous,
        event.next, tree.key, stored.step.number, stored.number)
    }
    try connection.journal.forgetIDs(tree: tree.key)
    // Whoever shows the trash hears of the change by this.
    try connection.journal.record(.edited, subject: tree.anchor, tree: tree.key)

    try connection.nameIndex.forgetOldNames()
    connection.hasForgotten = true
  }
}
