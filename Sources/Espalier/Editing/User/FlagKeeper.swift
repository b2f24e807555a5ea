/// Keeps the mover's flags on a moved subtree, with the fewest fresh marks that do so.
struct FlagKeeper {
  /// A mark to write, and the value that decided the flag before the move.
  private struct Keep {
    let mark: Action.Mark
    let former: MarkValue
  }

  private let transaction: Transaction
  private let profile: Profile?

  init(user: String, tree: TreeRecord, in transaction: Transaction) throws {
    self.transaction = transaction
    profile = try transaction.profiles.find(user: user, tree: tree.key)
  }

  func keepingFlags(of key: Int64, move: () throws -> Void) throws {
    let connection = transaction.connection
    guard let profile else { return try move() }
    let former = try Flag.allCases.map {
      try FlagReader(connection: connection, set: profile.set($0)).state(of: key).inherited
    }
    try move()
    for (flag, inherited) in zip(Flag.allCases, former) {
      let reader = FlagReader(connection: connection, set: profile.set(flag))
      // Fresh stamps rise in the marks' old order, so that each still beats the ones it beat.
      let groups = Dictionary(
        grouping: try keeps(from: reader.state(of: key), formerly: inherited, reader: reader),
        by: \.former.rawValue)
      let actions = groups.sorted { $0.key < $1.key }.map { Action(marks: $0.value.map(\.mark)) }
      if !actions.isEmpty {
        _ = try Action.commit(actions, for: profile, after: reader, in: transaction)
      }
    }
  }

  private func keeps(from top: FlagState, formerly inherited: MarkValue, reader: FlagReader) throws
    -> [Keep]
  {
    var keeps: [Keep] = []
    // Under a fresh mark, which beats all that are there, `fresh` is its setting.
    var pending: [(now: FlagState, inherited: MarkValue, fresh: Bool?)] = [(top, inherited, nil)]
    while let (now, inherited, fresh) = pending.popLast() {
      let own = max(now.tally.marks.own, inherited)
      let below = max(now.tally.marks.below, inherited)
      if own.isOn != fresh ?? now.isOn {
        keeps.append(
          Keep(mark: Action.Mark(node: now.node.key, reach: .own, isOn: own.isOn), former: own))
      }
      var freshBelow = fresh
      if below.isOn != fresh ?? now.passedDown.isOn {
        keeps.append(
          Keep(
            mark: Action.Mark(node: now.node.key, reach: .below, isOn: below.isOn), former: below))
        freshBelow = below.isOn
      }
      guard freshBelow != nil || below != now.passedDown else { continue }
      for child in try reader.children(
        of: now, newerThan: freshBelow == nil ? min(below, now.passedDown) : below)
      {
        pending.append((child, below, freshBelow))
      }
    }
    return keeps
  }
}
