/// Where a store stands with a peer, as a sync looks at it: the user's marks, and the trees that may have changed.
struct StoreLook: Sendable {
  /// Where one synced tree stands.
  struct Tree: Sendable {
    let name: String
    let logKey: Int64
    let logEnd: Int64
    let isSyncedByUser: Bool
    let role: TreeRole?
    /// How much of the peer's log this store has.
    let cursor: String?
    /// Its instance on this peer, if that is known to be its hub.
    let home: String?
    /// Its instances at other addresses, for any user.
    let otherHomes: [String]
    /// Whether it has something to send, or will once it is settled.
    let hasUnsent: Bool
    /// Whether it remembers something that it is now to forget.
    let hasExpired: Bool

    init(_ synced: SyncedTree, in scope: SyncScope) throws {
      let log = synced.log
      let progress = try log.progress(of: scope.user, with: scope.peer).exchange

      let settler = Settler(synced: synced)
      name = log.name
      logKey = log.key
      logEnd = log.lastSequence()
      isSyncedByUser = try log.isSynced(by: scope.user)
      role = try log.role(of: scope.user)
      cursor = progress.cursor
      home = try log.home(of: scope.user, at: scope.peer)
      otherHomes = try log.instances(besides: scope.peer)
      hasUnsent = try progress.sent != logEnd || log.needsMending(now: log.now) || settler.isWaiting
      hasExpired = try !hasUnsent && settler.isDue
    }
  }

  /// How many logs the store has, and their newest revision.
  struct Extent: Sendable {
    var count: Int = 0
    var revision: Int64 = -1
  }

  /// How much of the peer's log of marks this store has.
  let marksCursor: String
  let hasUnsentMarks: Bool
  private(set) var trees: [Tree] = []
  private(set) var extent: Extent = Extent()
  /// Whether the user has anything that a listing bears on.
  private(set) var needsListing: Bool = false
  /// The trees that were asked about in case they had been removed, and are no longer synced.
  private(set) var gone: [ExactText] = []

  /// Looks at the marks, and at the trees that have changed since an extent or are named.
  ///
  /// - Parameter doubtful: The trees to look at only if a log has come or gone.
  init(
    of scope: SyncScope, since earlier: Extent, naming names: Set<ExactText>,
    doubting doubtful: [ExactText]
  ) throws {
    let (progress, logEnd) = try scope.withMarkLog { try ($0.progress(), $0.lastSequence()) }
    marksCursor = progress.cursor ?? Cursor.start.description
    hasUnsentMarks = progress.sent != logEnd
    let isCurrent = try scope.database.read { transaction in
      guard try transaction.connection.hasThirdFormat() else { return false }
      try read(scope, since: earlier, naming: names, doubting: doubtful, in: transaction)
      return true
    }
    // A store that has only marks is left in its format.
    guard !isCurrent, try !scope.syncedTrees(in: scope.database, \.name).isEmpty else { return }
    try scope.database.write {
      try read(scope, since: earlier, naming: names, doubting: doubtful, in: $0)
    }
  }

  private mutating func read(
    _ scope: SyncScope, since earlier: Extent, naming names: Set<ExactText>,
    doubting doubtful: [ExactText],
    in transaction: Transaction
  ) throws {
    let logs = transaction.treeLogs()
    let found = try logs.extent()
    extent = Extent(count: found.count, revision: found.revision)
    var chosen = try logs.all(revisedAfter: earlier.revision)
    let asked = names.union(found.count == earlier.count ? [] : doubtful)
    for name in asked.subtracting(chosen.map { ExactText($0.name) }) {
      if let log = try logs.find(name.text) { chosen.append(log) } else { gone.append(name) }
    }
    for log in chosen where scope.tree.map(log.name.isExactly) ?? true {
      guard let tree = try transaction.trees.find(log.name) else { continue }
      trees.append(try Tree(SyncedTree(log: log, tree: tree), in: scope))
    }
    trees.sort { ExactText($0.name) < ExactText($1.name) }
    needsListing =
      try trees.contains(where: \.isSyncedByUser)
      || RoleLimits.exist(of: scope.user, on: transaction.connection)
  }
}
