import EspalierBase

/// The sizes that decide when a folder is compacted.
package struct FolderTuning: Sendable {
  /// How many small files one log may have.
  package var smallFiles: Int = 16
  /// The size from which a file is rewritten only to erase something.
  package var fullBytes: Int = 256 << 10
  /// The size of a log up to which all of it is searched for removed text whenever a file arrives.
  package var searchedBytes: Int = 4 << 20

  package init() {}
}

/// The log of a user's marks or of one tree, as a set of files. A cursor names the files that a device has merged.
final class FolderLog<Change: FiledChange> {
  let view: FolderView
  let stream: String
  let tuning: FolderTuning
  /// The files that the asking device has, or gets with the answer.
  private var known: Set<FileID> = []
  /// The versions of a tree's chunks that it has seen erased.
  var knownChunks: [FileID] = []

  init(_ stream: String, in view: FolderView, tuning: FolderTuning) {
    self.view = view
    self.stream = stream
    self.tuning = tuning
  }

  var files: [FileName] { view.files(.log, in: stream) }
  var knownFiles: [FileName] { files.filter { known.contains($0.id) } }
  var smallFiles: [FileName] { knownFiles.filter { $0.size < tuning.fullBytes } }
  var isCrowded: Bool { smallFiles.count > tuning.smallFiles }
  /// Whether a file's blanks have yet to be applied to the others.
  var isErasing: Bool { files.contains { $0.flags.contains(.erases) } }

  /// The cursor of a device that has nothing to do. If a file needs any device's care, none has that cursor.
  func end(chunks: [FileID] = []) -> String {
    let needsCare = !doubtedFiles.isEmpty || isErasing
    return FolderCursor(files: Set(files.map(\.id)), chunks: chunks).description
      + (needsCare ? "!" : "")
  }

  private var doubtedFiles: [FileName] {
    view.files(in: stream).filter { $0.kind == .log && view.isDoubted($0) }
  }

  /// The files that are there, and those that their snapshots have replaced.
  func coveredFiles() async throws -> Set<FileID> {
    var ids = Set(files.map(\.id))
    for name in files where name.flags.contains(.replaces) {
      ids.formUnion(try await read(name)?.replaced ?? [])
    }
    return ids
  }

  func read(_ name: FileName) async throws -> LogFile<Change>? {
    try await view.read(name, LogFile<Change>.init)
  }

  /// Answers one round. Once the device has all there is, it writes the offer, and calls `tidy` with the files that were new.
  ///
  /// If a file that the device knows has gone, and no snapshot has taken its place, the answer is a restart. The
  /// device then offers whatever the folder lacks.
  func answer(_ offer: Offer<Change>, tidy: ([FileName]) async throws -> Void) async throws
    -> Answer<Change>
  {
    let given = FolderCursor(offer.cursor ?? Cursor.start.description)
    known = given?.files ?? []
    knownChunks = given?.chunks ?? []
    for name in doubtedFiles where known.contains(name.id) { try await view.remove(name) }
    let restarted = try await given == nil ? true : !areReplaced(known.subtracting(files.map(\.id)))
    if restarted { known = [] }
    let news = try await readNews()
    if !news.hasMore { known.formIntersection(files.map(\.id)) }
    if !news.hasMore, !restarted {
      if !offer.changes.isEmpty { try await append(offer.changes) }
      for name in doubtedFiles {
        if try await areReplaced([name.id]) { try await view.remove(name) }
      }
      try await tidy(news.files)
      if !offer.changes.isEmpty || !news.files.isEmpty {
        try await view.removeSettledComplaints(in: stream)
      }
    }
    return Answer(
      cursor: FolderCursor(files: known, chunks: knownChunks).description, changes: news.changes,
      restarted: restarted,
      more: news.hasMore)
  }

  func append(_ changes: [Change]) async throws {
    let body = LogFile(changes: changes).packed
    known.insert(
      try await view.write(body, kind: .log, number: Change.flags(of: changes).rawValue, in: stream)
        .id)
  }

  /// Merges into snapshots the small files if there are too many, those that erase, and those of `suspects` that `erase` changes.
  ///
  /// Each snapshot is written before its files are deleted. Those that erase go last, so that whoever finds one
  /// finishes the work.
  func compact(suspects: [FileName], erase: ([Change]) throws -> [Change]?) async throws {
    var due = Set((isCrowded ? smallFiles : []) + knownFiles.filter { $0.flags.contains(.erases) })
    for name in suspects where !due.contains(name) {
      if try await read(name).flatMap({ try erase($0.changes) }) != nil { due.insert(name) }
    }
    var group: [FileName] = []
    for name in due.sorted(by: {
      ($0.flags.contains(.erases) ? 1 : 0, $0) < ($1.flags.contains(.erases) ? 1 : 0, $1)
    }) {
      if !group.isEmpty, group.reduce(name.size, { $0 + $1.size }) > tuning.fullBytes * 3 / 2 {
        try await merge(group, erase: erase)
        group = []
      }
      group.append(name)
    }
    try await merge(group, erase: erase)
  }

  private func merge(_ names: [FileName], erase: ([Change]) throws -> [Change]?) async throws {
    var merged: [FileName] = []
    var all = LogFile<Change>(changes: [])
    for name in names {
      guard let file = try await read(name) else { continue }
      merged.append(name)
      all.replaced += file.replaced
      all.changes += try erase(file.changes) ?? file.changes
    }
    guard !merged.isEmpty else { return }
    var seen: Set<FileID> = []
    all.replaced = Array(
      (merged.map(\.id) + all.replaced).filter { seen.insert($0).inserted }.prefix(
        LogFile<Change>.mostReplaced))
    all.changes = try Change.winners(of: all.changes)
    let flags = try Change.flags(of: all.changes).subtracting(.erases).union(.replaces)
    let snapshot = try await view.write(all.packed, kind: .log, number: flags.rawValue, in: stream)
    known.insert(snapshot.id)
    for name in merged where name != snapshot {
      try await view.remove(name)
      known.remove(name.id)
    }
  }

  /// Whether the snapshots that are there have taken the place of some files.
  private func areReplaced(_ ids: Set<FileID>) async throws -> Bool {
    var missing = ids
    for name in files.sorted(by: { $0.size < $1.size })
    where !missing.isEmpty && name.flags.contains(.replaces) {
      missing.subtract(try await read(name)?.replaced ?? [])
    }
    return missing.isEmpty
  }

  /// Reads as many of the files that the device lacks as one answer holds.
  private func readNews() async throws -> (changes: [Change], files: [FileName], hasMore: Bool) {
    var changes: [Change] = []
    var taken: [FileName] = []
    var size = 0
    for name in files where !known.contains(name.id) {
      size += name.size
      // However small its changes are, a file of that size fits a batch.
      guard taken.isEmpty || size <= tuning.fullBytes * 3 / 2 else { return (changes, taken, true) }
      guard let file = try await read(name) else { continue }
      changes += file.changes
      taken.append(name)
      known.insert(name.id)
    }
    return (changes, taken, false)
  }
}
