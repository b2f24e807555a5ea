import EspalierBase

/// One tree's files in a folder: its head, a file for each chunk of its base, and its log.
struct FolderTree {
  /// The most chunks in a base from which each compaction erases the values that were replaced.
  private static let smallBase: Int = 2

  let log: FolderLog<TreeChange>

  private var view: FolderView { log.view }
  private var stream: String { log.stream }

  /// The cursor of a device that has nothing to do. If the base needs any device's care, none has that cursor.
  var end: String {
    let chunks = soundChunks()
    return log.end(chunks: versionIDs())
      + (lacksBase(with: chunks) || !repeatedChunks().isEmpty ? "?" : "")
  }

  /// Whether a device that has the tree should upload some of it again.
  var lacksBase: Bool { lacksBase(with: soundChunks()) }

  func head() async throws -> TreeHead? {
    for name in view.files(.head, in: stream) {
      if let head = try await view.read(name, TreeHead.init) { return head }
    }
    return nil
  }

  func write(_ head: TreeHead) async throws {
    guard view.files(.head, in: stream).allSatisfy(view.isDoubted) else { return }
    try await view.replaceDoubted(
      in: stream, by: head.packed, kind: .head, number: head.manifest.ends.count)
  }

  func write(chunk rows: [UInt8], number: Int, of base: BaseManifest) async throws {
    let ranks = try base.ranks(ofChunk: number)
    _ = try BasePiece(firstRank: ranks.lowerBound, bytes: rows).checkedPieces(for: ranks)
    try await view.replaceDoubted(in: stream, by: rows, kind: .chunk, number: number)
  }

  func missingChunk(of base: BaseManifest) -> Int? {
    let chunks = soundChunks()
    return base.ends.indices.first { chunks[$0] == nil }
  }

  /// A chunk as the first of its versions that can be read has it.
  func chunk(_ number: Int, of base: BaseManifest) async throws -> BasePiece? {
    let first = try base.ranks(ofChunk: number).lowerBound
    for name in view.files(.chunk, in: stream) where name.number == number {
      if let piece = try await view.read(name, { BasePiece(firstRank: first, bytes: $0) }) {
        return piece
      }
    }
    return nil
  }

  /// The newest title, or nil inside if there is none. It is nil if a file with one can't be read.
  func title() async throws -> String?? {
    var rows: [LogRow] = []
    for name in titleFiles {
      guard let file = try await log.read(name) else { return nil }
      rows += file.changes.filter { $0.node == .top }.map { LogRow(node: .top, body: $0.body) }
    }
    return .some(try NodeLog.title(in: rows))
  }

  var titleFiles: [FileName] { log.files.filter { $0.flags.contains(.hasTitle) } }

  func erasures(in files: [FileName], of base: BaseManifest) async throws -> Erasures {
    var erasures = Erasures(nodeCount: base.nodeCount)
    for name in files {
      try erasures.add(await log.read(name)?.changes ?? [], isFresh: name.flags.contains(.erases))
    }
    return erasures
  }

  /// Erases removed text from the base and then from the log, and compacts that. Returns whether the log has blanks.
  ///
  /// - Parameters:
  ///   - news: The files that have arrived, which may have text that others erase.
  ///   - followsMore: Whether further ones came in earlier rounds.
  func tidy(_ base: BaseManifest, news: [FileName], followsMore: Bool) async throws -> Bool {
    let files = log.knownFiles
    let ids = versionIDs()
    // Such a one may be an old version, or come from a device that did not know of a removal.
    let unseen = ids.indices.filter {
      !log.knownChunks.indices.contains($0) || log.knownChunks[$0] != ids[$0]
    }
    var chunks = Set(repeatedChunks())
    let searchesAll =
      !chunks.isEmpty || !unseen.isEmpty || followsMore
      || log.isErasing
      || news.contains { $0.size >= log.tuning.fullBytes }
    guard searchesAll || !news.isEmpty || log.isCrowded else { return false }
    let searched =
      searchesAll || files.reduce(0) { $0 + $1.size } <= log.tuning.searchedBytes
      ? files : log.smallFiles
    let erasures = try await erasures(in: searched, of: base)
    chunks.formUnion(base.chunks(holding: erasures.freshRanks))
    if !unseen.isEmpty {
      chunks.formUnion(base.chunks(holding: erasures.allRanks).intersection(unseen))
    }
    if log.isCrowded, base.ends.count <= Self.smallBase { chunks.formUnion(base.ends.indices) }
    let versions = Dictionary(grouping: view.files(.chunk, in: stream), by: \.number)
    var isBaseErased = true
    for number in chunks.sorted() where base.ends.indices.contains(number) {
      let first = try base.ranks(ofChunk: number).lowerBound
      if try await !rewrite(versions[number] ?? [], startingAt: first, with: erasures) {
        isBaseErased = false
      }
    }
    // Otherwise all stays as it is, and has the next sync try again.
    guard isBaseErased else { return erasures.hasBlanks }
    log.knownChunks = versionIDs()
    try await log.compact(suspects: erasures.hasBlanks ? searched : [], erase: erasures.erase)
    return erasures.hasBlanks
  }

  /// What a cursor has for the chunks, in their order.
  private func versionIDs() -> [FileID] {
    soundChunks().sorted { $0.key < $1.key }.map { $1[0].id & 0xFF_FFFF }
  }

  /// Puts one erased chunk in the place of its versions, and returns whether it could read them all.
  private func rewrite(_ versions: [FileName], startingAt firstRank: Int, with erasures: Erasures)
    async throws -> Bool
  {
    var found: [(name: FileName, piece: BasePiece)] = []
    let sound = versions.filter { !view.isDoubted($0) }
    for name in sound {
      if let piece = try await view.read(name, { BasePiece(firstRank: firstRank, bytes: $0) }) {
        found.append((name, piece))
      }
    }
    guard let first = found.first else { return false }
    let erased = try erasures.erase(first.piece, and: found.dropFirst().map(\.piece))
    var kept = found.first { $0.piece.bytes == erased.bytes }?.name
    if kept == nil {
      kept = try await view.write(erased.bytes, kind: .chunk, number: first.name.number, in: stream)
    }
    for name in found.map(\.name) + versions.filter(view.isDoubted) where name != kept {
      try await view.remove(name)
    }
    return found.count == sound.count
  }

  /// The chunks that have several versions.
  private func repeatedChunks() -> [Int] {
    Dictionary(grouping: view.files(.chunk, in: stream), by: \.number).filter { $1.count > 1 }.map(
      \.key)
  }

  /// The versions of each chunk that nobody doubts.
  private func soundChunks() -> [Int: [FileName]] {
    Dictionary(
      grouping: view.files(.chunk, in: stream).filter { !view.isDoubted($0) }, by: \.number)
  }

  private func lacksBase(with chunks: [Int: [FileName]]) -> Bool {
    guard let count = view.files(.head, in: stream).first(where: { !view.isDoubted($0) })?.number
    else { return true }
    return chunks.keys.count { $0 < count } < count
  }
}

extension BaseManifest {
  fileprivate func chunks(holding ranks: [ClosedRange<Int>]) -> Set<Int> {
    Set(
      ranks.flatMap { ranks in
        ends.partitionIndex {
          $0 >= ranks.lowerBound
        }...ends.partitionIndex { $0 >= ranks.upperBound }
      })
  }
}
