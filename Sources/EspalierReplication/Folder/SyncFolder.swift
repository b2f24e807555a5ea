import EspalierBase

/// A folder that some service carries between one person's devices, as a peer to sync with.
///
/// ```swift
/// let folder = try SyncFolder(path: path)
/// try await folder.create()
/// try await ana.sync(with: folder)
/// ```
///
/// It stands wherever a hub's client does, but has no roles. It belongs to the user who first syncs with it.
public struct SyncFolder: SyncPeer {
  private static let longestWait: Duration = .seconds(30)

  /// How often a live sync lists the folder. Raise it for a storage whose lists cost money or battery.
  public var pollInterval: Duration = .milliseconds(500)

  package var tuning: FolderTuning = FolderTuning()
  /// Picks the marks that may stay in the folder. Only a store knows which are on removed nodes.
  package var keepMarks: @Sendable ([Change]) throws -> [Change] = { $0 }

  private let place: FolderPlace
  private let knowledge: Locked<FolderVisit.Knowledge> = Locked(FolderVisit.Knowledge())

  /// Makes a peer of a storage. It reads nothing yet.
  ///
  /// - Parameters:
  ///   - storage: Where the files lie.
  ///   - key: The key of an encrypted folder.
  public init(_ storage: some FolderStorage, key: (any FolderSeal)? = nil) {
    place = FolderPlace(storage, seal: key)
  }

  /// The storage's name.
  public var name: String { place.storage.name }

  package var isEncrypted: Bool { place.coder.seal != nil }

  /// The files that it could not use when it last tried, by name.
  public var passedOver: [PassedOverFile] { place.passedOver }

  /// Makes it a sync folder, and returns false if it was one with this key already.
  ///
  /// Call it on one device only, and never because a sync has failed: an empty folder may be one whose files have
  /// yet to arrive.
  ///
  /// - Throws: `unauthorized` if it is a sync folder with another key.
  @discardableResult
  public func create() async throws -> Bool {
    try await place.mark()
  }

  /// The user whom it belongs to, or nil until somebody has synced with it.
  public func owner() async throws -> String? {
    try await FolderView(of: place, for: nil).owner()
  }

  /// The folder's response to one round of a sync.
  public func response(to request: SyncRequest) async throws -> SyncResponse {
    try request.check()
    let visit = try await visit(by: request.user)
    var answer = Answer<Change>(
      cursor: request.cursor ?? Cursor.start.description, changes: [], restarted: false, more: false
    )
    if request.kinds.contains(Change.markKind) {
      answer = try await visit.answer(
        Offer(cursor: request.cursor, limit: request.limit, changes: request.changes),
        keeping: keepMarks)
    }
    return SyncResponse(to: request, answer, now: WallClock.millisecondsSince1970())
  }

  /// The folder's response to one round of a tree's sync.
  public func response(to request: TreeRequest) async throws -> TreeResponse {
    try request.check()
    if let refusal = request.refusalOfFormat { return refusal }
    guard request.action == .wait else { return try await visit(by: request.user).answer(request) }
    let isWaiting = request.cursor?.isEmpty == false
    return try await poll(as: request.user, waits: isWaiting) { visit in
      let entries = try await visit.listing()
      var digest = ListingDigest()
      for entry in entries { digest.add(entry) }
      var response = TreeResponse(to: request)
      response.cursor = visit.marks.end()
      response.digest = digest.description
      response.trees = response.digest == request.digest ? [] : entries
      return (response, response.cursor != request.cursor || response.digest != request.digest)
    }
  }

  /// Returns when the marks in the folder are no longer those of `cursor`, or after a while, with their end.
  public func waitForChanges(user: String, after cursor: String) async throws -> String? {
    try await poll(as: user, waits: true) { ($0.marks.end(), $0.marks.end() != cursor) }
  }

  /// Takes a store's copy of the listing, so that the heads and titles in that need not be read again.
  package func recall(_ entries: some Sequence<ListedTree>, of user: String) {
    for entry in entries {
      let stream = FolderVisit.stream(of: entry.listedInstance, user: user, coder: place.coder)
      knowledge.withLock { if $0.entries[stream] == nil { $0.entries[stream] = entry } }
    }
  }

  /// Whether it has written or deleted a file since the last call.
  package func takeHasWritten() -> Bool {
    place.memory.withLock { exchange(&$0.hasWritten, with: false) }
  }

  /// Whether the marks may have the ids of nodes that have just been removed.
  package var hasMarksToSearch: Bool { knowledge.withLock { $0.hasRemovals } }

  private func visit(by user: String) async throws -> FolderVisit {
    try await FolderVisit(by: user, to: place, knowledge: knowledge, tuning: tuning)
  }

  /// Looks at the folder until there is news, or the wait is over.
  private func poll<Value>(
    as user: String, waits: Bool, _ look: (FolderVisit) async throws -> (value: Value, isNews: Bool)
  )
    async throws -> Value
  {
    let deadline: ContinuousClock.Instant = .now + Self.longestWait
    // A file that can't be read is always news.
    if waits, place.memory.withLock({ !$0.unreadable.isEmpty }) {
      try await Task.sleep(for: pollInterval)
    }
    while true {
      let found = try await look(visit(by: user))
      guard waits, !found.isNews, ContinuousClock.now < deadline else { return found.value }
      try await Task.sleep(for: pollInterval)
    }
  }
}
