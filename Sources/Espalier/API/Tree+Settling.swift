/// Lets a command that only reads a synced tree's log do first the write that the log is waiting for.
extension Tree {
  /// Whether the store has today's format, and the tree's log must be settled before it is sent.
  package func needsSettling() throws -> Bool {
    try database.read { transaction in
      try transaction.connection.hasThirdFormat()
        && transaction.syncedTree(named: name).map(Settler.init)?.isDue == true
    }
  }

  /// Settles the log in a write of its own, or in a temporary copy if the store can't be written to.
  package func settle() throws {
    try database.withReplica(of: name, for: .sending) { _ in }
  }
}
