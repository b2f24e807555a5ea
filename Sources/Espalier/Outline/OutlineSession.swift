import EspalierSQLite

/// Moves an outline from one snapshot to the next, and says what changed on the way.
final class OutlineSession {
  /// With more new marks than this, a refresh replaces every row.
  private static let catchUpLimit: Int = 1_000

  private(set) var snapshot: Snapshot
  private(set) var count: Int
  private let database: Database

  init(scope: OutlineScope, database: Database) throws {
    self.database = database
    snapshot = try Snapshot(scope: scope, database: database)
    if scope.root != nil { _ = try snapshot.requireRoot() }
    count = try snapshot.locator()?.count ?? 0
  }

  func refresh() throws -> RowChanges {
    let next: Snapshot = try snapshot.successor()
    let changes: RowChanges = try changes(to: next, marks: marksSinceSnapshot(in: next))
    (snapshot, count) = (next, changes.count)
    return changes
  }

  /// Plans actions on the newest state and commits them. The changes include other connections'.
  func perform(_ flag: Flag, plan: (ActionPlanner) throws -> [Action]) throws -> RowChanges {
    try database.requireWritable()
    try restartLogIfLong()
    let changes: RowChanges
    if snapshot.version.profile != nil, try snapshot.connection.beginWriteIfCurrent() {
      changes = try performInPlace(flag, plan: plan)
    } else {
      changes = try performOnNewest(flag, plan: plan)
    }
    count = changes.count
    return changes
  }

  /// Nobody else has written, so one connection and one warm cache serve for both states.
  private func performInPlace(
    _ flag: Flag, plan: (ActionPlanner) throws -> [Action]
  ) throws -> RowChanges {
    let version: Snapshot.Version = snapshot.version
    do {
      return try snapshot.connection.commit {
        let before: FlagReader = snapshot.reader(flag)
        let written: Written = try write(plan, on: snapshot, after: before)
        let locator: RowLocator = try RowLocator(open: written.reader, root: snapshot.requireRoot())
        return try OutlineDiff.changes(from: before, to: locator, marks: written.marks)
      }
    } catch {
      snapshot.version = version
      throw error
    }
  }

  private func performOnNewest(
    _ flag: Flag, plan: (ActionPlanner) throws -> [Action]
  ) throws -> RowChanges {
    let next: Snapshot = try snapshot.successor(writing: true)
    let changes: RowChanges = try next.connection.commit {
      let earlier: [ChangeLog.Entry]? = try marksSinceSnapshot(in: next)
      try next.createProfile()
      let written: Written = try write(plan, on: next, after: next.reader(flag))
      return try self.changes(to: next, marks: earlier.map { $0 + written.marks })
    }
    snapshot = next
    return changes
  }

  private typealias Written = (reader: FlagReader, marks: [ChangeLog.Entry])

  private func write(
    _ plan: (ActionPlanner) throws -> [Action], on target: Snapshot, after reader: FlagReader
  ) throws -> Written {
    let actions: [Action] = try plan(ActionPlanner(snapshot: target, reader: reader))
      .filter { !$0.marks.isEmpty }
    guard !actions.isEmpty, let profile: Profile = target.version.profile else {
      return (reader, [])
    }
    let after: FlagReader = try Action.commit(
      actions, for: profile, after: reader, now: database.options.clock())
    target.version.sequence = try ChangeLog.end(of: profile.user, on: target.connection)
    let flag: Flag = reader.tallies.set.flag
    return (
      after,
      actions.flatMap(\.marks).map { ChangeLog.Entry(flag: flag, node: $0.node, reach: $0.reach) }
    )
  }

  /// Nil if more has changed than can be traced.
  private func marksSinceSnapshot(in next: Snapshot) throws -> [ChangeLog.Entry]? {
    let old: Snapshot.Version = snapshot.version
    guard let tree: TreeRecord = next.version.tree, next.version.root == old.root,
      try Journal(connection: next.connection).entries(after: old.revision, tree: tree.key)?.isEmpty
        == true
    else { return nil }
    guard let profile: Profile = next.version.profile else { return [] }
    return try ChangeLog.entries(
      of: profile, after: old.sequence, limit: Self.catchUpLimit, on: next.connection)
  }

  private func changes(to next: Snapshot, marks: [ChangeLog.Entry]?) throws -> RowChanges {
    guard let locator: RowLocator = try next.locator() else {
      return RowChanges(replacing: count, with: 0)
    }
    guard let marks: [ChangeLog.Entry] = marks else {
      return RowChanges(replacing: count, with: locator.count)
    }
    return try OutlineDiff.changes(from: snapshot.reader(.open), to: locator, marks: marks)
  }

  /// A pinned connection cannot checkpoint, so the pin is lifted while another holds the place.
  private func restartLogIfLong() throws {
    guard try database.file.logIsLong() else { return }
    let lifted: Snapshot = snapshot
    let standIn: Snapshot = try lifted.successor()
    guard standIn.version == lifted.version else { return }
    snapshot = standIn
    try lifted.checkpoint()
    if lifted.version == standIn.version { snapshot = lifted }
  }
}
