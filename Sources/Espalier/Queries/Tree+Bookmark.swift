extension Tree {
  /// The node that a user was last at, if one was stored. It may have gone since.
  ///
  /// - Complexity: O(1) reads.
  public func bookmark(user: String = "default") throws -> NodeID? {
    try query(about: []) {
      try ProfileRepository(connection: $0.connection).bookmark(user: user, tree: $0.tree.key)
    } ?? nil
  }

  /// Stores where a user is in the tree, so that a later outline can return there. Like a setting, it
  /// stays on this device.
  ///
  /// - Complexity: O(1) reads and writes.
  public func setBookmark(_ id: NodeID?, user: String = "default") throws {
    try Limits.check("the id", bytes: id?.text.utf8.count ?? 0, limit: Limits.idBytes)
    try database.write { connection in
      let profiles: ProfileRepository = ProfileRepository(connection: connection)
      try profiles.setBookmark(
        id,
        of: profiles.findOrCreate(
          user: user, tree: TreeRepository(connection: connection).findOrCreate(name).key))
    }
  }
}
