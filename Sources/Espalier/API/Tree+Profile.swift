/// What a user keeps for a tree besides marks.
extension Tree {
  /// The node that a user was last at, if one was stored. It may have gone since.
  ///
  /// - Complexity: O(1) reads.
  public func bookmark(user: String = "default") throws -> NodeID? {
    try query(about: []) {
      try $0.connection.profiles.bookmark(user: user, tree: $0.tree.key)
    } ?? nil
  }

  /// Stores where a user is in the tree, so that a later outline can return there. Like a setting, it
  /// stays on this device.
  ///
  /// - Complexity: O(1) reads and writes.
  public func setBookmark(_ id: NodeID?, user: String = "default") throws {
    try Limits.check("the id", bytes: id?.text.utf8.count ?? 0, limit: Limits.idBytes)
    try writeProfile(of: user) { try $0.setBookmark(id, of: $1) }
  }

  func writeProfile<Value>(
    of user: String, _ body: (ProfileRepository, Profile) throws -> Value
  ) throws -> Value {
    try database.write { connection in
      let tree = try connection.trees.findOrCreate(name)
      return try body(
        connection.profiles, connection.profiles.findOrCreate(user: user, tree: tree.key))
    }
  }
}
