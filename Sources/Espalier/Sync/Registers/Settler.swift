import EspalierSQLite

/// Makes a log have the text of the nodes that are shown, and none of the others. It also lets the memory of
/// removed nodes expire.
///
/// It waits until the log is to be sent, so a removal that is undone before then costs nothing, and a sync that
/// has half arrived brings no text back.
struct Settler {
  let synced: SyncedTree

  private var connection: Connection { synced.connection }
  private var log: StoredTreeLog { synced.log }

  /// Notes nodes to settle later. `step` is the one that has removed them here.
  func note(
    _ keys: some Sequence<NodeKey>, ranks: [ClosedRange<Int>] = [], step: Authorship = Authorship()
  )
    throws
  {
    let now = log.now
    let stretches = (ranks + keys.compactMap(\.rank).map { $0...$0 }).united()
    let items =
      keys.filter { $0.rank == nil }.map { ($0, 1) }
      + stretches.map { (NodeKey(rank: $0.lowerBound), $0.count) }
    for (key, count) in items {
      try connection.execute(
        "INSERT INTO unsettled (log, node, count, since, author, time) VALUES (?, ?, ?, ?, ?, ?)",
        log.key,
        key, count, now, Int64(step.user), step.time)
    }
  }

  /// Whether `settle()` has anything to do.
  var isDue: Bool {
    get throws {
      try isWaiting || hasExpired(by: History(of: synced.tree, in: synced.transaction))
    }
  }

  /// Whether it has text to blank or supply, which a peer is then to get.
  var isWaiting: Bool {
    get throws { try hasWaiting(since: .max) }
  }

  func settle() throws {
    try settle(waitingSince: .max)
    try expire(by: History(of: synced.tree, in: synced.transaction))
  }

  /// Forgets the removed nodes that a history no longer keeps, or those that went up to an earlier `cutoff`.
  func expire(by history: History, cutoff: Int64? = nil) throws {
    try history.removeExpiredSteps()
    let cutoff = cutoff ?? history.cutoff
    try settle(waitingSince: cutoff)
    guard try synced.has(.memory) else { return }
    let keys = try connection.all(
      "SELECT node FROM tree_memory WHERE log = ? AND since <= ?", log.key, cutoff
    ) {
      try $0.nodeKey(0)
    }
    for key in keys where try synced.record(of: synced.node(key, keeping: false)) != nil {
      try connection.execute(
        "UPDATE tree_memory SET since = NULL WHERE log = ? AND node = ?", log.key, key)
    }
    try connection.execute("DELETE FROM tree_memory WHERE log = ? AND since <= ?", log.key, cutoff)
    synced.trimCache(past: 0)
  }

  /// Writes a node's supplies or blanks, and returns whether it has erased base text, which needs a range.
  @discardableResult
  func settle(_ node: SyncedNode, since time: Int64) throws -> Bool {
    let isShown = try synced.record(of: node) != nil
    let (registers, needsRange) = node.settlement(isShown: isShown)
    let replaced =
      node.log.take(registers).compactMap(\.old) + (needsRange ? node.log.blankBase(turn: 1) : [])
    log.newestStamp = registers.reduce(log.newestStamp) { max($0, $1.stamp) }
    for register in replaced where !isShown { node.remember(register) }
    if !isShown, !registers.isEmpty, node.log.entries.textBytes == 0 { node.log.gatherRows() }
    try synced.save(node, forgottenSince: time)
    if node.status.contains(.kept), registers.contains(where: { $0.turn == 0 }) {
      try synced.refresh(node)
      try synced.reviewKept(node)
    }
    return needsRange
  }

  func write(ranges: [ClosedRange<Int>], step: Authorship) throws {
    for ranks in ranges.united() {
      let change = TreeChange(blanking: ranks, turn: 1, author: step)
      try synced.take(change.entries(), into: synced.node(change.node, keeping: false))
    }
  }

  private func hasWaiting(since time: Int64) throws -> Bool {
    try connection.integer(
      "SELECT EXISTS (SELECT 1 FROM unsettled WHERE log = ? AND since <= ?)", log.key, time) == 1
      && !log.isOnlyRead
  }

  private func hasExpired(by history: History) throws -> Bool {
    try history.hasExpiredSteps
      || connection.integer(
        "SELECT EXISTS (SELECT 1 FROM tree_memory WHERE log = ? AND since <= ?)", log.key,
        history.cutoff) == 1
  }

  /// Settles the nodes that have waited since a time or longer.
  private func settle(waitingSince cutoff: Int64) throws {
    guard try hasWaiting(since: cutoff) else { return }
    let items = try connection.all(
      "SELECT node, count, since, author, time FROM unsettled WHERE log = ? AND since <= ? ORDER BY rowid DESC",
      log.key, cutoff
    ) { row in
      let step = Authorship(user: UInt32(truncatingIfNeeded: row.int64(3)), time: row.int64(4))
      return (key: try row.nodeKey(0), count: row.int(1), since: row.int64(2), step: step)
    }
    var ranges: [Authorship: [ClosedRange<Int>]] = [:]
    // The newest go first, so that a node that has gone twice is kept from the second time.
    for item in items {
      for offset in 0..<item.count {
        let key = item.key.rank.map { NodeKey(rank: $0 + offset) } ?? item.key
        guard try settle(synced.node(key, keeping: false), since: item.since), let rank = key.rank
        else { continue }
        ranges[item.step, default: []].extend(to: rank)
      }
    }
    for (step, ranks) in ranges { try write(ranges: ranks, step: step) }
    try connection.execute("DELETE FROM unsettled WHERE log = ? AND since <= ?", log.key, cutoff)
    try log.save()
  }
}

extension History {
  /// Forgets what is past the days that it keeps, in a synced tree's memory too.
  func expire(with synced: SyncedTree?) throws {
    try synced.map { try Settler(synced: $0).expire(by: self) } ?? removeExpiredSteps()
  }
}
