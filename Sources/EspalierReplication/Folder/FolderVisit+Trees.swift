import EspalierBase

/// The requests about one tree, answered as a hub would answer its owner.
extension FolderVisit {
  func answer(_ request: TreeRequest) async throws -> TreeResponse {
    guard request.action.carriesNodes || request.action == .delete || !request.writes else {
      return TreeResponse(
        refusing: request, for: .noAccess,
        "a folder is one person's, and has no roles; people share through a hub")
    }
    let name = request.tree ?? ""
    let instance =
      if let known = request.instance { known } else {
        try await instance(named: name, origin: request.origin)
      }
    let tree = tree(instance: instance)
    guard try await ending(in: tree.log.stream) == nil else {
      return TreeResponse(refusing: request, for: .deleted)
    }
    var head = try await tree.head()
    if request.action == .upload, let base = request.manifest,
      head?.manifest.origin ?? base.origin == base.origin
    {
      try base.check()
      if head == nil { knowledge.withLock { _ = $0.drafts.insert(tree.log.stream) } }
      head = TreeHead(name: name, instance: instance, manifest: base)
      try await claim()
      if let head { try await tree.write(head) }
    }
    guard let head else {
      return request.action == .fetch
        ? TreeResponse(
          refusing: request, for: .noAccess, "the folder lacks it, or its files have yet to arrive")
        : TreeResponse(refusing: request, for: .absent)
    }
    guard head.name.isExactly(name) else { return TreeResponse(refusing: request, for: .replaced) }
    guard request.origin ?? head.manifest.origin == head.manifest.origin else {
      return TreeResponse(refusing: request, for: .origin)
    }
    var response = TreeResponse(to: request)
    switch request.action {
    case .sync: response = try await exchange(request, with: tree, base: head.manifest)
    case .fetch: response = try await fetch(request, from: tree, base: head.manifest)
    case .upload: response.chunk = try await upload(request, to: tree, base: head.manifest)
    case .delete: try await delete(head)
    default: response.members = [TreeMember(user: user, role: .owner)]
    }
    response.instance = instance
    return response
  }

  /// The instance that has a name, or else the one that a new tree would get.
  ///
  /// That is no random one, so that two devices which upload the same tree before either sees the other's make one.
  private func instance(named name: String, origin: String?) async throws -> String {
    let entries = try await listing()
    if let instance = entries.first(where: { $0.ended == nil && $0.tree.isExactly(name) })?.instance
    {
      return instance
    }
    let ended = entries.filter {
      $0.ended != nil && $0.tree.hasPrefix(ListedTree.endingID(of: name, instance: ""))
    }
    return String(
      SHA256.hex(
        of: ([view.id, origin ?? ""] + ended.map(\.tree).sorted() + [name]).joined(separator: "\n")
      ).prefix(32))
  }

  private func exchange(_ request: TreeRequest, with tree: FolderTree, base: BaseManifest)
    async throws -> TreeResponse
  {
    guard !tree.lacksBase else { return TreeResponse(refusing: request, for: .absent) }
    let stream = tree.log.stream
    let offer = Offer(
      cursor: request.cursor, limit: request.limit ?? .max, changes: request.changes ?? [])
    let answer = try await tree.log.answer(offer) { news in
      if tree.log.isErasing { try await askToSearchMarks() }
      let hasBlanks = try await tree.tidy(
        base, news: news, followsMore: knowledge.withLock { $0.hasMore.contains(stream) })
      knowledge.withLock {
        $0.hasMore.remove(stream)
        if hasBlanks { $0.hasRemovals = true }
      }
    }
    var response = TreeResponse(to: request, answer)
    knowledge.withLock {
      $0.ofJoin = nil
      if answer.more || answer.restarted { $0.hasMore.insert(stream) }
      if $0.drafts.contains(stream) { response.isDraft = true }
    }
    return response
  }

  private func fetch(_ request: TreeRequest, from tree: FolderTree, base: BaseManifest) async throws
    -> TreeResponse
  {
    var response = TreeResponse(to: request)
    guard let number = request.chunk else {
      response.manifest = base
      return response
    }
    guard let piece = try await tree.chunk(number, of: base) else {
      let problems = view.place.passedOver.filter {
        $0.name.hasPrefix("\(tree.log.stream)-b\(number)-")
      }
      throw EspalierError(
        .unreachable,
        "a part of the tree \(quoted(request.tree ?? "")) is missing from the folder\(problems.first.map { ", since \($0)" } ?? ""); join again once it has arrived, or once a device that has the tree has synced"
      )
    }
    response.rows = Base64(piece.bytes)
    var isWhole = true
    try piece.forEachRow { if !$1.isWhole { isWhole = false } }
    guard !isWhole else { return response }
    // The changes that erased some of it may be late, or lost.
    let files = tree.log.files
    let known = knowledge.withLock { $0.ofJoin?.files == files ? $0.ofJoin?.erasures : nil }
    let erasures = if let known { known } else { try await tree.erasures(in: files, of: base) }
    knowledge.withLock { $0.ofJoin = (files, erasures) }
    if case let ranges = try erasures.explanations(for: piece), !ranges.isEmpty {
      try await tree.log.append(ranges)
    }
    return response
  }

  /// Takes a part of an upload, and returns the chunk that it needs next.
  private func upload(_ request: TreeRequest, to tree: FolderTree, base: BaseManifest) async throws
    -> Int?
  {
    let stream = tree.log.stream
    if let number = request.chunk {
      try await tree.write(
        chunk: SyncFormat.required(request.rows, "rows").bytes, number: number, of: base)
    }
    if request.completes == true { knowledge.withLock { _ = $0.drafts.remove(stream) } }
    return tree.missingChunk(of: base)
  }
}
