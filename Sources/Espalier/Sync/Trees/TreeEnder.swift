/// Ends a user's copy of a tree that has ended for them on a hub, and loses no work that the hub never got.
struct TreeEnder {
  let scope: SyncScope
  let transaction: Transaction

  /// Ends a synced tree, if it is that instance, or with nil if it is on no hub.
  ///
  /// - Parameter dropsUnsent: Whether the copy goes even if it has such work.
  func end(_ name: String, instance: String?, for cause: EndingCause, dropsUnsent: Bool = false)
    throws -> TreeEnding?
  {
    let local = SyncSwitch(name: name, transaction: transaction)
    let user = scope.user
    guard let log = try local.logs.find(name) else { return nil }
    let addresses = try instance.map { try log.addresses(of: $0, for: user, at: scope.peer) } ?? []
    guard instance == nil || !addresses.isEmpty else { return nil }
    let hasUnsent = try addresses.allSatisfy {
      try log.progress(of: user, with: $0).exchange.cursor == nil || log.unsentSteps(to: $0) > 0
    }
    try log.removeHomes(of: user, at: addresses)
    guard try log.homes(of: user).isEmpty else { return .stillSynced }
    let profile = try transaction.profiles.find(user: user, treeNamed: name)
    if let profile, cause != .removed, try transaction.marks.removeLogged(of: profile) {
      try recount(profile)
    }
    try log.remove(member: user)
    guard try log.members().isEmpty else { return .stillSynced }
    guard cause != .removed, !hasUnsent || dropsUnsent else {
      try local.turnOff()
      try transaction.trees.markAsKeptCopy(name)
      return .keptAsPlain
    }
    return try remove(name)
  }

  /// Finds out what has become of a tree that a live sync has ended first, and removes a kept copy if it is to go.
  func finishEnding(of name: String, dropsUnsent: Bool) throws -> TreeEnding {
    guard try transaction.treeLogs().find(name) == nil else { return .stillSynced }
    guard try transaction.trees.isKeptCopy(name) else { return .removed }
    return try dropsUnsent ? remove(name) : .keptAsPlain
  }

  /// Makes plain trees of all that the user has on the hub, and returns their names.
  func keepAll() throws -> [String] {
    try transaction.treeLogs().all().filter { log in
      try log.home(of: scope.user, at: scope.peer).flatMap {
        try end(log.name, instance: $0, for: .removed)
      } == .keptAsPlain
    }.map(\.name)
  }

  /// Drops the marks that the hub had in trees that have ended, which this store has by syncing marks alone.
  /// A plain tree of such a name is the store's own, and keeps them.
  func dropMarks(of endings: [ListedTree]) throws {
    let stamps = Dictionary(
      endings.map { (String($0.tree.prefix(64)), $0.stamp.flatMap { Int64($0) } ?? 0) },
      uniquingKeysWith: max)
    guard !stamps.isEmpty else { return }
    let user = try transaction.profiles.userKey(named: scope.user)
    let peers = PeerRepository(connection: transaction.connection, user: user)
    for (name, tree) in try transaction.trees.all() {
      let local = SyncSwitch(name: name, transaction: transaction)
      guard let stamp = stamps[ListedTree.endingID(of: scope.hubName(of: name), instance: "")],
        let profile = try transaction.profiles.find(user: scope.user, tree: tree.key),
        try local.logs.find(name).map({ try isOnlyOnThisHub($0) }) ?? !local.hasNodes
      else { continue }
      let sent = try peers.progress(with: scope.peer, in: name).sent
      if try transaction.marks.removeLogged(of: profile, upToStamp: stamp, sequence: sent) {
        try recount(profile)
      }
    }
  }

  private func remove(_ name: String) throws -> TreeEnding {
    let profile = try transaction.profiles.find(user: scope.user, treeNamed: name)
    try SyncSwitch(name: name, transaction: transaction).removeTree()
    if let profile {
      try transaction.profiles.remove(profile)
      try transaction.journal.record(.everything, tree: profile.tree)
    }
    transaction.connection.hasForgotten = true
    return .removed
  }

  private func isOnlyOnThisHub(_ log: StoredTreeLog) throws -> Bool {
    try log.homes(of: scope.user).keys.allSatisfy { $0.text.isExactly(scope.peer) }
  }

  private func recount(_ profile: Profile) throws {
    try Recount.rebuild(profile, on: transaction.connection)
    try transaction.journal.record(.everything, tree: profile.tree)
  }
}
