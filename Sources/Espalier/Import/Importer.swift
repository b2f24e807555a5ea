import EspalierSQLite

/// Brings a source into a tree, with the defaults that it carries.
struct Importer {
  let source: TreeSource
  let treeName: String
  let options: ImportOptions
  let blockSize: Int

  func preview(on connection: Connection) throws -> ImportSummary {
    if let tree: TreeRecord = try TreeRepository(connection: connection).find(treeName) {
      let size: Int = try NodeRepository(connection: connection).record(key: tree.anchor).subtree
        .size
      guard size == 1 else {
        throw EspalierError(
          .treeNotEmpty, "the tree \(quoted(treeName)) already has \(size - 1) nodes")
      }
    }
    return ImportSummary(added: source.records.count)
  }

  func run(on connection: Connection, progress: (Double) throws -> Void) throws -> ImportSummary {
    let summary: ImportSummary = try preview(on: connection)
    let tree: TreeRecord = try TreeRepository(connection: connection).findOrCreate(treeName)
    try BulkLoader(connection: connection, source: source, tree: tree, blockSize: blockSize)
      .load(progress: progress)
    try replaceDefaults(in: tree, on: connection)
    // Marks may have been waiting for these nodes.
    for profile in try ProfileRepository(connection: connection).all(tree: tree.key) {
      try Recount.rebuild(profile, on: connection)
    }
    try Journal(connection: connection).record(.everything, tree: tree.key)
    return summary
  }

  private func replaceDefaults(in tree: TreeRecord, on connection: Connection) throws {
    let profile: Profile = try ProfileRepository(connection: connection)
      .findOrCreate(user: options.user, tree: tree.key)
    let marks: MarkRepository = MarkRepository(connection: connection)
    try marks.removeDefaults(profile: profile.key)
    func setDefault(_ flag: Flag, _ node: NodeID, _ reach: Reach) throws {
      try marks.addDefault(MarkKey(set: profile.set(flag), node: node, reach: reach))
    }
    if options.expandsAll { try setDefault(.open, .anchor, .below) }
    guard !source.records.traits.isDisjoint(with: [.expanded, .selected]) else { return }
    for index in 0..<source.records.count {
      let record: SourceRecords.Record = source.records[index]
      if record.traits.contains(.expanded) { try setDefault(.open, NodeID(record.id.text), .own) }
      if record.traits.contains(.selected) {
        try setDefault(.selected, NodeID(record.id.text), .own)
        try setDefault(.selected, NodeID(record.id.text), .below)
      }
    }
  }
}
