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
      return try database.readSyncedTree(named: nodes.name) {
        try importer(for: $0).preview(in: $1)
      }
    }
    let bypassesLog =
      try source.records.count > options.locksOutReadersPast
      && database.read { try $0.trees.names().isEmpty }
    return try withEditor(bypassingLog: bypassesLog) { editor, step, recorder in
      try importer(for: recorder?.synced).run(with: editor, step: step, progress: progress)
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
    try withSession(recordsUndo: recordsUndo) { session, _ in
      (try TreeEditor.run(edits, in: session), session.undo)
    }
  }

  /// Runs a write with a session for this user's edits, and the recorder of a synced tree.
  func withSession<Value>(
    recordsUndo: Bool = false, _ edits: (EditSession, EditRecorder?) throws -> Value
  ) throws
    -> Value
  {
    // A node whose load failed may be replaced by another with its id.
    defer { nodes.loader?.forgetFailures(of: nil) }
    return try withEditor { editor, step, recorder in
      let session = EditSession(
        treeName: nodes.name, user: user, recordsUndo: recordsUndo, editor: editor, step: step,
        shared: recorder)
      return try edits(session, recorder)
    }
  }

  /// Runs a write as one step of the history, with an editor whose observers must hear of this user's edits.
  private func withEditor<Value>(
    bypassingLog: Bool = false, _ edits: (NodeEditor, StepWriter, EditRecorder?) throws -> Value
  ) throws -> Value {
    try database.write(bypassingLog: bypassingLog) { transaction in
      let recorder = try transaction.syncedTree(named: nodes.name).map {
        try EditRecorder($0, user: user)
      }
      let tree = try recorder?.synced.tree ?? transaction.trees.findOrCreate(nodes.name)
      let editor = NodeEditor(tree: tree, in: transaction, observers: recorder.map { [$0] } ?? [])
      let history = try History(of: tree, in: transaction)
      let step = StepWriter(in: history, author: user, time: recorder?.author.time ?? history.now)
      let value = try edits(editor, step, recorder)
      try editor.finish()
      try history.expire(with: recorder?.synced)
      return value
    }
  }
}
