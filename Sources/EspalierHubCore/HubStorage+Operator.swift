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
    _ = try removing { writer in
      count = try writer.removeTokens(of: user, hashPrefix: hashPrefix)
      return count > 0
    }
    return count
  }

  /// Removes a user's tokens, marks, roles and own trees, and returns whether there were any. The owner
  /// of a tree that has members is refused unless `force` is set.
  package func remove(user: String, force: Bool = false) throws -> Bool {
    try removing { writer in
      try writer.attempt(treesOf: user) { owned in
        try protectMembers(
          of: owned.trees(), ownedBy: user, from: "removing the user \(quoted(user))", force: force)
      }
      let tokens = try writer.removeTokens(of: user, hashPrefix: "")
      return try writer.remove(user: user) || tokens > 0
    }
  }

  /// Removes a tree, and returns whether there was one. One that has members needs `force`.
  package func remove(treeAt address: TreeAddress, force: Bool = false) throws -> Bool {
    try removing { writer in
      try writer.attempt(treesOf: address.owner.text) { owned in
        guard let tree = try owned.tree(named: address.name.text) else { return false }
        try protectMembers(
          of: [tree], ownedBy: address.owner.text, from: "removing the tree", force: force)
        try owned.remove(tree)
        return true
      }
    }
  }

  /// Commits if `body` says that it has removed something.
  private func removing(_ body: (any HubWriter) throws -> Bool) throws -> Bool {
    let writer = try makeWriter()
    do {
      try writer.commit {
        guard try body(writer) else { throw NothingToRemove() }
      }
      return true
    } catch is NothingToRemove {
      return false
    }
  }

  /// Refuses to drop trees that have members. Only the hub has their roles, and perhaps their edits.
  private func protectMembers(
    of trees: [any HubTree], ownedBy owner: String, from action: String, force: Bool
  ) throws {
    try OnlyCopy.protect(
      from: action, force: force,
      wayOut: "have the owner sync and take the roles away first"
    ) {
      try trees.compactMap { tree in
        let members = try tree.roles().map(\.user)
        guard !members.isEmpty else { return nil }
        return "take \(quoted("\(owner)/\(tree.name)")) from \(listed(members))"
      }
    }
  }
}

private struct NothingToRemove: Error {}
