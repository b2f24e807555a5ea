import EspalierSQLite

/// Converts what release 1.1 stored of synced trees: the logs in a store of format 2, and changes in files.
enum ReleasedLogs {
  /// Converts a store's logs, in the middle of its upgrade, when it has both the old tables and the new.
  static func convert(in transaction: Transaction) throws {
    let connection = transaction.connection
    for owner in try connection.all("SELECT DISTINCT owner FROM tree_log", decode: { $0.string(0) })
    {
      let logs = transaction.treeLogs(of: owner)
      // A join or an upload that was cut off starts again.
      for log in try logs.partial() { try logs.remove(key: log.key) }
      for log in try logs.all() {
        log.restartNumbers()
        if !owner.isEmpty {
          if try !convertForHub(log) { try logs.remove(key: log.key) }
        } else if let tree = try transaction.trees.find(log.name) {
          try convert(SyncedTree(log: log, tree: tree))
        }
      }
    }
  }

  /// Converts changes for a tree, and strikes the registers that their removals list, now or when they come.
  static func convert(_ released: [ReleasedChange], for synced: SyncedTree) throws -> [TreeChange] {
    var strikes = ReleasedStrikes()
    for change in released { strikes.add(change) }
    try saveAwaited(strikes.removals, in: synced)
    var changes = try released.map {
      TreeChange(node: try synced.key(of: $0.node), entries: try $0.entries(key: synced.key(of:)))
    }
    guard !strikes.removals.isEmpty else { return changes }
    try synced.log.scan(after: 0) { _, change in
      if case let found = strikes.strikes(of: try change.entries()), !found.isEmpty {
        changes.append(TreeChange(node: change.node, entries: found))
      }
      return true
    }
    return changes
  }

  private static func convertForHub(_ log: StoredTreeLog) throws -> Bool {
    let connection = log.connection
    let tree = ReleasedHubTree(
      chunkCount: Int(
        try connection.integer("SELECT count(*) FROM base_chunk WHERE log = ?", log.key)),
      chunk: { number in
        try connection.first(
          "SELECT text FROM base_chunk WHERE log = ? AND number = ?", log.key, number
        ) {
          $0.string(0)
        } ?? ""
      }, forEachChange: { body in try forEachChange(in: log) { change, _, _ in try body(change) } })
    return try tree.convert(into: log) { ends in
      for (number, end) in ends.enumerated() {
        try connection.execute(
          "UPDATE base_chunk SET end_rank = ? WHERE log = ? AND number = ?", end, log.key, number)
      }
    }
  }

  private static func convert(_ synced: SyncedTree) throws {
    let log = synced.log
    let base = SyncedBase(synced: synced)
    log.arrivedCount = try log.manifest().nodeCount
    try convertTrackedRows(of: synced)
    log.size = LogSize()
    try convertChanges(of: synced)
    let whole = try WholeTree(of: synced, base: base.forEachRow)
    // The log's size has only the changes so far, so the rest of the text is the base's.
    let baseBytes = whole.textBytes - log.size.text
    log.size += LogSize(text: baseBytes, total: baseBytes)
    for (index, must) in whole.mustTrack.enumerated() where must {
      try synced.track(synced.node(NodeKey(rank: index + 1), keeping: false))
    }
    try whole.writeTables(of: synced)
    try synced.connection.each(
      "SELECT id, dismissed FROM tracked_node WHERE log = ? AND dismissed", log.key
    ) {
      // The bits for orphans, cycles and depth have moved up by two.
      try synced.connection.execute(
        "UPDATE tree_status SET dismissed = status & (?1 & 3 | (?1 & 28) << 2) WHERE log = ?2 AND node = ?3",
        $0.int64(1), log.key, synced.key(of: NodeID($0.string(0))))
    }
    try log.renumber()
  }

  private static func convertTrackedRows(of synced: SyncedTree) throws {
    try synced.connection.each(
      """
      SELECT rank, coalesce(
          (SELECT rank FROM tracked_node AS above WHERE log = ?1 AND id = tracked.parent),
          (SELECT \(SyncedTree.rank) FROM node WHERE id = tracked.parent AND tree = ?2)),
        id, name, lazy, data
      FROM tracked_node AS tracked WHERE log = ?1 AND rank NOTNULL ORDER BY rank
      """, synced.log.key, synced.tree.key
    ) { row in
      guard (0..<max(row.int(0), 0)).contains(row.int(1)) else {
        throw EspalierError.damaged(
          "the synced tree \(quoted(synced.log.name)) no longer gives its base")
      }
      try synced.track(BaseRow(BaseRow.View(row, from: 1)), rank: row.int(0))
    }
  }

  private static func convertChanges(of synced: SyncedTree) throws {
    let log = synced.log
    var strikes = ReleasedStrikes()
    try forEachChange(in: log) { change, _, _ in strikes.add(change) }
    var awaited = strikes.removals
    // What each peer has of the log, in the old numbers and then in the new.
    var sent = try log.connection.all(
      "SELECT user, name, sent FROM tree_peer WHERE log = ?", log.key
    ) {
      (user: $0.string(0), peer: $0.string(1), old: $0.int64(2), new: Int64(0))
    }
    try forEachChange(in: log) { change, sequence, peerTag in
      synced.trimCache()
      var entries = try change.entries(key: synced.key(of:))
      for index in entries.indices { entries[index].isOwn = peerTag == 0 }
      try synced.take(
        entries + strikes.strikes(of: entries), into: synced.node(change.node), peerTag: peerTag)
      if !change.isRemoval { awaited[change.stamp] = nil }
      for index in sent.indices where sequence <= sent[index].old {
        sent[index].new = log.lastSequence()
      }
    }
    try saveAwaited(awaited, in: synced)
    for progress in sent {
      try log.connection.execute(
        "UPDATE tree_peer SET sent = ? WHERE log = ? AND user = ? AND name = ?", progress.new,
        log.key,
        progress.user, progress.peer)
    }
  }

  private static func saveAwaited(_ removals: [Int64: [Int64]], in synced: SyncedTree) throws {
    for (stamp, removals) in removals {
      for removal in removals {
        try synced.connection.execute(
          "INSERT OR IGNORE INTO awaited_strike (log, stamp, removal) VALUES (?, ?, ?)",
          synced.log.key, stamp,
          removal)
      }
    }
    synced.mayHave[.awaitedStrike] = nil
  }

  private static func forEachChange(
    in log: StoredTreeLog,
    _ body: (ReleasedChange, _ sequence: Int64, _ peerTag: Int64) throws -> Void
  ) throws {
    try log.connection.each(
      """
      SELECT node, field, value, order_key, stamp, stamps, sequence, source FROM tree_change
      WHERE log = ? ORDER BY sequence
      """, log.key
    ) { row in
      func integers(_ column: Int32) -> [Int64] {
        row.string(column).split(separator: ",").compactMap { Int64($0) }
      }
      let change = ReleasedChange(
        node: row.string(0), field: row.string(1), value: row.optionalString(2), order: integers(3),
        stamp: row.int64(4), stamps: integers(5))
      try body(change, row.int64(6), row.int64(7))
    }
  }
}
