import EspalierSQLite
import EspalierSystem

/// Reads how one user's trees and syncs stand.
struct StatusReader {
  private let user: String
  private let transaction: Transaction
  private let lastSyncs:
    [(peer: String, outcome: SyncNotes.Outcome, triedAt: Int64, syncedAt: Int64?)]
  /// For each of those peers, the trees that it has refused.
  private let refusals: [[ExactText: SyncNotes.Refusal]]
  /// The hubs that unsent steps are counted for.
  private let hubsInUse: Set<ExactText>

  /// Prepares to read the status with one peer, or else with the store's remotes.
  init(of user: String, with peer: String? = nil, in transaction: Transaction) throws {
    hubsInUse = Set(
      try (peer.map { [$0] } ?? transaction.remotes.all().map(\.address)).map { ExactText($0) })

    self.user = user
    self.transaction = transaction
    lastSyncs = try SyncNotes.lastSyncs(of: user, on: transaction.connection)
    refusals = try lastSyncs.map {
      try SyncNotes(connection: transaction.connection, user: user, peer: $0.peer).refusals()
    }
  }

  /// Each tree that has nodes or is synced, by name.
  func trees() throws -> [TreeStatus] {
    let synced = try transaction.treeLogs().all().map(status(of:))
    let names = Set(synced.map { ExactText($0.name) })
    let plain = try transaction.trees.names().filter { !names.contains(ExactText($0)) }.map(
      status(ofPlain:))
    return (synced + plain).sorted { ExactText($0.name) < ExactText($1.name) }
  }

  func tree(named name: String) throws -> TreeStatus {
    try transaction.treeLogs().find(name).map(status(of:)) ?? status(ofPlain: name)
  }

  /// The status with the peer that is being watched, or else with the one that was tried last.
  /// A watch of one tree counts only if that is the tree in question.
  func sync(of tree: String?) throws -> SyncStatus? {
    let live = lastSyncs.indices.first { isLive($0, for: tree) }
    guard let index = live ?? lastSyncs.indices.first else { return nil }
    let last = lastSyncs[index]
    let refusal = try refusals[index].filter { try transaction.treeLogs().find($0.key.text) != nil }
      .min { $0.key < $1.key }.map { $1.reason.error(tree: $0.text, detail: $1.detail).description }
    let problem = last.outcome.problem ?? refusal
    let state: SyncState? =
      last.outcome.isOffline
      ? .offline : problem != nil ? .refused : live != nil ? .upToDate : nil
    let notes = SyncNotes(connection: transaction.connection, user: user, peer: last.peer)
    return SyncStatus(
      state: state, problem: problem, lastSync: last.syncedAt.map(Timestamp.init),
      treesToJoin: try notes.countUnjoined())
  }

  func lastSync(with peer: String) -> Timestamp? {
    lastSyncs.first { $0.peer.isExactly(peer) }?.syncedAt.map(Timestamp.init)
  }

  /// The trees in the store's copy of a hub's listing.
  func offers(of peer: String) throws -> [OfferedTree] {
    guard try transaction.connection.hasThirdFormat() else { return [] }
    return try offers(
      in: SyncNotes(connection: transaction.connection, user: user, peer: peer).listing())
  }

  /// The trees among the entries of a listing, by name.
  func offers(in entries: some Sequence<ListedTree>) throws -> [OfferedTree] {
    let logs = transaction.treeLogs()
    return try entries.filter { $0.ended == nil }.sorted { ExactText($0.tree) < ExactText($1.tree) }
      .map { entry in
        let log =
          try logs.find(entry.tree)
          ?? logs.find(TreeAddress(tree: entry.tree, user: user).description)
        let homes = try log?.homes(of: user).values.map { $0 } ?? []
        let isThatTree = entry.instance.map { homes.isEmpty || homes.contains($0) } ?? true
        return OfferedTree(
          name: entry.tree, title: entry.title, role: entry.role,
          isJoined: try isThatTree && log?.isSynced(by: user) == true)
      }
  }

  /// Whether the process that watches a peer is still there. One that has stopped taking notes is taken to hang.
  private func isLive(_ index: Int, for tree: String?) -> Bool {
    let last = lastSyncs[index]
    if let watched = last.outcome.watchedTree, tree?.isExactly(watched) != true { return false }

    return last.outcome.watcher > 0 && (kill(last.outcome.watcher, 0) == 0 || errno == EPERM)
      && transaction.now &- last.triedAt < 3 * SyncRecorder.liveInterval
  }

  private func status(ofPlain name: String) throws -> TreeStatus {
    TreeStatus(
      name: name, title: try transaction.trees.title(of: name),
      isKeptCopy: try transaction.trees.isKeptCopy(name))
  }

  private func status(of log: StoredTreeLog) throws -> TreeStatus {
    let name = ExactText(log.name)
    var status = TreeStatus(name: log.name, title: try log.title())
    status.isSynced = try log.isSynced(by: user)
    status.isOtherUsers = !status.isSynced
    status.role = try log.role(of: user)
    status.unsentSteps = try log.unsentSteps(of: user, inUse: hubsInUse)
    guard status.isSynced else { return status }
    let times = try log.syncTimes(of: user)
    // A sync that finds a tree in step writes nothing for it, so the time of the whole sync stands for it.
    let whole = lastSyncs.indices.filter {
      times[ExactText(lastSyncs[$0].peer)] != nil && refusals[$0][name] == nil
    }
    status.lastSync = (times.values.compactMap { $0 } + whole.compactMap { lastSyncs[$0].syncedAt })
      .max()
      .map(Timestamp.init)
    status.noted =
      lastSyncs.indices.lazy
      .filter { $0 == 0 || times[ExactText(lastSyncs[$0].peer)] != nil }.compactMap {
        refusals[$0][name]
      }.first
    if status.noted?.reason == .noAccess { status.role = nil }
    return status
  }
}

extension Database {
  /// Reads a user's status. For synced trees that await their upgrade, that takes a copy.
  func readStatus<Value>(
    of user: String, with peer: String? = nil, _ body: (StatusReader) throws -> Value
  ) throws -> Value {
    let value = try read { transaction -> Value? in
      guard try transaction.connection.hasThirdFormat() || transaction.treeLogs().all().isEmpty
      else { return nil }
      return try .some(body(StatusReader(of: user, with: peer, in: transaction)))
    }
    return try value ?? privateCopy().read { try body(StatusReader(of: user, with: peer, in: $0)) }
  }
}
