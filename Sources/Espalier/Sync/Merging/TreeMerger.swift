import EspalierSQLite

/// Merges changes from elsewhere into a synced tree: first into its log, and then into its nodes.
struct TreeMerger {
  private let synced: SyncedTree
  /// The nodes whose name, data or laziness has changed.
  private var rewritten: Set<NodeID> = []
  /// The nodes whose place or visibility may have changed, in the order in which they came.
  private var unsettled: [NodeID] = []
  /// Where the adjacency table still has the nodes that got a new place.
  private var formerPlaces: [NodeID: WrittenPlace?] = [:]

  /// Merges changes into a tree. `peerTag` stands for the peer that they came from, or is 0.
  static func merge(_ changes: [TreeChange], peerTag: Int64 = 0, into synced: SyncedTree) throws {
    var merger = TreeMerger(synced: synced)
    try synced.log.merge(changes, peerTag: peerTag) { try merger.take($0, replacing: $1) }
    try merger.settle()
  }

  private mutating func take(_ change: TreeChange, replacing old: TreeChange?) throws {
    try synced.track(change.node)
    if let old, change.overrules(old) { try ConflictRepository(synced: synced).add(lost: old) }
    switch change.field {
    case .removal:
      unsettled.append(change.node)
      for stamp in change.stamps where try synced.strike(stamp) {
        unsettled += try synced.registers(stamped: stamp).map(\.node)
      }
    case .place:
      unsettled.append(change.node)
      guard formerPlaces[change.node] == nil else { return }
      formerPlaces[change.node] = .some(
        try old.map { WrittenPlace(parent: NodeID($0.value ?? ""), order: $0.order) }
          ?? synced.basePlace(of: change.node))
    default:
      rewritten.insert(change.node)
    }
  }

  private mutating func settle() throws {
    let editor = NodeEditor(tree: synced.tree, in: synced.transaction)
    for id in rewritten {
      guard let stored = try synced.connection.nodes.stored(id, tree: synced.tree.key) else {
        unsettled.append(id)
        continue
      }
      let contents = try synced.contents(of: id)
      let text = contents.text(id: id)
      let key = stored.record.key
      if !text.saysTheSame(as: stored.text) { try editor.setText(text, key: key) }
      if contents.isLazy != stored.record.isLazy {
        try editor.set(Loading(isLazy: contents.isLazy), key: key)
      }
      if try synced.mergeStatus(of: id).contains(.doomed) { unsettled.append(id) }
    }
    guard !unsettled.isEmpty else { return }
    let former = formerPlaces.compactMapValues { $0 }
    var reshaper = Reshaper(
      try Resolution(of: unsettled, formerlyAt: former, in: synced), formerlyAt: former,
      editor: editor)
    try reshaper.run()
  }
}
