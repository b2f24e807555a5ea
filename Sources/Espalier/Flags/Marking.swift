import EspalierSQLite

/// The marks that one action writes, which share a stamp. It names their nodes by key or by id.
struct Marking<Target> {
  struct Mark {
    let node: Target
    let reach: Reach
    let isOn: Bool
  }

  /// The most marks that an action on one path can have. An action with more is a bulk action.
  private static var pathLimit: Int { Limits.depth + 2 }

  var marks: [Mark] = []

  mutating func set(_ reach: Reach, _ isOn: Bool, at node: Target) {
    marks.append(Mark(node: node, reach: reach, isOn: isOn))
  }

  /// Stamps and logs some actions in order, then recounts once for all of them.
  ///
  /// - Returns: A reader of the new state, while `reader` goes on giving the old one. After a bulk action
  ///   it is nil, and neither state is kept.
  static func commit(
    _ actions: [Self], for profile: Profile, after reader: FlagReader, in transaction: Transaction,
    finding find: ([Target]) throws -> (ids: [NodeID], keys: [Int64?])
  ) throws -> FlagReader? {
    let now = transaction.now
    let set = reader.tallies.set
    var written: [(key: Int64, value: MarkPair)] = []
    try ChangeLog.writing(user: profile.user, in: transaction) { log in
      let stamped = try actions.flatMap { action in
        let stamp = try log.nextStamp(now: now)
        return action.marks.map { (reach: $0.reach, value: MarkValue(stamp: stamp, isOn: $0.isOn)) }
      }
      let (ids, keys) = try find(actions.flatMap { $0.marks.map(\.node) })
      for case (let key?, let mark) in zip(keys, stamped) {
        written.append((key, MarkPair(mark.value, reach: mark.reach)))
      }
      // In the order of the table, neighbours share its pages, here and at each peer.
      let order = ids.count > pathLimit ? ids.indicesSorted(byID: { $0 }) : Array(ids.indices)
      let marks = order.map {
        (MarkKey(set: set, node: ids[$0], reach: stamped[$0].reach), stamped[$0].value)
      }
      try reader.connection.marks.merge(marks, into: &log)
    }
    let isBulk = actions.contains { $0.marks.count > pathLimit }
    let after = isBulk ? nil : try Recount.applying(written, after: reader)
    try Recount.apply(
      written, to: set.flag, of: profile,
      except: isBulk ? nil : KeySpace(of: written.first?.key ?? 0),
      on: reader.connection)
    return after
  }
}

typealias Action = Marking<Int64>

extension Action {
  static func commit(
    _ actions: [Action], for profile: Profile, after reader: FlagReader, in transaction: Transaction
  ) throws -> FlagReader? {
    try commit(actions, for: profile, after: reader, in: transaction) {
      (try reader.connection.nodes.ids(of: $0), $0)
    }
  }
}
