import EspalierBase

/// The listing of a folder's trees, and the endings of those that were deleted.
extension FolderVisit {
  /// An entry for each tree and each ending. Where two trees have one name, the lesser instance has it.
  func listing() async throws -> [ListedTree] {
    try await restoreLostEndings()
    var trees: [ExactText: ListedTree] = [:]
    var endings: [ListedTree] = []
    for stream in view.streamNames where stream != marks.stream {
      if let ending = try await ending(in: stream) {
        endings.append(ending)
      } else if let entry = try await entry(of: tree(in: stream)) {
        let rival = trees[ExactText(entry.tree)]?.instance
        if rival.map({ entry.instance ?? "" < $0 }) ?? true { trees[ExactText(entry.tree)] = entry }
      }
    }
    return Array(trees.values) + endings
  }

  /// The ending of a stream's tree, if it has one. It deletes what is left of that tree, and at first sight its marks.
  func ending(in stream: String) async throws -> ListedTree? {
    var ending = knowledge.withLock { $0.entries[stream] }.flatMap { $0.ended == nil ? nil : $0 }
    for name in view.files(.ending, in: stream) where ending == nil {
      guard let entry = try await view.read(name, Self.parseEnding) else { continue }
      try await marks.compact(suspects: marks.files) { changes in
        let kept = withoutEnded(changes, and: entry)
        return kept.count < changes.count ? kept : nil
      }
      knowledge.withLock { [entry] in $0.entries[stream] = entry }
      ending = entry
    }
    guard let ending else { return nil }
    for name in view.files(in: stream) where name.kind != .ending && name.kind != .complaint {
      try await view.remove(name)
    }
    return ending
  }

  /// Deletes a tree with its marks, and any rivals for its name, and leaves the news of that for the other devices.
  ///
  /// An ending names the files that had arrived. A device that knows of any other has work which nobody meant to delete.
  func delete(_ head: TreeHead) async throws {
    var newest: Int64 = 0
    for name in marks.files {
      for change in try await marks.read(name)?.changes ?? [] where change.tree.isExactly(head.name)
      {
        newest = max(newest, change.value.stamp)
      }
    }
    _ = try await listing()
    let rivals = knowledge.withLock {
      $0.entries.values.filter { $0.ended == nil && $0.tree.isExactly(head.name) }
    }
    for instance in Set(rivals.map(\.listedInstance) + [head.instance]) {
      let log = tree(instance: instance).log
      guard !view.files(in: log.stream).isEmpty else { continue }
      let seen =
        instance == head.instance
        ? FolderCursor(files: try await log.coveredFiles()).description : ""
      try await writeEnding(
        ListedTree.endingID(of: head.name, instance: instance), stamp: newest, seen: seen,
        in: log.stream)
      _ = try await ending(in: log.stream)
    }
  }

  private func entry(of tree: FolderTree) async throws -> ListedTree? {
    let stream = tree.log.stream
    guard !view.files(.head, in: stream).isEmpty else { return nil }
    var former = knowledge.withLock { $0.entries[stream] }
    if former == nil, let head = try await tree.head(),
      self.tree(instance: head.instance).log.stream == stream
    {
      former = ListedTree(tree: head.name, revision: 0)
      former?.instance = head.instance
    }
    guard var former else { return nil }
    // A folder has no roles, so their revision stands for the files that the title was read from.
    let titleRevision = Self.revision(of: tree.titleFiles.map(\.digest).joined())
    if former.rolesRevision != titleRevision, let title = try await tree.title() {
      former.title = title
      former.rolesRevision = titleRevision
    }
    // Each read that fails moves the revision on, so that a watch tries again.
    let failures = view.place.memory.withLock { $0.failures[stream] ?? 0 }
    let end = tree.end
    var entry = ListedTree(
      tree: former.tree, revision: Self.revision(of: "\(stream) \(end) \(failures)"))
    entry.instance = former.instance
    entry.cursor = end
    entry.title = former.title
    entry.rolesRevision = former.rolesRevision
    knowledge.withLock { [entry] in $0.entries[stream] = entry }
    return entry
  }

  /// Writes the endings again that this device knows, and that the folder has lost or damaged.
  private func restoreLostEndings() async throws {
    for (stream, entry) in knowledge.withLock({ $0.entries })
    where entry.ended != nil && view.files(.ending, in: stream).allSatisfy(view.isDoubted)
      && tree(instance: entry.listedInstance).log.stream == stream
    {
      try await writeEnding(
        entry.tree, stamp: entry.rolesRevision ?? 0, seen: entry.cursor ?? "", in: stream)
    }
  }

  private func writeEnding(_ id: String, stamp: Int64, seen: String, in stream: String) async throws
  {
    var packer = Packer()
    packer.add(text: id)
    packer.add(signed: stamp)
    packer.add(text: seen)
    try await view.replaceDoubted(in: stream, by: packer.bytes, kind: .ending)
  }

  /// Reads an ending. Its stamp stands as the revision of the roles too, since a store keeps only that.
  private static func parseEnding(_ body: [UInt8]) throws -> ListedTree {
    try body.withUnsafeBufferPointer { bytes in
      var reader = Unpacker(bytes)
      let id = try reader.text()
      let stamp = try reader.signed()
      var entry = ListedTree(tree: id, revision: revision(of: id))
      entry.ended = .deleted
      entry.stamp = String(stamp)
      entry.rolesRevision = stamp
      entry.cursor = try reader.text()
      return entry
    }
  }

  /// A revision that differs whenever the text does. Unlike a hub's, it doesn't rise.
  private static func revision(of text: String) -> Int64 {
    Int64(SHA256.hex(of: text).prefix(10), radix: 16) ?? 0
  }
}

extension ListedTree {
  /// The instance of a tree, or of the one that has ended.
  var listedInstance: String { instance ?? String(tree.dropFirst(64)) }
}
