/// A copy of a peer's listing of a user's trees, which is kept up to date by asking only for what has changed.
struct PeerListing {
  enum Peer {
    /// It has not been asked yet.
    case unknown
    /// It is a hub or a folder, and lists all the user's trees.
    case hub

    /// It lists only the trees that it is asked about.
    case store
    /// It is too old for today's trees.
    case old
    /// Its transport carries no trees.
    case withoutTrees
  }

  private(set) var peer: Peer = .unknown
  private(set) var entries: [ExactText: ListedTree] = [:]
  /// The entries that have come, changed or gone since the trees were last looked at.
  var changed: Set<ExactText> = []
  /// The endings that the store has yet to act on.
  var newEndings: [ListedTree] = []
  /// The entries that the store's copy lacks.
  var unsaved: Set<ExactText> = []
  /// Whether those differ in more than where a log ends.
  var hasUnsavedOffers: Bool = false
  /// The trees to ask a store about.
  var names: Set<ExactText> = []
  private var digest: ListingDigest = ListingDigest()
  private var newest: Int64?

  init(_ stored: [ListedTree] = []) {
    for entry in stored { put(entry) }
  }

  subscript(name: String) -> ListedTree? { entries[ExactText(name)] }

  func has(digest other: String) -> Bool { digest.description == other }

  /// A request for what has changed. With the cursor of the user's marks, the peer waits until there is news.
  func request(of user: String, marksCursor: String = "") -> TreeRequest {
    var request = TreeRequest(.wait, user: user, tree: nil)
    request.cursor = marksCursor
    request.digest = digest.description
    request.since = newest
    if peer == .store { request.names = names.map(\.text) }
    return request
  }

  /// Asks for what has changed, after taking any answer that a wait has brought.
  ///
  /// If the outcome lacks the peer's digest, an entry has gone or gone back, so it asks for all of them.
  mutating func update(
    of user: String, through transport: any SyncTransport, taking answer: TreeResponse? = nil
  )
    async throws
  {
    guard transport is any TreeSyncTransport else {
      peer = .withoutTrees
      return
    }
    if try await fetch(of: user, through: transport, starting: answer) { return }
    var whole = PeerListing()
    whole.peer = peer
    whole.names = names
    // A change between two pages may leave this one stale too, which the next request finds out.
    _ = try await whole.fetch(of: user, through: transport, starting: nil)
    for name in entries.keys where whole.entries[name] == nil { take(nil, named: name) }
    for (name, entry) in whole.entries { take(entry, named: name) }
    newest = whole.newest
  }

  /// Fetches pages up to the last, and returns whether it then has the peer's digest.
  private mutating func fetch(
    of user: String, through transport: any SyncTransport, starting first: TreeResponse?
  )
    async throws -> Bool
  {
    var ready = first
    while true {
      let sent = request(of: user)
      let response = if let ready { ready } else { try await transport.checkedResponse(to: sent) }
      let wasAsked = ready == nil
      ready = nil
      guard response.format != nil, response.error != .oldHub else {
        peer = .old
        return true
      }
      if let refusal = response.error { throw refusal.error(tree: "", detail: response.message) }
      if response.needsNames == true, peer != .store {
        peer = .store
        if names.isEmpty { return entries.isEmpty }
        continue
      }
      if wasAsked { _ = try SyncFormat.required(response.digest, "digest") }
      if peer != .store { peer = .hub }
      for entry in response.trees ?? [] { take(entry, named: ExactText(entry.tree)) }
      guard response.more == true else {
        return response.digest.map(has(digest:)) ?? true
      }
      try SyncFormat.requireProgress(!wasAsked || newest != sent.since, restarts: 0)
    }
  }

  private mutating func take(_ entry: ListedTree?, named name: ExactText) {
    let old = entries[name]
    guard entry != old else { return }
    if let old { digest.remove(old) }
    entries[name] = nil
    if let entry { put(entry) }
    if let entry, entry.ended != nil { newEndings.append(entry) }
    changed.insert(name)
    unsaved.insert(name)
    if (entry?.role, entry?.title, entry?.instance) != (old?.role, old?.title, old?.instance) {
      hasUnsavedOffers = true
    }
  }

  private mutating func put(_ entry: ListedTree) {
    entries[ExactText(entry.tree)] = entry
    digest.add(entry)
    newest = max(newest ?? entry.revision, entry.revision)
  }
}

extension SyncTransport {
  /// The peer's response, once it is known to answer the request.
  func checkedResponse(to request: TreeRequest) async throws -> TreeResponse {
    let response = try await treeResponse(to: request)
    try response.check(answers: request)
    return response
  }
}
