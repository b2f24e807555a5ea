import EspalierSQLite

/// Runs all the audits, and all the repairs, each after those that it relies on.
struct StoreAudit {
  let transaction: Transaction

  private var connection: Connection { transaction.connection }

  func check() throws -> FaultList {
    let faults = FaultList()
    let file = FileAudit(connection: connection, faults: faults)
    guard try file.checkPages() else { return faults }
    let scripts = try Migrator(connection: connection, file: transaction.database.file)
      .appliedScripts()
    for gap in try SchemaAudit(connection: connection, migrations: scripts).gaps() {
      faults.add(gap.description, repairable: gap.remedy != nil)
    }
    // The other checks read those tables.
    guard faults.faults.isEmpty else { return faults }
    try file.checkOwners()
    try file.checkData()
    try IndexAudit(connection: connection, faults: faults).check()
    try file.checkChangeLog()
    try file.checkStamps(now: transaction.now)
    try file.checkNodeCount(reached: checkTrees(into: faults))
    return faults
  }

  /// Checks each tree's shape, views, merge and tallies, and returns the number of nodes that it has reached.
  func checkTrees(into faults: FaultList) throws -> Int {
    var reached = 0
    for (name, tree) in try connection.trees.all() {
      let known = faults.faults.count
      let shape = ShapeAudit(connection: connection, tree: tree, name: name)
      reached += try shape.check(into: faults)
      // Tallies are computed from the shape, so a wrong shape would fault all of them.
      guard faults.faults.count == known else { continue }
      try checkViews(of: tree, named: name, into: faults)
      guard faults.faults.count == known else { continue }
      try checkRules(ofTreeNamed: name, into: faults)
      for profile in try connection.profiles.all(tree: tree.key) {
        do {
          _ = try connection.profiles.settings(of: profile)
        } catch is EspalierError {
          faults.add(
            "a user's settings for the tree \(quoted(name)) are unknown", repairable: false)
        }
        for flag in Flag.allCases {
          try TallyAudit(connection: connection, profile: profile, flag: flag, treeName: name)
            .check(into: faults)
        }
      }
    }
    return reached
  }

  private func checkViews(of tree: TreeRecord, named name: String, into faults: FaultList) throws {
    for view in try connection.views.all(tree: tree.key) {
      do {
        try ViewAudit(keeper: ViewKeeper(view, of: tree, in: transaction), treeName: name).check(
          into: faults)
      } catch let error as EspalierError where error.code == .damaged {
        faults.add(error.description, repairable: false)
      }
    }
  }

  private func checkRules(ofTreeNamed name: String, into faults: FaultList) throws {
    guard let synced = try transaction.syncedTree(named: name) else { return }
    guard synced.log.needsUpgrade else {
      return try RuleAudit(synced: synced, faults: faults).check()
    }
    try transaction.database.readSyncedTree(named: name) { upgraded, _ in
      if let upgraded { try RuleAudit(synced: upgraded, faults: faults).check() }
    }
  }

  func repair() throws {
    try SchemaAudit(connection: connection, migrations: transaction.tuning.migrations).repair()
    try FileAudit.removeOwnerlessCaches(on: connection)
    try connection.nameIndex.rebuild()
    try ChangeLog.rebuild(now: transaction.now, on: connection)

    for (name, tree) in try connection.trees.all() {
      try ShapeWalk(connection: connection, tree: tree).repair(
        blockSize: transaction.tuning.blockSize)
      for view in try connection.views.all(tree: tree.key) {
        try ViewKeeper(view, of: tree, in: transaction).rebuild()
      }
      try Recount.rebuild(tree: tree.key, on: connection)
      try connection.journal.record(.everything, tree: tree.key)
      try transaction.syncedTree(named: name).map(TreeReplica.init)?
        .mendStamps()
    }
    for user in try connection.profiles.userNames() {
      try StoredMarkLog(user: user, in: transaction).restampIfNeeded()
    }
  }
}
