import EspalierSQLite

/// Collects faults, and stops listing them once there are plenty of each sort.
final class FaultList {
  private static let limit: Int = 100

  private(set) var faults: [Store.Fault] = []

  func add(_ description: @autoclosure () throws -> String, repairable: Bool = true) rethrows {
    guard faults.count(where: { $0.isRepairable == repairable }) < Self.limit else { return }
    faults.append(Store.Fault(description: try description(), isRepairable: repairable))
  }
}

extension Store {
  /// Something wrong that ``Store/check()`` found.
  public struct Fault: Hashable, Sendable, CustomStringConvertible {
    /// What is wrong, and where.
    public let description: String
    /// Whether ``Store/repair()`` mends it.
    public let isRepairable: Bool
  }

  /// Verifies the file, every tree and every cached count against a recomputation.
  ///
  /// - Returns: The faults, up to 100 repairable ones and 100 others. A sound store has none.
  /// - Complexity: O(size of the file)
  public func check() throws -> [Fault] {
    try database.read { connection in
      let faults: FaultList = FaultList()
      let file: FileAudit = FileAudit(connection: connection, faults: faults)
      guard try file.checkPages() else { return faults.faults }
      let scripts = try Migrator(connection: connection, file: database.file).appliedScripts()
      for gap in try SchemaAudit(connection: connection, migrations: scripts).gaps() {
        faults.add(gap.description, repairable: gap.remedy != nil)
      }
      // The other checks read those tables.
      guard faults.faults.isEmpty else { return faults.faults }
      try file.checkOwners()
      try file.checkData()
      try file.checkChangeLog()
      try file.checkStamps(now: database.options.clock())
      var reached: Int = 0
      for (name, tree) in try TreeRepository(connection: connection).all() {
        let known: Int = faults.faults.count
        let shape: ShapeAudit = ShapeAudit(connection: connection, tree: tree, name: name)
        reached += try shape.check(into: faults)
        // Tallies are computed from the shape, so a wrong shape would fault all of them.
        guard faults.faults.count == known else { continue }
        for profile in try ProfileRepository(connection: connection).all(tree: tree.key) {
          do {
            _ = try ProfileRepository(connection: connection).settings(of: profile)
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
      try file.checkNodeCount(reached: reached)
      return faults.faults
    }
  }

  /// Rebuilds every cache from the nodes and the marks, in one durable transaction. Marks that are
  /// over 100 years ahead of the clock get fresh stamps, which changes no flag.
  ///
  /// - Throws: ``EspalierError/Code/damaged`` if other damage stands in the way.
  /// - Complexity: O(nodes + marks)
  public func repair() throws {
    do {
      try rebuildCaches()
    } catch let error as EspalierError where error.code == .damaged {
      throw EspalierError(
        .damaged, "\(database.file.name) is damaged beyond its caches; restore it from a backup")
    }
  }

  private func rebuildCaches() throws {
    try database.write { connection in
      try SchemaAudit(connection: connection, migrations: database.options.migrations).repair()
      try FileAudit.removeOwnerlessCaches(on: connection)
      try ChangeLog.rebuild(now: database.options.clock(), on: connection)
      try BlockRepository(connection: connection).removeAll()
      for (name, tree) in try TreeRepository(connection: connection).all() {
        try ShapeAudit(connection: connection, tree: tree, name: name)
          .repair(blockSize: database.options.blockSize)
        try Recount.rebuild(tree: tree.key, on: connection)
        try Journal(connection: connection).record(.everything, tree: tree.key)
      }
      for user in try ProfileRepository(connection: connection).userNames() {
        try StoredLog(user: user, on: connection, in: database).restampIfNeeded()
      }
    }
  }
}
