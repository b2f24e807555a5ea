extension Transaction {
  /// Removes a user inside a hub's own transaction, and returns whether there was one. The hub has
  /// guarded the user's shared trees.
  package func removeUser(named name: String) throws -> Bool {
    do {
      try Removals(transaction: self).removeUser(named: name, force: true)
      return true
    } catch let error as EspalierError where error.code == .nameNotFound {
      return false
    }
  }
}
