import EspalierSQLite

/// Removes all of a tree, or of a user, at once.
struct Removals {
  let transaction: Transaction

  private var connection: Connection { transaction.connection }

  private var logs: TreeLogRepository { transaction.treeLogs() }

  /// Removes a tree with its log, and returns the peers that keep it.
  func removeTree(named name: String, force: Bool) throws -> [String] {
    let action = "removing the tree \(quoted(name))"
    try protectLog(of: name, from: action, force: force)
    let peers = try logs.find(name)?.peerNames() ?? []
    if try SyncSwitch(name: name, transaction: transaction).removeTree() { return peers }
    try protectHubTrees(from: action, force: force) { "\($0)/\($1)".isExactly(name) }
    guard try logs.removeFromHub(name) else {
      throw EspalierError(.nameNotFound, "there is no tree \(quoted(name))", remedies: [.listNames])
    }
    return []
  }

  func stopSyncing(_ name: String, force: Bool) throws {
    try protectLog(of: name, from: "ending the sync of \(quoted(name))", force: force)
    try SyncSwitch(name: name, transaction: transaction).turnOff()
  }

  func removeUser(named name: String, force: Bool) throws {
    let action = "removing the user \(quoted(name))"
    try protectHubTrees(from: action, force: force) { owner, _ in owner.isExactly(name) }
    try OnlyCopy.protect(from: action, force: force, wayOut: "sync first") {
      try logs.all().filter { try $0.members().map { ExactText($0.user) } == [ExactText(name)] }
        .flatMap { try $0.lossOfUnsentChanges() }
    }
    try PeerRepository(connection: connection, user: connection.profiles.userKey(named: name))
      .removeAll()
    let trees = try connection.profiles.removeUser(named: name)
    guard try logs.removeUser(named: name) || trees != nil else {
      throw EspalierError(.nameNotFound, "there is no user \(quoted(name))", remedies: [.listNames])
    }
    for tree in trees ?? [] { try connection.journal.record(.everything, tree: tree) }
  }

  private func protectLog(of name: String, from action: String, force: Bool) throws {
    guard let synced = try transaction.syncedTree(named: name) else { return }
    try OnlyCopy.protect(
      from: action, force: force, wayOut: "sync it and clear its conflicts first"
    ) { try synced.log.lossOfUnsentChanges() + synced.lossOfListedValues() }
  }

  private func protectHubTrees(
    from action: String, force: Bool, where isRemoved: (_ owner: String, _ name: String) -> Bool
  ) throws {
    let wayOut = "sync as the owner and take the roles away first"
    try OnlyCopy.protect(from: action, force: force, wayOut: wayOut) {
      try logs.addressesOnHub().filter(isRemoved).flatMap { owner, name in
        try transaction.treeLogs(of: owner).find(name)?
          .lossToMembers(owner: owner) ?? []
      }
    }
  }
}
