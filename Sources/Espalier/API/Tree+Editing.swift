extension Tree {
  /// Changes the tree in one durable transaction. If `edits` throws, nothing is changed.
  ///
  /// Open outlines take the changes in at their next refresh. Other writes wait for `edits` to
  /// return, so any that it makes itself, except through the editor, is refused.
  ///
  /// - Parameters:
  ///   - user: Who is editing. A move keeps this user's flags on the nodes that it moves.
  ///   - edits: The changes.
  /// - Complexity: That of the edits.
  @discardableResult
  public func edit<Value>(
    user: String = "default", _ edits: (inout TreeEditor) throws -> Value
  ) throws -> Value {
    try edit(user: user, recordsUndo: false, edits).value
  }

  func edit<Value>(user: String, recordsUndo: Bool, _ edits: (inout TreeEditor) throws -> Value)
    throws -> (value: Value, undo: TreeUndo)
  {
    try Limits.checkNames(tree: name, user: user)
    // A node whose load failed may be replaced by another with its id.
    defer { loader?.forgetFailures(of: nil) }
    return try database.write { connection in
      try NodeEditor.editing(name, user: user, on: connection, in: database) { editor in
        let session = EditSession(
          treeName: name, user: user, recordsUndo: recordsUndo, database: database, editor: editor)
        return (try TreeEditor.run(edits, in: session), session.undo)
      }
    }
  }
}
