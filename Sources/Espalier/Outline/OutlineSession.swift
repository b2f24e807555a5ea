import EspalierSQLite

/// Moves an outline from one snapshot to the next, and says what changed on the way.
///
/// The outline and the store's watcher share it, and hold `lock` to use it.
final class OutlineSession: @unchecked Sendable {
  typealias Plan = (ActionPlanner) throws -> [Action]
  typealias Locate = (RowLocator, Snapshot) throws -> Void

  let lock: RecursiveLock = RecursiveLock()
  let signals: Signals = Signals()
  let database: Database
  let loader: ChildLoader?
  let scope: OutlineScope
  /// The outline's snapshot, or nil once that has been let go with its connection.
  private var snapshot: Snapshot?
  private var lastVersion: Snapshot.Version = Snapshot.Version()
  private(set) var count: Int
  /// The loads that the rows show, which lag behind the loader's until the next change.
  private(set) var loads: Loads = [:]
  /// When the watcher first saw commits that the outline has not taken in.
  var behindSince: ContinuousClock.Instant?

  init(scope: OutlineScope, database: Database, loader: ChildLoader?) throws {
    self.database = database
    self.loader = loader
    self.scope = scope
    let snapshot = try Snapshot(scope: scope, database: database)
    self.snapshot = snapshot
    loads = loader?.states ?? [:]
    try snapshot.requireScope()
    let locator = try snapshot.locator()
    count = locator?.count ?? 0
    try startLoadingRoot(of: locator, in: snapshot)
  }

  var version: Snapshot.Version { snapshot?.version ?? lastVersion }
  var pinned: Snapshot? { snapshot?.isPinned == true ? snapshot : nil }

  func newest(writing: Bool = false) throws -> Snapshot {
    try snapshot?.successor(writing: writing)
      ?? Snapshot(scope: scope, database: database, writing: writing)
  }

  func letGo() {
    lastVersion = version
    snapshot = nil
  }

  /// The snapshot that the rows come from.
  func current() throws -> Snapshot {
    guard try pinned != nil || advanceIfUntouched(), let snapshot else {
      throw EspalierError(
        .outlineExpired, "the outline has fallen too far behind its store; refresh it")
    }
    return snapshot
  }

  /// Visits a range of rows, and starts the loads that they call for.
  func forEachRow(
    in range: some RangeExpression<Int>, of snapshot: Snapshot, _ body: (Row) throws -> Void
  ) throws {
    guard let locator = try snapshot.locator() else { return }
    let range = range.clamped(toCount: locator.count)
    var reader = try RowReader(snapshot: snapshot, root: locator.root, loads: loads)
    try reader.read(range, by: locator, body: body)
    guard let loader else { return }
    if range.upperBound == locator.count { try startLoadingTop(of: locator, in: snapshot) }
    for key in reader.lazyNodes
    where try locator.rows(under: key)?.upperBound ?? .max <= range.upperBound {
      try request(locator.open.state(of: key), in: snapshot, from: loader)
    }
  }

  func rootLoadState(in snapshot: Snapshot) throws -> Row.LoadState {
    let root = try version.root.map(snapshot.connection.nodes.record)
    guard scope.root == nil else {
      return loads.state(of: scope.root ?? .anchor, isLazy: root?.isLazy == true)
    }
    let isPending =
      try loader?.loadsTopNodes == true && root.map(snapshot.connection.nodes.loading) != .listed
    return loads.state(of: .anchor, isLazy: isPending)
  }

  func refresh(thenLocating locate: Locate = { _, _ in }) throws -> RowChanges {
    try advance(to: newest(), thenLocating: locate) { _ in RecentWrites() }
  }

  /// Plans actions on the newest state and commits them. The changes include other connections'.
  /// `locate` is given the new rows before the commit, while it can still fail.
  func perform(_ flag: Flag, thenLocating locate: Locate, plan: Plan) throws -> RowChanges {
    try database.requireWritable()
    defer { database.watcher.poke() }
    try restartLogIfLong()
    if let snapshot = pinned, snapshot.version.profile != nil,
      try snapshot.connection.beginWriteIfCurrent()
    {
      return try perform(flag, in: snapshot, thenLocating: locate, plan: plan)
    }
    return try advance(to: newest(writing: true), thenLocating: locate) { next in
      // The marks of an action on everything need a tree to belong to, even an empty one.
      if next.version.tree == nil, scope.view == nil { try next.createProfile() }
      return try write(plan, on: next, after: next.reader(flag)).writes
    }
  }

  func updateSettings(_ update: (inout OutlineSettings) -> Void) throws -> RowChanges {
    try database.requireWritable()
    defer { database.watcher.poke() }
    return try advance(to: newest(writing: true)) { next in
      let before = next.version
      _ = try database.markingWriter {
        try next.connection.profiles.updateSettings(of: next.createProfile(), update)
      }
      try next.reloadVersion()
      return try RecentWrites.since(before, in: next)
    }
  }

  /// Moves to the newest snapshot if its rows are the same. Returns whether they are.
  func advanceIfUntouched() throws -> Bool {
    let next = try newest()
    guard try RecentWrites.since(version, in: next)?.isEmpty == true else { return false }
    // The connection that it has is the one with the warm cache.
    if pinned == nil || next.version != version { snapshot = next }
    return true
  }

  /// Checkpoints a long write-ahead log. A pinned connection can't, so another holds the place meanwhile.
  func restartLogIfLong() throws {
    guard let lifted = pinned, try database.file.logSize() > StoreFile.logLimit else { return }
    let standIn = try lifted.successor()
    guard standIn.version == lifted.version else { return }
    snapshot = standIn
    guard database.file.isWritable else { return }
    try lifted.checkpoint()
    if lifted.version == standIn.version { snapshot = lifted }
  }

  /// Commits actions on the pinned snapshot. Nobody else has written, so its warm cache serves both states.
  private func perform(_ flag: Flag, in snapshot: Snapshot, thenLocating locate: Locate, plan: Plan)
    throws
    -> RowChanges
  {
    let version = snapshot.version
    let levelLimit = snapshot.levelLimit
    let loads = loader?.states ?? [:]
    do {
      let (changes, after) = try snapshot.connection.commit {
        let before = snapshot.takeReader(flag)
        let old = try snapshot.locator(flag == .open ? before : nil)
        let (after, writes) = try write(plan, on: snapshot, after: before)
        let new = flag == .open ? try snapshot.locator(after) : old
        try new.map { try locate($0, snapshot) }
        return (try diff(from: old, to: new, writes, loads: loads, in: snapshot), after)
      }
      snapshot.keep(after)
      return finish(changes, loads: loads)
    } catch {
      snapshot.version = version
      snapshot.levelLimit = levelLimit
      throw error
    }
  }

  /// Moves to a snapshot, and returns how the rows changed. `write` returns what it has touched, or nil for
  /// everything, and is committed if `next` is writing.
  private func advance(
    to next: Snapshot, thenLocating locate: Locate = { _, _ in },
    write: (Snapshot) throws -> RecentWrites?
  ) throws -> RowChanges {
    let loads = loader?.states ?? [:]
    func work() throws -> RowChanges {
      let earlier = try RecentWrites.since(version, in: next)
      // A snapshot that was let go can't be compared with, unless a new one is just like it.
      if pinned == nil, earlier?.isEmpty == true { _ = try advanceIfUntouched() }
      var writes = pinned == nil ? nil : earlier
      if let own = try write(next) { writes?.formUnion(own) } else { writes = nil }
      if writes?.keepsRowOrder == true { next.levelLimit = snapshot?.levelLimit }
      let new = try next.locator()
      try new.map { try locate($0, next) }
      return try diff(
        from: writes == nil ? nil : snapshot?.locator(), to: new, writes, loads: loads, in: next)
    }
    let changes =
      next.connection.isInTransaction ? try next.connection.commit(after: work) : try work()
    snapshot = next
    return finish(changes, loads: loads)
  }

  private func write(
    _ plan: Plan, on target: Snapshot, after reader: FlagReader
  ) throws -> (reader: FlagReader, writes: RecentWrites?) {
    let planner = ActionPlanner(snapshot: target, reader: reader)
    let actions = try plan(planner).map(planner.confinedToView).filter { !$0.marks.isEmpty }
    guard !actions.isEmpty else { return (reader, RecentWrites()) }
    let flag = reader.tallies.set.flag
    let profile = try target.createProfile()
    let reader = reader.tallies.set.profile == profile.key ? reader : target.reader(flag)
    let after = try Action.commit(actions, for: profile, after: reader, in: target.transaction)
    target.version.sequence = try LogRepository(connection: target.connection, user: profile.user)
      .lastSequence()
    if flag == .open { target.levelLimit = nil }
    guard let after else {
      return (
        FlagReader(following: reader, written: []),
        flag == .selected ? RecentWrites(editsEveryRow: true) : nil
      )
    }
    return (
      after,
      RecentWrites(
        marks: actions.flatMap(\.marks).map {
          LogRepository.Entry(flag: flag, node: $0.node, reach: $0.reach)
        })
    )
  }

  private func diff(
    from old: RowLocator?, to new: RowLocator?, _ writes: RecentWrites?, loads: Loads,
    in next: Snapshot
  ) throws -> RowChanges {
    try startLoadingRoot(of: new, in: next)
    guard let old, let new, var writes else {
      return RowChanges(replacing: count, with: new?.count ?? 0)
    }
    for id in Set(loads.keys).union(self.loads.keys) where loads[id] != self.loads[id] {
      if let key = try next.key(of: id) { writes.edited.insert(key) }
    }
    return try OutlineDiff.changes(from: old, to: new, writes: writes)
  }

  private func finish(_ changes: RowChanges, loads: Loads) -> RowChanges {
    count = changes.count
    self.loads = loads
    behindSince = nil
    return changes
  }

  /// Starts the load of a lazy root without children, which has no row whose reading could start it.
  private func startLoadingRoot(of locator: RowLocator?, in snapshot: Snapshot) throws {
    guard let loader, locator?.root.node.subtree.children ?? 0 == 0 else { return }
    guard scope.root != nil else { return try startLoadingTop(of: locator, in: snapshot) }
    if let root = locator?.root, root.node.isLazy { try request(root, in: snapshot, from: loader) }
  }

  private func startLoadingTop(of locator: RowLocator?, in snapshot: Snapshot) throws {
    guard let loader, loader.loadsTopNodes, scope.root == nil else { return }
    guard let top = locator?.root else {
      return scope.view == nil ? loader.request(.anchor, shownChildren: 0) : ()
    }
    if try snapshot.connection.nodes.loading(of: top.node) != .listed {
      try request(top, in: snapshot, from: loader)
    }
  }

  /// Asks for the page after the children that a node has in a snapshot, whether a view shows them or not.
  private func request(_ state: FlagState, in snapshot: Snapshot, from loader: ChildLoader) throws {
    let node = try snapshot.connection.nodes.record(key: KeySpace.tree.key(for: state.node.key))
    loader.request(try snapshot.id(of: state), shownChildren: node.subtree.children)
  }
}
