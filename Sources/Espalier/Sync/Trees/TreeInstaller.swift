import EspalierSQLite

/// Puts a base and a log that have arrived in the place of the tree that is here.
struct TreeInstaller {
  private typealias Family = (parent: NodeID, children: [(text: NodeText, isLazy: Bool)])

  let arrived: StoredTreeLog
  let local: SyncSwitch

  private var connection: Connection { local.transaction.connection }

  /// Installs the tree, and returns its new log. `peerTag` stands for the peer.
  func install(peerTag: Int64, addingUnknownNodes: Bool, progress: (Double) throws -> Void) throws
    -> StoredTreeLog
  {
    let manifest = try arrived.manifest()
    let base = try SyncedBase.read(chunks: manifest.hashes.count, arrived.chunk)
    // The nodes can then have the chunks' pages.
    try connection.execute("DELETE FROM base_chunk WHERE log = ?", arrived.key)
    let tree = try connection.trees.findOrCreate(local.name)
    let unknown = addingUnknownNodes ? try families(in: tree, missingFrom: base.source) : []
    let members = try local.logs.find(local.name)?.members() ?? []
    try NodeEditor(tree: tree, in: local.transaction).removeAll()

    let replica = TreeReplica(
      synced: SyncedTree(log: try local.logs.create(local.name, base: manifest), tree: tree))
    try SyncedBase(synced: replica.synced).load(base, progress: progress)
    try arrived.forEachBatch { try replica.merge($0, peerTag: peerTag) }
    try add(unknown, to: replica.synced)
    try local.logs.complete(key: replica.log.key, name: replica.log.name)
    for member in members { try replica.log.add(member: member.user, role: nil) }
    try progress(1)
    return replica.log
  }

  /// The nodes here whose ids are neither in the base nor in the log.
  private func families(in tree: TreeRecord, missingFrom base: TreeSource) throws -> [Family] {
    let index = try base.makeIndex()
    var families: [Family] = []
    try connection.nodes.scanFamilies(tree: tree.key) { node, above in
      guard node.text.id.text.withBytes(index.number(of:)) == nil,
        try arrived.entry(of: node.text.id, slot: TreeChange.Field.place.name) == nil
      else { return }
      if families.last?.parent != NodeID(above.text) { families.append((NodeID(above.text), [])) }
      families[families.count - 1].children.append((node.text, node.record.isLazy))
    }
    return families
  }

  /// Adds nodes by the rules of a merge, so that a parent that the peer has removed is kept for them.
  private func add(_ families: [Family], to synced: SyncedTree) throws {
    var changes: [TreeChange] = []
    for (parent, children) in families {
      let key =
        parent == .anchor
        ? synced.tree.anchor : try connection.nodes.key(of: parent, tree: synced.tree.key)
      let orders = try EditRecorder(synced, user: "").orders(
        for: children.count, after: key.flatMap { try connection.nodes.child(of: $0) }, before: nil)
      for ((text, isLazy), order) in zip(children, orders) {
        changes += NodeContents().changes(toDataOf: text)
        if isLazy { changes.append(TreeChange(node: text.id, field: .lazy, value: "true")) }
        changes.append(TreeChange(node: text.id, field: .name, value: text.name))
        changes.append(TreeChange(placing: text.id, under: parent, at: order))
      }
    }
    var clock = synced.log.clock
    for index in changes.indices { changes[index].stamp = try clock.next(now: synced.log.now) }
    try TreeMerger.merge(changes, into: synced)
  }
}
