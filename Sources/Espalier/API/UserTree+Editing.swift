extension UserTree {
  /// Stores a source's nodes in this tree, in one durable transaction. Its flags become this user's defaults.
  ///
  /// ```swift
  /// var options = ImportOptions()
  /// options.mode = .replace
  /// try tree.import(builder.build(), options: options)
  /// ```
  ///
  /// - Parameters:
  ///   - source: The nodes.
  ///   - options: How to import them.
  ///   - progress: Called now and then with the fraction done. If it throws, nothing is stored.
  /// - Throws: ``EspalierError/Code/wouldLose`` for a replacement that needs ``ImportOptions/force``.
  /// - Complexity: O(*n* log *n*) for *n* nodes, plus the marks that users hold in this tree.
  @discardableResult
  public func `import`(
    _ source: TreeSource, options: ImportOptions = ImportOptions(),
    progress: (Double) throws -> Void = { _ in }
  ) throws -> ImportSummary {
    func importer(for synced: SyncedTree?) -> Importer {
      Importer(source: source, treeName: nodes.name, options: options, user: user, synced: synced)
    }
    if options.isDryRun {
      return try database.read {
        try importer(for: $0.syncedTree(named: nodes.name)).preview(on: $0.connection)
      }
    }
    let bypassesLog =
      try source.records.count > options.locksOutReadersPast
      && database.read { try $0.trees.names().isEmpty }
    return try withEditor(bypassingLog: bypassesLog) { editor, synced in
      try importer(for: synced).run(with: editor, progress: progress)
    }
  }

  /// Changes the tree in one durable transaction. If `edits` throws, nothing is changed.
  ///
  /// ```swift
  /// try tree.edit { try $0.add("Medlar", id: "medlar", at: .under("pome")) }
  /// ```
  ///
  /// A move keeps this user's flags on the nodes that it moves. Open outlines take the changes in at their
  /// next refresh. Other writes wait for `edits` to return, so any that it makes itself, except through
  /// the editor, is refused.
  @discardableResult
  public func edit<Value>(_ edits: (inout TreeEditor) throws -> Value) throws -> Value {
    try checkNames()
    return try edit(recordsUndo: false, edits).value
  }

  /// Changes the tree as ``edit(_:)`` does, and also returns the value that undoes that.
  ///
  /// - Complexity: That of the edits, plus the size of the subtrees that they remove.
  public func undoableEdit<Value>(_ edits: (inout TreeEditor) throws -> Value) throws -> (
    value: Value, undo: TreeUndo
  ) {
    try checkNames()
    return try edit(recordsUndo: true, edits)
  }

  /// Reverses an edit, with a new one. It is refused whole if later changes have left it no sense.
  ///
  /// - Returns: The value that redoes the edit, through this same call.
  @discardableResult
  public func undo(_ undo: TreeUndo) throws -> TreeUndo {
    try undoableEdit { try $0.undo(undo) }.undo
  }

  func edit<Value>(recordsUndo: Bool, _ edits: (inout TreeEditor) throws -> Value) throws -> (
    value: Value, undo: TreeUndo
  ) {
    // A node whose load failed may be replaced by another with its id.
    defer { nodes.loader?.forgetFailures(of: nil) }
    return try withEditor { editor, _ in
      let session = EditSession(
        treeName: nodes.name, user: user, recordsUndo: recordsUndo, editor: editor)
      return (try TreeEditor.run(edits, in: session), session.undo)
    }
  }

  /// Runs a write with an editor, and with the observers that must hear of this user's edits.
  private func withEditor<Value>(
    bypassingLog: Bool = false, _ edits: (NodeEditor, SyncedTree?) throws -> Value
  ) throws -> Value {
    try database.write(bypassingLog: bypassingLog) { transaction in
      let synced = try transaction.syncedTree(named: nodes.name)
      let editor = try NodeEditor(
        tree: synced?.tree ?? transaction.trees.findOrCreate(nodes.name), in: transaction,
        observers: synced.map { [try EditRecorder($0, user: user)] } ?? [])
      let value = try edits(editor, synced)
      try editor.finish()
      return value
    }
  }
}
