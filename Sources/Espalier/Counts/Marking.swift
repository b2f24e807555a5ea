import EspalierSQLite

/// The marks that one action writes, which share a stamp. It names their nodes by key or by id.
struct Marking<Target> {
  struct Mark {
    let node: Target
    let reach: Reach
    let isOn: Bool
  }

  var marks: [Mark] = []

  /// Whether it has more marks than any path has nodes.
  private var isBulk: Bool { marks.count > Limits.depth + 2 }

  mutating func set(_ reach: Reach, _ isOn: Bool, at node: Target) {
    marks.append(Mark(node: node, reach: reach, isOn: isOn))
  }

  /// Stamps and logs some actions in order, then recounts once for all of them.
  ///
  /// - Returns: A reader of the new state, while `reader` goes on giving the old one. After a bulk action
  ///   it is nil, and neither state is kept.
  static func commit(
    _ actions: [Self], for profile: Profile, after reader: FlagReader, in database: Database,
    finding find: ([Target]) throws -> (ids: [NodeID], keys: [Int64?])
  ) throws -> FlagReader? {
    let (now, set) = (database.options.clock(), reader.tallies.set)
    let isBulk = actions.contains(where: \.isBulk)
    var written: [(key: Int64, value: MarkPair)] = []
    try ChangeLog.writing(user: profile.user, on: reader.connection, in: database) { log in
      var marks: [(key: MarkKey, value: MarkValue)] = []
      for action in actions {
        let (stamp, (ids, keys)) = try (log.nextStamp(now: now), find(action.marks.map(\.node)))
        // In the order of the table, neighbours share its pages.
        for index in isBulk ? ids.indicesSorted(byID: { $0 }) : Array(ids.indices) {
          let mark = action.marks[index]
          let value = MarkValue(stamp: stamp, isOn: mark.isOn)
          marks.append((MarkKey(set: set, node: ids[index], reach: mark.reach), value))
          if let key = keys[index] { written.append((key, MarkPair(value, reach: mark.reach))) }
        }
      }
      try reader.connection.marks.merge(marks, into: &log)
    }
    guard isBulk else { return try Recount.applying(written, after: reader) }
    try Recount.apply(inBatches: written, set: set, on: reader.connection)
    return nil
  }
}

typealias Action = Marking<Int64>

extension Action {
  static func commit(
    _ actions: [Action], for profile: Profile, after reader: FlagReader, in database: Database
  ) throws -> FlagReader? {
    try commit(actions, for: profile, after: reader, in: database) {
      (try reader.connection.nodes.ids(of: $0), $0)
    }
  }
}
