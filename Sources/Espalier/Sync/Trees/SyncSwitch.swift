import EspalierSQLite

/// Makes a tree a synced one, or a plain one again.
struct SyncSwitch {
  let name: String
  let transaction: Transaction

  private var connection: Connection { transaction.connection }

  var logs: TreeLogRepository { transaction.treeLogs() }

  /// Makes the tree's nodes its base, unless it is synced already.
  func turnOn(progress: (Double) throws -> Void = { _ in }) throws -> SyncedTree {
    if let synced = try transaction.syncedTree(named: name) { return synced }
    let synced = SyncedTree(
      log: try logs.create(name, base: BaseManifest(origin: "", ends: [])),
      tree: try connection.trees.findOrCreate(name))
    try SyncedBase(synced: synced).establish(progress: progress)
    try logs.complete(key: synced.log.key, name: synced.log.name)
    try connection.unlisted(in: synced.tree).removeAll()
    try connection.trees.clearPlainFacts(of: name)
    return synced
  }

  /// Refuses to let a user's syncs carry a tree that is synced here, and has been another user's.
  ///
  /// They would upload it as that user's own. A tree named `OWNER/NAME` is one tree for all its members,
  /// so there it is only a removed user's unsent changes that must not pass.
  func refuseTakeover(by user: String, droppingNodes: Bool = false) throws {
    guard let log = try logs.find(name), try !log.isSynced(by: user) else { return }
    let others = try log.members().map(\.user)
    guard !name.utf8.contains(UInt8(ascii: "/")) else {
      guard others.isEmpty, !droppingNodes, try !log.lossOfUnsentChanges().isEmpty else { return }
      throw EspalierError(
        .noAccess,
        "the tree \(quoted(name)) here has changes of a user who has been removed, which \(quoted(user)) would send as their own",
        remedies: [.joinReplacing]
      )
    }
    guard others.isEmpty ? !droppingNodes : !transaction.tuning.letsUsersShareTrees else {
      return
    }
    let whose = others.isEmpty ? "a user who has been removed" : listed(others)
    throw EspalierError(
      .noAccess,
      "the tree \(quoted(name)) here was synced by \(whose), and \(quoted(user)) would upload it as their own; remove the tree first",
      or: [.takeOver]
    )
  }

  /// Drops a tree's logs, other than one that is to take their place, and keeps its trash as a plain tree's.
  @discardableResult
  func dropLogs(except kept: Int64 = 0) throws -> Bool {
    if let synced = try transaction.syncedTree(named: name) {
      let history = try History(of: synced.tree, in: transaction)
      try history.forgetOrderKeys()
      try synced.copyTrash(into: history)
    }
    return try logs.removeAll(named: name, except: kept)
  }

  /// Makes it a plain tree, with its nodes, its trash and its title.
  func turnOff() throws {
    try logs.find(name).map { try connection.trees.setTitle($0.title(), of: name) }
    try dropLogs()
  }

  /// Removes its logs, nodes, history and title, and returns whether it had a log or nodes.
  @discardableResult
  func removeTree() throws -> Bool {
    let wasSynced = try logs.removeAll(named: name)
    try transaction.history(ofTreeNamed: name)?.removeSteps()
    try connection.trees.clearPlainFacts(of: name)
    let hadNodes = try connection.trees.find(name).map {
      try NodeEditor(tree: $0, in: transaction).removeAll()
    }
    return wasSynced || hadNodes == true
  }

  var hasNodes: Bool {
    get throws {
      try connection.trees.find(name).map {
        try connection.nodes.record(key: $0.anchor).subtree.children > 0
      } ?? false
    }
  }
}
