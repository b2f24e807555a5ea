/// Decides what each synced tree needs of a peer, and remembers which are not in step and why.
struct TreeAgenda {
  enum Verdict: Equatable {
    case inStep
    /// It needs an exchange, with the instance that the hub lists.
    case exchange(instance: String?)
    /// It has been tried as it is now, so its outcome stands.
    case tried
    case refused(TreeRefusal)
    case ended(instance: String, EndingCause)
    case skipped(Skip)
  }

  enum Skip {
    case notSyncedAtPeer, onOtherHub, ofOtherUser
  }

  /// A tree as it was at its last exchange. Until something of that changes, another would end the same way.
  struct Attempt {
    let logKey: Int64
    let logEnd: Int64
    let cursor: String?
    let listedRevision: Int64?
  }

  var attempts: [ExactText: Attempt] = [:]
  private(set) var refusals: [ExactText: SyncNotes.Refusal] = [:]
  private(set) var skips: [ExactText: Skip] = [:]

  /// The trees that are not in step.
  var outOfStep: [ExactText] { Array(refusals.keys) + skips.keys }

  /// The refusal of the first tree that has one.
  var firstRefusal: EspalierError? {
    refusals.min { $0.key < $1.key }.map { $1.reason.error(tree: $0.text, detail: $1.detail) }
  }

  func verdict(on tree: StoreLook.Tree, listing: PeerListing, scope: SyncScope) -> Verdict {
    guard tree.isSyncedByUser else { return .skipped(.ofOtherUser) }
    guard listing.peer != .withoutTrees else { return .refused(.oldHub) }
    guard listing.peer != .store else {
      return listing[tree.name].map { need(of: tree, listedAs: $0) } ?? .skipped(.notSyncedAtPeer)
    }
    let name = scope.hubName(of: tree.name)
    let entry = listing[name]
    // The hub may have had another address when the store last heard of the tree.
    for instance in tree.home.map({ [$0] }) ?? tree.otherHomes.filter({ !$0.isEmpty })
    where instance != entry?.instance {
      guard let ending = listing[ListedTree.endingID(of: name, instance: instance)],
        let cause = ending.ended
      else { continue }
      // What has been sent to a folder may never have reached the device that deleted the tree.
      let wasSeen = ending.cursor.map { FolderCursor.covers($0, tree.cursor) } ?? true
      return .ended(instance: instance, wasSeen ? cause : .removed)
    }

    if tree.home == nil, !tree.otherHomes.isEmpty, scope.tree == nil,
      !tree.otherHomes.contains(where: { $0 == entry?.instance })
    {
      return .skipped(.onOtherHub)
    }
    guard listing.peer == .hub else { return .refused(.oldHub) }
    // An owner hears of each ending, so without one the hub has lost the tree, and another device has brought it again.
    if name.utf8.contains(UInt8(ascii: "/")) {
      guard let entry else { return .refused(.noAccess) }
      guard tree.home ?? entry.instance == entry.instance else { return .refused(.replaced) }
    }
    return need(of: tree, listedAs: entry)
  }

  mutating func note(_ name: ExactText, refusal: SyncNotes.Refusal? = nil, skip: Skip? = nil) {
    refusals[name] = refusal
    skips[name] = skip
  }

  /// Has the trees that lacked room tried again, since another may have made some. Returns their names.
  mutating func retryForRoom() -> [ExactText] {
    let names = refusals.filter { $0.value.reason == .quota }.map(\.key)
    for name in names { attempts[name] = nil }
    return names
  }

  /// Adds the trees that are not in step to a summary of those that were looked at.
  func complete(_ summary: inout SyncSummary) {
    let listed = Set(summary.trees.map { ExactText($0.tree) })
    for (name, refusal) in refusals.sorted(by: { $0.key < $1.key }) where !listed.contains(name) {
      var tree = TreeSyncSummary(tree: name.text)
      tree.reason = refusal.reason
      tree.detail = refusal.detail
      summary.trees.append(tree)
    }
    summary.trees.sort { ExactText($0.tree) < ExactText($1.tree) }
    summary.skippedTrees = names(skippedAs: .notSyncedAtPeer)
    summary.treesOnOtherHubs = names(skippedAs: .onOtherHub)
    summary.treesOfOtherUsers = names(skippedAs: .ofOtherUser)
  }

  func names(skippedAs skip: Skip) -> [String] {
    skips.filter { $0.value == skip }.keys.sorted().map(\.text)
  }

  private func need(of tree: StoreLook.Tree, listedAs entry: ListedTree?) -> Verdict {
    // A store tells of no role or instance, whatever a hub has said.
    let differs =
      tree.cursor == nil || entry?.cursor != tree.cursor || entry?.role ?? tree.role != tree.role
      || entry?.instance ?? tree.home != tree.home
    guard differs || tree.hasUnsent else { return .inStep }
    guard let attempt = attempts[ExactText(tree.name)], attempt.logKey == tree.logKey else {
      return .exchange(instance: entry?.instance)
    }
    let isNew =
      tree.hasUnsent && tree.logEnd != attempt.logEnd || tree.cursor != attempt.cursor
      || differs && entry?.revision != attempt.listedRevision
    return isNew ? .exchange(instance: entry?.instance) : .tried
  }
}
