import EspalierBase

/// Merges changes into a tree whose nodes nobody works out, as on a hub. It keeps the entries that win, and
/// erases the text that they beat, in the log and in the base.
package struct RelayMerge {
  /// The most ranks that are held in memory at once.
  private static let stride: Int = 20_000

  private let tables: any LogTables
  /// The hashes of the ids that the merge has erased, or has only ever seen blank.
  package private(set) var forgottenIDs: Set<NodeKey> = []

  package init(into tables: any LogTables) {
    self.tables = tables
  }

  package mutating func merge(_ batch: EntryGroups) throws {
    let nodeCount = tables.arrivedCount
    var ranges = RankRanges()
    try update(batch.groups.map(\.key)) { index, node in
      for (entry, _) in node.take(batch.groups[index].entries) where entry.kind == .range {
        ranges.add(entry, at: node.key, nodeCount: nodeCount)
      }
    }
    for (ranks, turn) in ranges.stretches {
      for first in Swift.stride(from: ranks.lowerBound, through: ranks.upperBound, by: Self.stride)
      {
        let keys = (first...min(first + Self.stride - 1, ranks.upperBound)).map(NodeKey.init(rank:))
        try update(keys) { _, node in node.blankBase(turn: turn) }
      }
    }
    tables.newestStamp = max(tables.newestStamp, batch.newestStamp)
    try tables.save()
  }

  /// Logs a range for each row of the base that lacks text which no entry has erased. That happens where another
  /// device finishes an upload, and it is the range that makes devices supply the text.
  package mutating func blankUnexplainedRows() throws {
    let stretches = try loggedRanges().stretches
    let blanked = stretches.map(\.ranks).united()
    let purged = stretches.filter { $0.turn == Entry.finalTurn }.map(\.ranks)
    var unexplained: [Int32: [ClosedRange<Int>]] = [:]
    for first in Swift.stride(from: 1, through: tables.arrivedCount, by: Self.stride) {
      var erased: [NodeKey] = []
      for (rank, isPurged) in try erasedRows(in: first...first + Self.stride - 1) {
        if isPurged, !purged.covers(rank...rank) {
          unexplained[Entry.finalTurn, default: []].extend(to: rank)
        } else if !blanked.covers(rank...rank) {
          erased.append(NodeKey(rank: rank))
        }
      }
      try update(erased) { _, node in
        guard node.hasUnexplainedBlank, let rank = node.key.rank else { return }
        unexplained[1, default: []].extend(to: rank)
      }
    }
    let changes = unexplained.flatMap { turn, ranks in
      ranks.united().map { TreeChange(blanking: $0, turn: turn, author: Authorship()) }
    }
    try merge(EntryGroups(changes))
  }

  private func loggedRanges() throws -> RankRanges {
    let nodeCount = tables.arrivedCount
    var ranges = RankRanges()
    try tables.scan(after: 0) { _, change in
      guard change.node.kind == .range else { return true }
      for entry in try change.entries() { ranges.add(entry, at: change.node, nodeCount: nodeCount) }
      return true
    }
    return ranges
  }

  /// The rows of the base that lack some of their text.
  private func erasedRows(in ranks: ClosedRange<Int>) throws -> [(rank: Int, isPurged: Bool)] {
    var rows: [(rank: Int, isPurged: Bool)] = []
    for piece in try tables.pieces(holding: ranks) {
      try piece.forEachRow { rank, view in
        if !view.isWhole, ranks.contains(rank) { rows.append((rank, try BaseRow(view).isPurged)) }
      }
    }
    return rows
  }

  /// Reads what some keys have, lets `change` alter each, and writes what it has altered.
  private mutating func update(_ keys: [NodeKey], _ change: (Int, inout NodeLog) -> Void) throws {
    let rows = Dictionary(grouping: try tables.rows(of: keys), by: \.node)
    let base = try readBase(of: Set(keys.compactMap(\.rank).filter { $0 <= tables.arrivedCount }))
    var nodes: [NodeLog] = []
    var erased: [Int: BaseRow] = [:]
    for (index, key) in keys.enumerated() {
      var node = try NodeLog(
        key: key, base: key.rank.flatMap { base.rows[$0] }, rows: rows[key] ?? [])
      change(index, &node)
      guard node.needsSaving else { continue }
      if node.hasForgotten { tables.didForget() }
      if node.isBaseChanged, let rank = key.rank { erased[rank] = node.base }
      if node[Entry.Slot(.id)]?.isBlank ?? (node.base != nil && node.base?.id == nil) {
        forgottenIDs.insert(node.base?.idHash ?? key)
      }
      nodes.append(node)
    }
    try tables.write(&nodes)
    try tables.write(
      base.pieces.filter { $0.ranks.contains { erased[$0] != nil } }.map { found in
        var piece = found.piece
        try piece.replace(erased)
        tables.size.total += piece.bytes.count - found.piece.bytes.count
        return piece
      })
  }

  /// The rows with some ranks, and the pieces that hold them.
  private func readBase(of ranks: Set<Int>) throws -> (
    rows: [Int: BaseRow], pieces: [(piece: BasePiece, ranks: [Int])]
  ) {
    var rows: [Int: BaseRow] = [:]
    var pieces: [(piece: BasePiece, ranks: [Int])] = []
    for wanted in ranks.sorted() where rows[wanted] == nil {
      for piece in try tables.pieces(holding: wanted...wanted) {
        var found: [Int] = []
        try piece.forEachRow { rank, view in
          guard ranks.contains(rank) else { return }
          rows[rank] = try BaseRow(view)
          found.append(rank)
        }
        pieces.append((piece, found))
      }
    }
    return (rows, pieces)
  }
}
