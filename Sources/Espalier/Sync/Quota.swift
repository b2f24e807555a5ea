import EspalierSQLite

/// Holds each of a hub's users to a number of marks and of trees.
///
/// A mark that turns a flag off for a whole tree is free, and so is a tree that has no others. Thus
/// a user can always make room, and the other devices still learn of it.
struct Quota {
  private struct Usage {
    var marks: Int = 0
    /// The trees that count, newest first.
    var trees: [String] = []
    /// With the free ones.
    var allTrees: Int = 0
  }

  /// Each push looks at all of its user's trees, so even the free ones need a bound.
  private static let freeTreeLimit: Int = 1_000

  private let connection: Connection
  private let markLimit: Int
  private let treeLimit: Int
  /// For each user, a count of marks and the end of the log when it was taken. Since then the count
  /// has grown by no more than the log, which spares counting for most pushes.
  private var counts: [Int64: (marks: Int64, logEnd: Int64)] = [:]

  init(connection: Connection, markLimit: Int, treeLimit: Int) {
    (self.connection, self.markLimit, self.treeLimit) = (connection, markLimit, treeLimit)
  }

  /// Runs `merge`, and throws if that has gone past the quota. The caller then rolls it back.
  mutating func admit<Value>(_ request: SyncRequest, merge: () throws -> Value) throws -> Value {
    let more = request.changes.count
    let bound = try upperBound(for: request.user, adding: more)
    guard more > min(markLimit - bound.marks, treeLimit - bound.trees) else { return try merge() }
    let before = try usage(within: bound)
    let value = try merge()
    try check(before: before, after: usage(within: upperBound(for: request.user, adding: 0)))
    return value
  }

  /// For when the counts may be wrong: after a rollback, or another program's write.
  mutating func forgetAll() {
    counts = [:]
  }

  mutating func forget(user: String) throws {
    counts[try ProfileRepository(connection: connection).userKey(named: user)] = nil
  }

  /// The marks are counted exactly only if with so many more they could be past the limit.
  private mutating func upperBound(for name: String, adding more: Int) throws -> (
    user: Int64, marks: Int, trees: Int
  ) {
    let found = try connection.first(
      "SELECT key, last_sequence, (SELECT count(*) FROM profile WHERE user = user.key) FROM user WHERE name = ?",
      name
    ) { ($0.int64(0), $0.int64(1), $0.int(2)) }
    guard let (user, end, trees) = found else { return (0, 0, 0) }
    let known = counts[user] ?? (0, 0)
    var marks = known.marks + end - known.logEnd
    if marks + Int64(more) > markLimit {
      marks = try connection.integer("SELECT count(*) FROM change_log WHERE user = ?", user)
      counts[user] = (marks, end)
    }
    return (user, Int(marks), trees)
  }

  private func usage(within bound: (user: Int64, marks: Int, trees: Int)) throws -> Usage {
    var usage = Usage(marks: bound.marks, allTrees: bound.trees)
    try connection.each(
      """
      SELECT tree.name,
        EXISTS (SELECT 1 FROM mark WHERE profile = profile.key AND (node <> '' OR value & 1)),
        (SELECT count(*) FROM mark
          WHERE profile = profile.key AND flag IN (0, 1) AND node = '' AND NOT value & 1)
      FROM profile CROSS JOIN tree ON tree.key = profile.tree
      WHERE profile.user = ? ORDER BY profile.key DESC
      """, bound.user
    ) { row in
      if row.bool(1) { usage.trees.append(row.string(0)) }
      usage.marks -= row.int(2)
    }
    return usage
  }

  /// A user who is past a limit that was lowered may still do whatever adds nothing.
  private func check(before: Usage, after: Usage) throws {
    func require(_ isWithin: Bool, _ problem: @autoclosure () -> String) throws {
      guard isWithin else { throw EspalierError(.quotaExceeded, "the hub keeps \(problem())") }
    }
    let advice = "to make room, collapse all and deselect all in a tree, and sync again"
    try require(
      after.trees.count <= max(treeLimit, before.trees.count),
      "marks for at most \(counted(treeLimit, "tree")) of one user"
        + (before.trees.isEmpty ? "" : ", and has those of \(listed(before.trees))") + "; \(advice)"
    )
    try require(
      after.allTrees <= max(treeLimit + Self.freeTreeLimit, before.allTrees),
      "at most \(treeLimit + Self.freeTreeLimit) trees of one user, with those that are cleared; only its operator can make room"
    )
    try require(
      after.marks <= max(markLimit, before.marks),
      "at most \(counted(markLimit, "mark")) for one user, in \(listed(after.trees)); \(advice)")
  }
}
