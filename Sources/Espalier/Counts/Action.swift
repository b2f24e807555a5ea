import EspalierSQLite

/// The marks that one action writes, which share a stamp. It names their nodes by key or by id.
struct Marking<Target> {
  struct Mark {
    let node: Target
    let reach: Reach
    let isOn: Bool
  }

  var marks: [Mark] = []

  /// Whether it has more marks than any path has nodes. Its nodes' old states are then not kept.
  var isBulk: Bool { marks.count > Limits.depth + 2 }

  mutating func set(_ reach: Reach, _ isOn: Bool, at node: Target) {
    marks.append(Mark(node: node, reach: reach, isOn: isOn))
  }

  /// Stamps and logs some actions in order, then recounts once for all of them.
  ///
  /// - Returns: A reader of the new state. `reader` goes on giving the old one, unless an action is bulk.
  static func commit(
    _ actions: [Self], for profile: Profile, after reader: FlagReader, in database: Database,
    finding find: (Target) throws -> (id: NodeID, key: Int64?)
  ) throws -> FlagReader {
    let now = database.options.clock()
    var written: [(key: Int64, value: MarkPair)] = []
    try ChangeLog.writing(user: profile.user, on: reader.connection, in: database) { log in
      var marks: [(key: MarkKey, value: MarkValue)] = []
      for action in actions {
        let stamp = try log.nextStamp(now: now)
        for mark in action.marks {
          let value = MarkValue(stamp: stamp, isOn: mark.isOn)
          let (id, key) = try find(mark.node)
          marks.append((MarkKey(set: reader.tallies.set, node: id, reach: mark.reach), value))
          if let key { written.append((key, MarkPair(value, reach: mark.reach))) }
        }
      }
      // In the order of the table, neighbours share its pages. Several actions are logged in their own order.
      let order =
        actions.count == 1 && actions[0].isBulk
        ? marks.indicesSorted(byID: \.key.node) : Array(marks.indices)
      try reader.connection.marks.merge(order.lazy.map { marks[$0] }, into: &log)
    }
    guard actions.contains(where: \.isBulk) else {
      return try Recount.applying(written, after: reader)
    }
    try Recount.apply(inBatches: written, set: reader.tallies.set, on: reader.connection)
    return FlagReader(following: reader, written: [])
  }
}

typealias Action = Marking<Int64>

extension Action {
  static func commit(
    _ actions: [Action], for profile: Profile, after reader: FlagReader, in database: Database
  ) throws -> FlagReader {
    try commit(actions, for: profile, after: reader, in: database) {
      (try reader.connection.nodes.id(of: $0), $0)
    }
  }
}
