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
    try database.read { try StoreAudit(transaction: $0).check() }
      .faults.map { Fault(description: $0.description, isRepairable: $0.isRepairable) }
  }

  /// Rebuilds every cache from the nodes and the marks, in one durable transaction. Marks that are
  /// over 100 years ahead of the clock get fresh stamps, which changes no flag.
  ///
  /// - Throws: ``EspalierError/Code/damaged`` if other damage stands in the way.
  /// - Complexity: O(nodes + marks)
  public func repair() throws {
    do {
      try database.write { try StoreAudit(transaction: $0).repair() }
    } catch let error as EspalierError where error.code == .damaged {
      throw EspalierError(
        .damaged, "\(database.file.name) is damaged beyond its caches; restore it from a backup")
    }
  }

  /// The part of a check that is about nodes and counts, for a simulation to run after every step.
  package func faultsOfTrees() throws -> [String] {
    let faults = FaultList()
    _ = try database.read {
      try StoreAudit(transaction: $0).checkTrees(into: faults)
    }
    return faults.faults.map(\.description)
  }
}
