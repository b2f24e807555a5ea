import EspalierSQLite

/// Puts a base and a log that have arrived in the place of the tree that is here. It writes the nodes as an
/// import does, and keeps the log's rows as they came.
struct TreeInstaller {
  let arrived: StoredTreeLog
  let local: SyncSwitch

  private var connection: Connection { local.transaction.connection }

  /// Installs the tree. With a user, it then adds the nodes that only this store had, as that user's.
  func install(mergingAs user: String?, progress: (Double) throws -> Void) throws {
    let tree = try connection.trees.findOrCreate(local.name)
    let former = user == nil ? nil : try FormerNodes(in: tree, nodes: connection.nodes)
    let formerLog = try local.logs.find(local.name)
    let members = try formerLog?.members() ?? []
    let history = try History(of: tree, in: local.transaction)
    let knownPurges = try purges(inTrashOf: history)
    // The marks on nodes that the old log had removed have not been sent.
    let unshownMarked = try formerLog == nil ? [] : connection.marks.idsWithoutNodes(tree: tree.key)
    try local.dropLogs(except: arrived.key)
    try connection.trees.clearPlainFacts(of: local.name)
    try history.forgetEdits()
    let editor = NodeEditor(tree: tree, in: local.transaction)
    try editor.removeAll()
    try load(with: editor, progress: progress)
    try local.logs.complete(key: arrived.key, name: arrived.name)
    for member in members { try arrived.add(member: member.user, role: nil) }
    let synced = SyncedTree(log: arrived, tree: tree)
    try history.erase(Set(knownPurges.filter { try synced.purgedUpTo($0.key) > $0.value }.keys))
    for id in unshownMarked where try connection.nodes.key(of: id, tree: tree.key) != nil {
      try synced.resendMarks(on: id)
    }
    if let user { try former?.merge(into: synced, as: user) }
    try progress(1)
  }

  /// How far each node of the trash is known to have been purged. Any further purge in the log that has arrived must
  /// reach the trash too.
  private func purges(inTrashOf history: History) throws -> [NodeID: Int64] {
    let synced = try local.transaction.syncedTree(named: local.name)
    try synced?.copyTrash(into: history)
    let same = synced?.log.origin == arrived.origin ? synced : nil
    return try Dictionary(
      uniqueKeysWithValues: history.idsInTrash().map { ($0, try same?.purgedUpTo($0) ?? -1) })
  }

  private func load(with editor: NodeEditor, progress: (Double) throws -> Void) throws {
    let manifest = try arrived.manifest()
    let base: WholeTree.Base = { try SyncedBase.forEachRow(of: manifest, chunk: arrived.chunk, $0) }
    var synced = SyncedTree(log: arrived, tree: editor.tree)
    var whole = try WholeTree(of: synced, base: base)
    arrived.newestStamp = whole.newestStamp
    if arrived.needsMending(now: arrived.now) {
      try arrived.mendStamps(now: arrived.now)
      synced = SyncedTree(log: arrived, tree: editor.tree)
      whole = try WholeTree(of: synced, base: base)
    }
    let (source, indexes) = try EspalierError.locating("the base") { try whole.source(base: base) }
    let mustTrack = whole.mustTrack
    if mustTrack.contains(true) {
      try base { rank, view in
        if mustTrack[rank - 1] {
          try synced.track(whole.touchedRows[rank] ?? BaseRow(view), rank: rank)
        }
      }
    }
    try arrived.write(&whole.unsaved)
    arrived.size.text = whole.textBytes
    // The nodes can then have the pieces' pages.
    try connection.execute("DELETE FROM base_piece WHERE log = ?", arrived.key)
    try whole.writeTables(of: synced)
    try SyncedBase(synced: synced).saveSpans(
      firstKey: connection.nodes.lastKey() + 1,
      ranks: source.shape.slots.dropFirst().lazy.map { [baseCount = whole.baseCount] in
        indexes[Int($0.record)] < baseCount ? Int(indexes[Int($0.record)]) + 1 : nil
      })
    try arrived.save()
    try BulkLoader(editor: editor, source: source).append(
      under: editor.tree.anchor, then: .plain, progress: progress)
  }
}

/// The nodes that a store had before a join that is to lose none of them.
private struct FormerNodes {
  private typealias Node = (text: NodeText, isLazy: Bool)

  private var families: [(parent: NodeID, children: [Node])] = []

  init(in tree: TreeRecord, nodes: NodeRepository) throws {
    try LargeMemory.require(200 * nodes.record(key: tree.anchor).subtree.size)
    try nodes.scanFamilies(tree: tree.key) { node, above in
      if families.last?.parent != NodeID(above.text) { families.append((NodeID(above.text), [])) }
      families[families.count - 1].children.append((node.text, node.record.isLazy))
    }
  }

  /// Adds those whose ids the tree never had, and lists the others' values as lost where they differ.
  ///
  /// It goes by the rules of a merge, so that a parent that the peer has removed is kept for them.
  func merge(into synced: SyncedTree, as user: String) throws {
    let recorder = try EditRecorder(synced, user: user)
    var changes: [TreeChange] = []
    var resolving: [NodeKey] = []
    for (parent, children) in families {
      synced.trimCache()
      let parentKey = try synced.key(of: parent)
      var unknown: [Node] = []
      for child in children {
        let node = try synced.node(child.text.id)
        guard node.facts.exists else {
          unknown.append(child)
          continue
        }
        try listLosses(of: child.text, under: parent, key: parentKey, in: node, of: synced)
      }
      guard !unknown.isEmpty else { continue }
      if parent != .anchor { resolving.append(parentKey) }
      let row =
        try parent == .anchor
        ? synced.tree.anchor : recorder.nodes.key(of: parent, tree: synced.tree.key)
      let orders = try recorder.orders(
        for: unknown.count, after: row.flatMap { try recorder.nodes.child(of: $0) }, before: nil)
      for ((text, isLazy), order) in zip(unknown, orders) {
        let stamp = try synced.log.nextStamp()
        let values =
          EditRecorder.registers(for: text) + (isLazy ? [(Entry.Slot(.lazy), .flag(true))] : [])
        let entries = try (values + [(Entry.Slot(.place), .place(parentKey, order))]).map {
          try recorder.entry($0, $1, stamp: stamp)
        }
        changes.append(TreeChange(node: try synced.key(of: text.id), entries: entries))
      }
    }
    // The peer may have forgotten a folder that is now kept, and this store has not.
    for node in families.lazy.flatMap(\.children) where try recorder.remember(node.text) {
      resolving.append(try synced.key(of: node.text.id))
    }
    var merger = try TreeMerger(into: synced, fromElsewhere: true)
    try merger.merge(changes, resolving: resolving, isOwn: true)
  }

  private func listLosses(
    of text: NodeText, under parent: NodeID, key parentKey: NodeKey, in node: SyncedNode,
    of synced: SyncedTree
  ) throws {
    let conflicts = ConflictRepository(synced: synced)
    func add(_ field: String, _ value: String?, to slot: Entry.Slot) throws {
      let winner = try conflicts.edit(by: (node.facts.removal ?? node.log[slot])?.author)
      try conflicts.add(
        Conflict(.lost, node: text.id, field: field, value: value, name: text.name, winner: winner))
    }
    let shown = try synced.record(of: node).map { _ in node.text }
    if shown?.name.isExactly(text.name) != true {
      try add("name", text.name, to: Entry.Slot(.name))
    }
    if node.facts.place?.parent != parentKey {
      try add("place", parent.unlessAnchor, to: Entry.Slot(.place))
    }
    for case (let key, let json?) in DataMembers(shown?.data).changes(to: DataMembers(text.data)) {
      try add("data." + key.text, json, to: Entry.Slot(dataKey: key.text))
    }
  }
}
