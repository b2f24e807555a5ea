import EspalierSystem

/// Notes in the store how syncs go, for `status` and for other programs to show.
///
/// A note that only moves a time on never waits for another writer, so an idle sync is not held up by one.
struct SyncRecorder: Sendable {
  /// How often a live link notes that it is still in step.
  static let liveInterval: Int64 = 60_000

  let scope: SyncScope
  /// Whether this process goes on syncing.
  let isLive: Bool

  private var watcher: Int32 { isLive ? getpid() : 0 }

  /// Notes a sync that has succeeded, and returns whether the entries of the listing are now stored.
  ///
  /// - Parameter isNeeded: Whether they must be, since they change what is on offer.
  @discardableResult
  func noteSuccess(
    refusals: [ExactText: SyncNotes.Refusal], listed: [(name: String, entry: ListedTree?)] = [],
    isNeeded: Bool = false
  ) throws -> Bool {
    let now = scope.database.options.clock()
    let (isDifferent, isStale) = try scope.database.read { transaction in
      guard try transaction.connection.hasThirdFormat() else { return (false, false) }
      let last = try SyncNotes.lastSyncs(of: scope.user, on: transaction.connection).first {
        $0.peer.isExactly(scope.peer)
      }
      let stored = try scope.notes(in: transaction).refusals().filter {
        scope.tree.map($0.key.text.isExactly) ?? true
      }
      let interval = isLive ? Self.liveInterval : 1_000
      let isRecent =
        last.map { (0..<interval).contains(now &- $0.triedAt) && $0.syncedAt != nil } ?? false
      let isUnwatched = isLive && last?.outcome.watcher != watcher
      return (
        stored != refusals || last?.outcome.problem != nil,
        !isRecent || isUnwatched || !isLive && !listed.isEmpty
      )
    }
    func write(in transaction: Transaction) throws {
      let notes = scope.notes(in: transaction)
      try notes.save(
        SyncNotes.Outcome(watcher: watcher, watchedTree: scope.tree), at: now,
        syncedAt: scope.tree == nil ? now : nil,
        isWatcher: isLive)
      if let tree = scope.tree, refusals.isEmpty { try notes.saveSync(of: tree, at: now) }
      try notes.save(refusals, only: scope.tree)
      try notes.save(listed: listed)
    }
    guard isDifferent || isNeeded else { return try isStale && scope.database.writeIfFree(write) }
    try scope.database.write(write)
    return true
  }

  /// Notes a failure, or with nil that there is none. It throws nothing, since the failure itself is what the
  /// caller must hear, and may be why the note can't be written.
  func note(_ failure: (any Error)?, isEnding: Bool = false) {
    let outcome = SyncNotes.Outcome(
      problem: failure.map { "\($0)" },
      isOffline: (failure as? EspalierError)?.code == .unreachable,
      watcher: isEnding ? 0 : watcher, watchedTree: scope.tree)
    _ = try? scope.database.writeIfFree {
      try scope.notes(in: $0).save(outcome, at: $0.now, syncedAt: nil, isWatcher: isLive)
    }
  }
}

extension SyncSession {
  /// Notes that the store is in step with the peer, but for the trees that were refused.
  ///
  /// - Parameter isUrgent: Whether the store may have a failure on record.
  func noteSuccess(isLive: Bool, isUrgent: Bool = true) async throws {
    if !isUrgent, let lastNote, lastNote.refusals == agenda.refusals, !listing.hasUnsavedOffers,
      lastNote.time.duration(to: .now) <= .milliseconds(SyncRecorder.liveInterval)
    {
      return
    }
    let listed =
      listing.peer == .hub
      ? listing.unsaved.map { (name: $0.text, entry: listing.entries[$0]) } : []
    let isNeeded = listing.peer == .hub && listing.hasUnsavedOffers
    let isSaved = try await database.offload { [scope, refusals = agenda.refusals] in
      try SyncRecorder(scope: scope, isLive: isLive).noteSuccess(
        refusals: refusals, listed: listed, isNeeded: isNeeded)
    }
    guard isSaved else { return }
    lastNote = (.now, agenda.refusals)
    listing.unsaved = []
    listing.hasUnsavedOffers = false
  }
}
