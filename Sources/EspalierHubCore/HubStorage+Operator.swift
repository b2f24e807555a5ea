import EspalierBase
import EspalierReplication

/// What a hub's operator does. Each is one commit, and one that finds nothing to remove writes nothing.
extension HubStorage {
  package func add(_ token: TokenRecord) throws {
    let writer = try makeWriter()
    try writer.commit { try writer.add(token) }
  }

  /// Removes those of a user's tokens whose hash starts so, and returns their number.
  package func removeTokens(of user: String, hashPrefix: String) throws -> Int {
    var count = 0
    _ = try removing(locking: [user]) { removals in
      count = try removals.writer.removeTokens(of: user, hashPrefix: hashPrefix)
      return count > 0
    }
    return count
  }

  /// Removes a user's tokens, marks, roles and own trees, and returns whether there were any. The owner
  /// of a tree that has members is refused unless `force` is set.
  package func remove(user: String, force: Bool = false) throws -> Bool {
    try removing(locking: HubRemovals.users(aroundAccountOf: user, in: self)) {
      try $0.removeUser(named: user, for: .removed, force: force)
    }
  }

  /// Removes a tree, and returns whether there was one. One that has members needs `force`.
  package func remove(treeAt address: TreeAddress, force: Bool = false) throws -> Bool {
    try removing(locking: HubRemovals.users(of: address, in: self)) {
      try $0.removeTree(at: address, for: .removed, force: force)
    }
  }

  /// Commits if `body` says that it has removed something.
  private func removing(locking users: [String], _ body: (HubRemovals) throws -> Bool) throws
    -> Bool
  {
    let writer = try makeWriter()
    let removals = HubRemovals(storage: self, writer: writer, effects: TreeEffects())
    do {
      try writer.commit {
        _ = try writer.lock(users)
        guard try body(removals) else { throw NothingToRemove() }
        try writer.announce(removals.effects.topics)
      }
      return true
    } catch is NothingToRemove {
      return false
    }
  }
}

private struct NothingToRemove: Error {}
