import EspalierBase

/// One user's look at a folder, for the length of a request.
struct FolderVisit {
  /// What this process knows of a folder's trees, by their streams.
  struct Knowledge {
    /// Each tree's entry in a listing, as of the last one. It saves reading its head and its title again.
    var entries: [String: ListedTree] = [:]
    /// The trees whose first upload has yet to be completed.
    var drafts: Set<String> = []
    /// The trees whose last answer left files for the next round.
    var hasMore: Set<String> = []
    /// Whether a tree has had removals since the marks were last searched for their ids.
    var hasRemovals: Bool = false
    /// The erasures in the files of the tree that is being joined.
    var ofJoin: (files: [FileName], erasures: Erasures)?
  }

  let user: String
  let view: FolderView
  let knowledge: Locked<Knowledge>
  let tuning: FolderTuning
  let marks: FolderLog<Change>

  /// Lists the folder, and refuses one that is another user's.
  init(by user: String, to place: FolderPlace, knowledge: Locked<Knowledge>, tuning: FolderTuning)
    async throws
  {
    self.user = user
    self.knowledge = knowledge
    self.tuning = tuning
    view = try await FolderView(of: place, for: user)
    marks = FolderLog(view.stream(ofUser: user), in: view, tuning: tuning)
    guard !isClaimed, view.streamNames.contains(where: { !view.files(.user, in: $0).isEmpty })
    else { return }
    let owner = try await view.owner().map { "the user \(quoted($0))" } ?? "another user"
    throw EspalierError(
      .unauthorized,
      "the folder \(place.storage.name) belongs to \(owner), and not to \(quoted(user)); people share through a hub",
      remedies: [.actAsTokenUser])
  }

  private var isClaimed: Bool { !view.files(.user, in: marks.stream).isEmpty }

  static func stream(of instance: String, user: String, coder: FileCoder) -> String {
    coder.tag("tree", user, instance)
  }

  func tree(in stream: String) -> FolderTree {
    FolderTree(log: FolderLog(stream, in: view, tuning: tuning))
  }

  func tree(instance: String) -> FolderTree {
    tree(in: Self.stream(of: instance, user: user, coder: view.place.coder))
  }

  /// Makes the folder the user's, if it is nobody's yet.
  func claim() async throws {
    guard view.files(.user, in: marks.stream).allSatisfy(view.isDoubted) else { return }
    try await view.replaceDoubted(in: marks.stream, by: Array(user.utf8), kind: .user)
  }

  /// Leaves an empty file that erases among the marks, so that the ids of removed nodes go even if this sync is cut off.
  func askToSearchMarks() async throws {
    guard !marks.files.isEmpty else { return }
    try await view.write(
      LogFile<Change>(changes: []).packed, kind: .log, number: LogFlags.erases.rawValue,
      in: marks.stream)
  }

  /// Answers a round of marks, and drops from the folder those that `keep` leaves out.
  func answer(_ offer: Offer<Change>, keeping keep: ([Change]) throws -> [Change]) async throws
    -> Answer<Change>
  {
    try await claim()
    let answer = try await marks.answer(offer) { news in
      let searchesAll = knowledge.withLock { $0.hasRemovals } || marks.isCrowded || marks.isErasing
      try await marks.compact(suspects: searchesAll ? marks.knownFiles : news) { changes in
        let kept = try withoutEnded(keep(changes))
        return kept.count < changes.count ? kept : nil
      }
      if searchesAll { knowledge.withLock { $0.hasRemovals = false } }
    }
    return Answer(
      cursor: answer.cursor, changes: withoutEnded(answer.changes), restarted: answer.restarted,
      more: answer.more)
  }

  /// Leaves out the marks that went with the trees that are known to have been deleted.
  func withoutEnded(_ changes: [Change], and newEnding: ListedTree? = nil) -> [Change] {
    guard !changes.isEmpty else { return [] }
    let endings =
      knowledge.withLock { $0.entries.values.filter { $0.ended != nil } }
      + [newEnding].compactMap { $0 }
    let stamps = Dictionary(
      endings.map { (String($0.tree.prefix(64)), $0.rolesRevision ?? 0) }, uniquingKeysWith: max)
    let ended = Dictionary(
      uniqueKeysWithValues: Set(changes.map { ExactText($0.tree) }).map {
        ($0, stamps[ListedTree.endingID(of: $0.text, instance: "")] ?? 0)
      })
    return changes.filter { $0.value.stamp > ended[ExactText($0.tree)] ?? 0 }
  }
}

extension FolderView {
  /// The user whom the folder belongs to, if it has one whose file can be read.
  func owner() async throws -> String? {
    for name in streamNames.flatMap({ files(.user, in: $0) }) {
      if let user = try await read(name, { String(decoding: $0, as: UTF8.self) }) { return user }
    }
    return nil
  }
}
