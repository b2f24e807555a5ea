import EspalierSQLite

/// Merges changes from elsewhere into one user's marks, and recounts once for all of them.
struct Merger {
  struct Outcome {
    /// The log entries that are equal to a change, whether it wrote them or they were there.
    var sequences: [Int64] = []
    /// How many of the changes name a node that the store lacks.
    var withoutNode: Int = 0
  }

  let connection: Connection
  let database: Database
  let userName: String

  func merge(_ changes: [Change]) throws -> Outcome {
    let now: Int64 = min(max(database.options.clock(), 0), StampClock.lastMillisecond)
    let newest: Int64 = changes.lazy.map(\.value.stamp).max() ?? 0
    var outcome = Outcome()
    guard newest <= StampClock.horizon(now: now) else {
      throw EspalierError(
        .limitExceeded,
        "a stamp is over 100 years ahead of the clock that received it; set the wrong clock right, and then run `Store.repair()` on the store that sent it"
      )
    }
    let user: Int64 = try ProfileRepository(connection: connection).findOrCreateUser(
      named: userName)
    try ChangeLog.appending(user: user, on: connection, memory: database.runs) { log in
      log.observe(stamp: newest, now: now)
      // Tree names are told apart by their bytes, as ids are.
      for (name, changes) in Dictionary(grouping: changes, by: { NodeID($0.tree) }) {
        let tree: TreeRecord = try TreeRepository(connection: connection).findOrCreate(name.text)
        let profile: Profile = try ProfileRepository(connection: connection).findOrCreate(
          user: userName, tree: tree.key)
        for flag in Flag.allCases {
          try merge(
            changes.filter { $0.flag == flag }, into: profile.set(flag), tree: tree, log: &log,
            outcome: &outcome)
        }
      }
    }
    try Collector(connection: connection, user: user).collect()
    return outcome
  }

  private func merge(
    _ changes: [Change], into set: MarkSet, tree: TreeRecord, log: inout ChangeLog,
    outcome: inout Outcome
  ) throws {
    guard !changes.isEmpty else { return }
    let nodes: NodeRepository = NodeRepository(connection: connection)
    let whole: MarkValue? = try MarkRepository(connection: connection).find(
      MarkKey(set: set, node: .anchor, reach: .below))?.value
    var written: [(key: Int64, value: MarkPair)] = []
    let sorted: [Change] = changes.indicesSorted(byID: \.node).map { changes[$0] }
    for change in sorted where change.value.stamp >= whole?.stamp ?? 0 {
      let key: Int64? =
        change.node == .anchor ? tree.anchor : try nodes.key(of: change.node, tree: tree.key)
      if key == nil { outcome.withoutNode += 1 }
      let merged: ChangeLog.Merged? = try log.merge(
        MarkKey(set: set, node: change.node, reach: change.reach), value: change.value)
      guard let merged: ChangeLog.Merged = merged else { continue }
      outcome.sequences.append(merged.sequence)
      guard merged.isNew, let key: Int64 = key else { continue }
      var marks: MarkPair = MarkPair()
      marks.merge(change.value, reach: change.reach)
      written.append((key, marks))
    }
    try Recount.apply(inBatches: written, set: set, on: connection)
  }

}
