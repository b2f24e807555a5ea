import EspalierSQLite

/// Reads a synced tree's nodes by key, shown or not, for the length of a transaction.
///
/// A node of the base is *tracked* from its first change on. Until then its row in the adjacency table is its
/// row of the base, and that row's key gives its rank.
final class SyncedTree {
  /// The rank that the key of the row `node` stands for in the log `?1`, or NULL.
  static let rank: SQL = rank(of: "node.key")
  /// The same, but NULL if the node with that rank is tracked, and so may have left that row to another.
  static let untrackedRank: SQL = """
    (SELECT rank FROM (SELECT \(rank) AS rank) AS spanned
      WHERE NOT EXISTS (SELECT 1 FROM base_node WHERE log = ?1 AND rank = spanned.rank))
    """
  private static let rankOfID: SQL = """
    SELECT coalesce(
      (SELECT min(rank) FROM base_node INDEXED BY base_node_by_hash WHERE log = ?1 AND id_hash = ?2),
      (SELECT \(untrackedRank) FROM node WHERE id = ?3 AND tree = ?4))
    """
  private static let untrackedRow: SQL = """
    SELECT \(rank(of: "node.parent")), id, name, lazy, data FROM node WHERE key = (
      SELECT first_key + ?2 - rank FROM base_span INDEXED BY base_span_by_rank
      WHERE log = ?1 AND rank <= ?2 ORDER BY rank DESC LIMIT 1)
    """
  private static let recordByID: SQL =
    "SELECT \(NodeRecord.columns) FROM node WHERE id = ? AND tree = ?"
  /// How many nodes may stay in memory between two edits.
  private static let cacheLimit: Int = 2_000

  let log: StoredTreeLog
  let tree: TreeRecord
  /// Whether each of the small tables may have a row for this tree. Mostly none has, which spares the lookups.
  var mayHave: [SideTable: Bool] = [:]
  /// The removed nodes whose removals the trash has its own copy of by now.
  var copiedToTrash: Set<NodeKey> = []
  private var cache: [NodeKey: SyncedNode] = [:]
  /// For each removal's stamp that has been looked up, the tops that its undos name.
  private var undoneTops: [Int64: [NodeKey]] = [:]
  private var hasUndos: Bool?
  private var authors: [UInt32: String?] = [0: nil]

  init(log: StoredTreeLog, tree: TreeRecord) {
    self.log = log
    self.tree = tree
  }

  static func rank(of key: SQL) -> SQL {
    """
    (SELECT iif(\(key) < first_key + count, rank + \(key) - first_key, NULL) FROM base_span
      WHERE log = ?1 AND first_key <= \(key) ORDER BY first_key DESC LIMIT 1)
    """
  }

  var transaction: Transaction { log.transaction }
  var connection: Connection { log.connection }

  func key(of id: NodeID) throws -> NodeKey {
    guard id != .anchor else { return .top }
    let hash = NodeKey(hashing: id.text)
    return try baseKey(of: id, hash: hash) ?? hash
  }

  /// The node with an id, which has no entries if the tree never had it.
  func node(_ id: NodeID) throws -> SyncedNode {
    let key = try key(of: id)
    let node = try cache[key] ?? read(key, knowing: id)
    node.id = id
    cache[key] = node
    return node
  }

  /// The node in a row of the adjacency table.
  func node(inRow key: Int64) throws -> SyncedNode {
    try node(connection.nodes.id(of: key))
  }

  /// The node with a key. Without `keeping`, the caller must be done with it before anything else asks for it.
  func node(_ key: NodeKey, keeping: Bool = true) throws -> SyncedNode {
    if let node = cache[key] { return node }
    let node = try read(key, knowing: nil)
    if keeping { cache[key] = node }
    return node
  }

  func keep(_ node: SyncedNode) {
    cache[node.key] = node
  }

  /// Lets go of the nodes that it has read, if they are many. Nobody may be holding one.
  func trimCache(past limit: Int = cacheLimit) {
    if cache.count > limit { cache = [:] }
  }

  /// A node's row of the adjacency table, if it is there.
  func record(of node: SyncedNode) throws -> NodeRecord? {
    try node.id.flatMap {
      try connection.first(
        Self.recordByID, $0, tree.key,
        decode: NodeRecord.init)
    }
  }

  /// Works out a node's facts and its id again, after its entries or its memory have changed.
  func refresh(_ node: SyncedNode) throws {
    node.facts = try NodeFacts(node.log, undoneTops: tops(undoneAt:))
    guard node.id == nil, let id = node.rememberedID else { return }
    if try node.key.rank != nil || baseKey(of: id, hash: node.key) == nil { node.id = id }
  }

  /// Takes note that a removal has been undone, which changes the facts of the nodes that it had a part in.
  func noteUndo(of stamp: Int64) {
    hasUndos = true
    undoneTops[stamp] = nil
  }

  func tops(undoneAt stamp: Int64) throws -> [NodeKey] {
    if hasUndos == nil { hasUndos = try !log.rows(ofKind: .undo, limit: 1).isEmpty }
    guard hasUndos == true else { return [] }
    if let known = undoneTops[stamp] { return known }
    let tops = try log.rows(of: NodeKey(.undo, stamp)).flatMap { try $0.entries() }.compactMap(
      \.undoneTop)
    undoneTops[stamp] = tops
    return tops
  }

  /// Whether the tree has had a node with an id, and does not show it.
  func hasRemoved(_ id: NodeID) throws -> Bool {
    guard !log.needsUpgrade, id != .anchor, try connection.nodes.key(of: id, tree: tree.key) == nil
    else {
      return false
    }
    return try node(key(of: id), keeping: false).facts.exists
  }

  /// See `SyncedNode.purgedUpTo`.
  func purgedUpTo(_ id: NodeID) throws -> Int64 {
    try node(key(of: id), keeping: false).purgedUpTo
  }

  /// Has the marks on a node that is back sent again, since none were sent while it was gone.
  func resendMarks(on id: NodeID) throws {
    try ChangeLog.resend(marksOn: id, tree: tree.key, in: transaction)
  }

  /// The name for an author's number, if the log has it.
  func name(ofAuthor number: UInt32) throws -> String? {
    if let known = authors[number] { return known }
    let name = try log.rows(of: NodeKey(.author, Int64(number))).first?.entries().first?.text
    if name != nil { authors[number] = name }
    return name
  }

  private func baseKey(of id: NodeID, hash: NodeKey) throws -> NodeKey? {
    guard log.arrivedCount > 0 else { return nil }
    let rank = try connection.integer(Self.rankOfID, log.key, hash, id, tree.key)
    return rank > 0 ? NodeKey(rank: Int(rank)) : nil
  }

  private func read(_ key: NodeKey, knowing id: NodeID?) throws -> SyncedNode {
    let (base, isTracked) = try key.rank.map(baseRow) ?? (nil, true)
    let entries = try NodeLog(key: key, base: base, rows: isTracked ? log.rows(of: key) : [])
    let hasMore = isTracked && (base != nil || !entries.entries.isEmpty)
    let node = try SyncedNode(
      log: entries, facts: NodeFacts(entries, undoneTops: tops(undoneAt:)),
      remembered: hasMore ? readMemory(of: key) : [])
    node.isTracked = isTracked
    if hasMore { try readStatus(into: node) }
    node.id = id
    if id == nil, let found = node.rememberedID,
      try key.rank != nil || baseKey(of: found, hash: key) == nil
    {
      node.id = found
    }
    return node
  }

  private func baseRow(rank: Int) throws -> (row: BaseRow?, isTracked: Bool) {
    guard rank <= log.arrivedCount else { return (nil, true) }
    let tracked = try connection.first(
      "SELECT body, id_hash FROM base_node WHERE log = ? AND rank = ?", log.key, rank
    ) {
      try BaseRow(BaseRow.View(stored: $0.blob(0), idHash: $0.blob(1), rank: rank))
    }
    if let tracked { return (tracked, true) }
    let row = try connection.first(Self.untrackedRow, log.key, rank) {
      try BaseRow(BaseRow.View($0, from: 0))
    }
    return (try NodeRepository.existing(row), false)
  }
}

extension BaseRow.View {
  /// Reads the columns for the parent's rank, the id, the name, the laziness and the data.
  init(_ row: Statement, from first: Int32) {
    self.init(
      parent: row.int(first), id: row.bytes(first + 1), name: row.bytes(first + 2),
      isLazy: row.bool(first + 3), data: row.bytes(first + 4))
  }
}

extension Entry {
  /// The top that an undo names.
  var undoneTop: NodeKey? {
    if case .node(let top) = value { top } else { nil }
  }
}

extension Transaction {
  /// The tree with this name, if it is synced. Its entries can be read only in today's format.
  func syncedTree(named name: String) throws -> SyncedTree? {
    guard let log = try treeLogs().find(name), let tree = try trees.find(name) else { return nil }
    return SyncedTree(log: log, tree: tree)
  }
}

extension Database {
  /// Reads a synced tree's entries. For a store that awaits its upgrade, that takes a copy.
  func readSyncedTree<Value>(named name: String, _ body: (SyncedTree?, Transaction) throws -> Value)
    throws
    -> Value
  {
    let value = try read { transaction -> Value? in
      let synced = try transaction.syncedTree(named: name)
      return synced?.log.needsUpgrade == true ? .none : .some(try body(synced, transaction))
    }
    return try value ?? privateCopy().read { try body($0.syncedTree(named: name), $0) }
  }
}

extension EspalierError {
  static func isSynced(tree: String) -> EspalierError {
    EspalierError(
      .treeIsSynced,
      "the tree \(quoted(tree)) is synced, so its nodes are everybody's, and can't be unloaded or come from a provider; import under a lazy node to load it",
      or: [.stopSyncing]
    )
  }
}
