import EspalierBase
import EspalierReplication

/// Holds each of a hub's users to a number of marks and of trees. A mark that turns a flag off for a whole
/// tree is free, and so is a tree that has no others. Thus a user can always make room, and the other devices
/// still learn of it.
struct Quota {
  private struct Usage {
    let marks: Int
    /// The trees that count, newest first.
    let trees: [String]
    /// The number of trees, with the free ones.
    let allTrees: Int
  }

  /// How many free trees a user may have past the limit. Each push looks at them all, so they need a bound.
  private static let freeTreeLimit: Int = 1_000

  private let markLimit: Int
  private let treeLimit: Int
  /// For each user, a count of marks and the end of the log when it was taken. Since then the count
  /// has grown by no more than the log, which spares counting for most pushes.
  private var counts: [ExactText: (marks: Int64, logEnd: Int64)] = [:]

  init(markLimit: Int, treeLimit: Int) {
    self.markLimit = markLimit
    self.treeLimit = treeLimit
  }

  /// Runs `merge`, and throws if that has gone past the quota. The caller then rolls it back.
  mutating func admit<Value>(_ request: SyncRequest, to log: any HubLog, merge: () throws -> Value)
    throws -> Value
  {
    let user = ExactText(request.user)
    let more = request.changes.count
    let marks = try marks(of: user, in: log, adding: more)
    guard try more > min(markLimit - marks, treeLimit - log.treeCount()) else { return try merge() }
    let before = try usage(of: log, marks: marks)
    let value = try merge()
    try check(
      before: before, after: usage(of: log, marks: self.marks(of: user, in: log, adding: 0)))
    return value
  }

  /// Forgets the counts, which may be wrong after a rollback or another program's write.
  mutating func forgetAll() {
    counts = [:]
  }

  mutating func forget(user: String) {
    counts[ExactText(user)] = nil
  }

  /// An upper bound on the user's marks. It is exact if with `more` they could be past the limit.
  private mutating func marks(of user: ExactText, in log: any HubLog, adding more: Int) throws
    -> Int
  {
    let known = counts[user] ?? (0, 0)
    let end = try log.lastSequence()
    // A log that has gone back was restored.
    let bound = end < known.logEnd ? end : known.marks + end - known.logEnd
    guard bound + Int64(more) > markLimit else { return Int(bound) }
    let exact = try log.markCount()
    counts[user] = (Int64(exact), end)
    return exact
  }

  private func usage(of log: any HubLog, marks: Int) throws -> Usage {
    let trees = try log.trees()
    return Usage(
      marks: marks - trees.reduce(0) { $0 + $1.clearingMarks },
      trees: trees.filter(\.hasOtherMarks).map(\.name), allTrees: trees.count)
  }

  /// Throws if usage has grown past a limit. A user past one that was lowered may still do what adds nothing.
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
