import EspalierSQLite

/// Merges changes from elsewhere into one user's marks, and recounts once for all of them.
struct MarkMerger {
  let transaction: Transaction
  let userName: String
  let user: Int64

  private var connection: Connection { transaction.connection }

  func merge(_ changes: [Change]) throws -> MergeOutcome {
    let now = min(max(transaction.now, 0), StampClock.lastMillisecond)
    let newest = changes.lazy.map(\.value.stamp).max() ?? 0
    var outcome = MergeOutcome()
    try StampClock.check(received: newest, now: now)
    try ChangeLog.writing(user: user, in: transaction) { log in
      log.observe(stamp: newest, now: now)
      // Tree names are told apart by their bytes, as ids are.
      for (name, changes) in Dictionary(grouping: changes, by: { ExactText($0.tree) }) {
        let tree = try connection.trees.findOrCreate(name.text)
        let profile = try connection.profiles.findOrCreate(user: userName, tree: tree.key)
        let synced = try connection.profiles.syncedFlags(of: profile)
        outcome.leftOut += changes.count { !synced.contains(flag: $0.flag) }
        for flag in Flag.allCases where synced.contains(flag: flag) {
          try merge(
            changes.filter { $0.flag == flag }, into: flag, of: profile, log: &log,
            outcome: &outcome)
        }
      }
    }
    try Collector(connection: connection, user: user).collect()
    return outcome
  }

  private func merge(
    _ changes: [Change], into flag: Flag, of profile: Profile, log: inout ChangeLog,
    outcome: inout MergeOutcome
  ) throws {
    guard !changes.isEmpty else { return }
    let set = profile.set(flag)
    let whole = try connection.marks.find(MarkKey(set: set, node: .anchor, reach: .below))?.value
    let live = changes.indicesSorted(byID: \.node).map { changes[$0] }.filter {
      $0.value.stamp >= whole?.stamp ?? 0
    }
    let keys = try connection.nodes.keys(of: live.map(\.node), tree: profile.tree)
    outcome.withoutNode += keys.count { $0 == nil }
    var written: [(key: Int64, value: MarkPair)] = []
    let marks = live.map {
      (key: MarkKey(set: set, node: $0.node, reach: $0.reach), value: $0.value)
    }
    try connection.marks.merge(marks, into: &log) { index, sequence, isNew in
      outcome.sequences.append(sequence)
      if isNew, let key = keys[index] {
        written.append((key, MarkPair(live[index].value, reach: live[index].reach)))
      }
    }
    try Recount.apply(written, to: flag, of: profile, on: connection)
  }
}
