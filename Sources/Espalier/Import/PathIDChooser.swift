import EspalierSQLite

/// Chooses the ids of the nodes that a source names by their paths, when it goes under a node.
///
/// Such an id says nothing about a node in another part of the tree. So `Notes` under `Y` is `Notes`
/// only while no node elsewhere has that id, and else `Y/Notes`, and so on. Of these, one that is
/// in its place already comes first, which keeps the ids the same from one import to the next.
struct PathIDChooser {
  private struct Candidate {
    let id: NodeID
    /// How many times the parent's id stands before the source's.
    let prefixes: Int32
    /// The stored node that has the id, or 0.
    var key: Int64 = 0
  }

  private let source: TreeSource
  private let parentID: NodeID
  private let isReplacing: Bool
  private let tree: TreeRecord
  private let synced: (any SharedNodes)?
  private let connection: Connection
  private let listed: SourceIndex
  /// The nodes under which earlier imports put their top nodes, as far as the journal remembers.
  private var earlierParents: [NodeID: NodeID] = [:]
  /// What was chosen, by rank. Rank 0 is the node that the source goes under.
  private var choices: [(key: Int64, prefixes: Int32)]
  private var prefixedIDs: Set<NodeID> = []
  private var isUnderParent: [Int64: Bool] = [:]

  private var nodes: NodeRepository { connection.nodes }

  init(
    source: TreeSource, under parent: Int64, replacing: Bool, tree: TreeRecord,
    synced: (any SharedNodes)?, connection: Connection
  ) throws {
    try LargeMemory.require(200 * source.records.count)
    self.source = source
    self.tree = tree
    self.synced = synced
    self.connection = connection
    parentID = try connection.nodes.id(of: parent)
    isReplacing = replacing
    listed = try source.makeIndex()
    choices = [(parent, 0)]
    guard try !connection.hasFirstFormat() else { return }
    try connection.each(
      "SELECT node, children FROM journal WHERE tree = ? AND children NOTNULL ORDER BY revision",
      tree.key
    ) { row in
      for id in PackedIDs.unpack(row.bytes(1)) { earlierParents[id] = NodeID(row.string(0)) }
    }
  }

  /// The ids that differ from the source's, by rank.
  mutating func changedIDs() throws -> [Int: NodeID] {
    var ids: [Int: NodeID] = [:]
    for rank in source.shape.slots.indices.dropFirst() {
      let choice = try choose(rank: rank)
      choices.append((choice.key, choice.prefixes))
      guard choice.prefixes > 0 else { continue }
      ids[rank] = choice.id
      prefixedIDs.insert(choice.id)
    }
    return ids
  }

  private mutating func choose(rank: Int) throws -> Candidate {
    var next = Candidate(id: source.id(rank: rank), prefixes: 0)
    guard source.record(rank: rank).traits.contains(.idFromNames) else {
      next.key = try nodes.key(of: next.id, tree: tree.key) ?? 0
      return next
    }
    let parentRank = Int(source.shape.slots[rank].parentRank)
    let parent = choices[parentRank]
    while next.prefixes < parent.prefixes { next = prefixed(next) }
    var free: [Candidate] = []
    var replaced: Candidate?
    // The node that an earlier import made way for may have gone since, so look one id further.
    while free.count < (parent.key == 0 ? 1 : 2) {
      var candidate = next
      next = prefixed(next)
      guard !isTakenInSource(candidate) else { continue }
      guard let key = try nodes.key(of: candidate.id, tree: tree.key) else {
        if try parentRank > 0 || isFreeAtTop(candidate) { free.append(candidate) }
        continue
      }
      candidate.key = key
      let storedParent = try nodes.record(key: key).parent
      if storedParent == parent.key, isReplacing || free.isEmpty { return candidate }
      if isReplacing, replaced == nil,
        try isNode(
          storedParent, within: choices[0].key, knowing: &isUnderParent, reading: nodes.record)
      {
        replaced = candidate
      }
    }
    if let replaced { return replaced }
    // Another device, or an earlier import, may have had to take the longer id.
    return try parentRank == 0 && marksWait(onOrUnder: free[1].id) ? free[1] : free[0]
  }

  private func prefixed(_ candidate: Candidate) -> Candidate {
    Candidate(id: PathID.prefixing(candidate.id, with: parentID), prefixes: candidate.prefixes + 1)
  }

  private func isTakenInSource(_ candidate: Candidate) -> Bool {
    candidate.prefixes > 0
      && (prefixedIDs.contains(candidate.id) || candidate.id.text.withBytes(listed.number) != nil)
  }

  /// Whether a top node may take an id that no node has now.
  private func isFreeAtTop(_ candidate: Candidate) throws -> Bool {
    if let synced {
      // Another member may be giving the bare id to another node at this moment.
      return try synced.wasLast(candidate.id, under: parentID) ?? (candidate.prefixes > 0)
    }
    guard let earlier = earlierParents[candidate.id], earlier != parentID else { return true }
    return try !marksWait(onOrUnder: candidate.id)
  }

  private func marksWait(onOrUnder id: NodeID) throws -> Bool {
    // The byte after "/" is "0".
    try connection.integer(
      """
      SELECT EXISTS (
        SELECT 1 FROM profile CROSS JOIN mark
        ON mark.profile = profile.key AND mark.flag IN (0, 1) AND mark.node >= ?2 AND mark.node < ?4
        WHERE profile.tree = ?1 AND (mark.node = ?2 OR +mark.node >= ?3))
      """, tree.key, id, id.text + "/", id.text + "0") == 1
  }
}
