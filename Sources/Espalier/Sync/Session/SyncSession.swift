/// A user's syncs with a peer through a transport: one, or all those of a live link.
///
/// The peer's listing and the revisions of the store's logs tell which trees have changed, so a sync costs what
/// has changed, and not what there is. Trees go before marks, so that a mark on a node that a peer has removed is
/// held back, and doesn't bring its id to the peer again.
final class SyncSession {
  private(set) var scope: SyncScope
  let transport: any SyncTransport
  /// The peer, if it is a folder.
  let folder: SyncFolder?

  var listing: PeerListing = PeerListing()
  var agenda: TreeAgenda = TreeAgenda()
  /// Whether the trees on offer are wanted, even if the store has none to sync.
  var wantsOffers: Bool = false
  /// Is told before each exchange.
  var willTransfer: () -> Void = {}
  /// When the store last took note of a success, and with which refusals.
  var lastNote: (time: ContinuousClock.Instant, refusals: [ExactText: SyncNotes.Refusal])?
  /// How much of the peer's log of marks the store has, as of the last sync.
  private(set) var marksCursor: String?
  /// What a wait has told of the end of that log, until a sync has acted on it. The inner nil is for "not known".
  private var heardMarksEnd: String??
  private var extent: StoreLook.Extent = StoreLook.Extent()

  /// Prepares the syncs. `folder` is the one that the transport leads to.
  init(_ scope: SyncScope, through transport: any SyncTransport, folder: SyncFolder?) {
    self.scope = scope
    self.transport = transport
    self.folder = folder
  }

  convenience init(_ scope: SyncScope, through transport: any SyncTransport) {
    let folder = scope.folder(in: transport)
    self.init(scope, through: folder ?? transport, folder: folder)
  }

  var database: Database { scope.database }

  /// Syncs what has changed, which the first time is all there is to look at. Returns nil if nothing had.
  func sync() async throws -> SyncSummary? {
    let isFirst = marksCursor == nil
    let before = (agenda.refusals, agenda.skips)
    var look = try await look()
    // The first look covers all trees, whatever the listing says.
    var count = extent.count
    while try await updateListing(for: look, after: count), !isFirst {
      // A further tree may have come meanwhile, which the listing must then cover too.
      count = look.extent.count
      look = try await self.look()
    }
    extent = look.extent
    try await reassertLimits()
    let trees = try await syncTrees(in: look)
    var summary = SyncSummary()
    // A node that has come back has its marks sent again, and the commit of that brings another round.
    if isFirst || isDue(marksIn: look) || folder?.hasMarksToSearch == true {
      summary = try await syncMarks(after: trees)
    }
    summary.trees = trees.filter { isFirst || $0.hasNews || $0.reason != nil }
    agenda.complete(&summary)
    let hasNews = isFirst || summary.hasTransfers || before != (agenda.refusals, agenda.skips)
    return hasNews ? summary : nil
  }

  /// Takes the answer to a wait, and returns whether it claims news that a sync has yet to bear out.
  func hear(marksEnd: String?, listing answer: TreeResponse?) async throws -> Bool {
    heardMarksEnd = marksEnd
    if let answer { try await listing.update(of: scope.user, through: transport, taking: answer) }
    return marksEnd != marksCursor || answer?.digest.map { !listing.has(digest: $0) } == true
  }

  /// Brings the listing up to date, starting from the store's copy.
  func list() async throws {
    if listing.peer == .unknown {
      let names = listing.names
      listing = PeerListing(
        try await database.offload { [scope] in
          try scope.database.read {
            try $0.connection.hasThirdFormat() ? scope.notes(in: $0).listing() : []
          }
        })
      listing.names = names
      listing.changed = Set(listing.entries.keys)
      folder?.recall(listing.entries.values, of: scope.user)

    }
    try await listing.update(of: scope.user, through: transport)
  }

  /// Looks at the store, and at the trees whose entries in the listing have changed.
  private func look() async throws -> StoreLook {
    var names: Set<ExactText> = []
    if !listing.changed.isEmpty {
      let own = listing.changed.map {
        ExactText(TreeAddress(tree: $0.text, user: scope.user).description)
      }
      names = listing.changed.union(own + agenda.retryForRoom())
    }
    // An ending doesn't name its tree.
    let since = listing.newEndings.isEmpty ? extent : StoreLook.Extent()
    return try await database.offload { [scope, names, doubtful = agenda.outOfStep] in
      try StoreLook(of: scope, since: since, naming: names, doubting: doubtful)
    }
  }

  /// Asks for the listing if it has never been, or a tree has come since. Returns whether it has.
  private func updateListing(for look: StoreLook, after count: Int) async throws -> Bool {
    let own = look.trees.filter(\.isSyncedByUser).map { ExactText($0.name) }
    let hasNewTree =
      !listing.names.isSuperset(of: own) || look.extent.count != count && !own.isEmpty
    listing.names.formUnion(own)
    guard
      hasNewTree || listing.peer == .unknown && (look.needsListing || wantsOffers || folder != nil)
    else {
      return false
    }
    try await list()
    return true
  }

  private func isDue(marksIn look: StoreLook) -> Bool {
    // A cursor that changed by itself means that the store was reset, or that another syncs it too.
    look.hasUnsentMarks || look.marksCursor != marksCursor
      || heardMarksEnd.map { $0 != look.marksCursor } == true
  }

  private func syncMarks(after trees: [TreeSyncSummary]) async throws -> SyncSummary {
    willTransfer()
    try await listForWaitingMarks()
    scope.withheld = try await withheldMarks()
    heardMarksEnd = nil
    var marks = try await database.offload { [scope] in try MarkDialogue(scope) }
    do {
      try await marks.run(through: transport)
    } catch let refusal as EspalierError where refusal.isRefusalForRoom {
      let uploads = trees.filter { $0.uploaded != nil }.map(\.tree)
      guard !uploads.isEmpty else { throw refusal }
      throw refusal.reworded("it uploaded \(listed(uploads)), and \(refusal)")
    }
    marksCursor = marks.exchange.progress.cursor ?? Cursor.start.description
    if marks.summary.received > 0 { try await listForWaitingMarks() }
    return marks.summary
  }

  /// Asks for the listing if the store has marks in a tree that it lacks, to learn which hub that tree is on, or
  /// that it has ended.
  private func listForWaitingMarks() async throws {
    guard listing.peer == .unknown, transport is any TreeSyncTransport else { return }
    let isNeeded = try await database.offload { [scope] in
      try scope.database.read { try WithheldMarks.mayBeNeeded(by: scope.user, on: $0.connection) }
    }
    guard isNeeded else { return }
    try await list()
    try await dropEndedMarks()
  }

  private func withheldMarks() async throws -> Set<ExactText> {
    guard listing.peer != .store, transport is any TreeSyncTransport else { return [] }
    return try await database.offload { [scope, listed = listing.entries] in
      let found = try scope.database.read {
        transaction -> (trees: Set<ExactText>, isStored: Bool) in
        guard try transaction.connection.hasThirdFormat() else { return ([], true) }
        let withheld = WithheldMarks(scope: scope, connection: transaction.connection)
        let trees = try withheld.trees(besides: listed)
        return (trees, try trees == withheld.stored())
      }
      if !found.isStored {
        try scope.database.write {
          try WithheldMarks(scope: scope, connection: $0.connection).save(found.trees)
        }
      }
      return found.trees
    }
  }
}
