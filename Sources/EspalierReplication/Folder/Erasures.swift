import EspalierBase

/// What a tree's changes erase, gathered to be applied to the files that still have that text.
struct Erasures: Sendable {
  /// The ranks that the changes which were added as fresh have erased.
  private(set) var freshRanks: [ClosedRange<Int>] = []

  private let nodeCount: Int
  private var blanks: [NodeKey: [Entry]] = [:]
  /// The registers that beat the base's text, by rank.
  private var registers: [Int: [Entry]] = [:]
  private var blanked: [ClosedRange<Int>] = []
  private var purged: [ClosedRange<Int>] = []

  init(nodeCount: Int) {
    self.nodeCount = nodeCount
  }

  var hasBlanks: Bool { !blanks.isEmpty || !blanked.isEmpty }

  /// The ranks that any of the changes have erased.
  var allRanks: [ClosedRange<Int>] { blanked + blanks.keys.compactMap(\.rank).map { $0...$0 } }

  mutating func add(_ changes: [TreeChange], isFresh: Bool) throws {
    var ranges = RankRanges()
    for change in changes {
      for entry in try change.entries() {
        if entry.kind == .range { ranges.add(entry, at: change.node, nodeCount: nodeCount) }
        guard entry.isTextField else { continue }
        if entry.isBlank { blanks[change.node, default: []].append(entry) }
        guard let rank = change.node.rank else { continue }
        registers[rank, default: []].append(entry)
        if isFresh, entry.isBlank { freshRanks.append(rank...rank) }
      }
    }
    let stretches = ranges.stretches
    blanked = (blanked + stretches.map(\.ranks)).united()
    purged = (purged + stretches.filter { $0.turn == Entry.finalTurn }.map(\.ranks)).united()
    if isFresh { freshRanks = (freshRanks + stretches.map(\.ranks)).united() }
  }

  /// The changes with blanks in the place of the text that those beat, or nil if they have no such text.
  func erase(_ changes: [TreeChange]) throws -> [TreeChange]? {
    var hasErased = false
    let kept = try changes.compactMap { change -> TreeChange? in
      let isPurged = change.node.rank.map { purged.covers($0...$0) } == true
      guard isPurged || blanks[change.node] != nil else { return change }
      let entries = try change.entries().compactMap { entry -> Entry? in
        guard entry.isTextField, !entry.isBlank else { return entry }
        let blank = blanks[change.node]?.first { $0.slot == entry.slot && $0.beats(entry) }
        guard blank != nil || isPurged && entry.stamp == 0 else { return entry }
        hasErased = true
        return blank
      }
      return entries.isEmpty ? nil : TreeChange(node: change.node, entries: entries)
    }
    return hasErased ? kept : nil
  }

  /// One version of a chunk, without the text that the changes beat, or that any of its other versions lacks.
  func erase(_ first: BasePiece, and others: [BasePiece]) throws -> BasePiece {
    var elsewhere: [Int: [BaseRow]] = [:]
    for other in others {
      try other.forEachRow { if !$1.isWhole { elsewhere[$0, default: []].append(try BaseRow($1)) } }
    }
    var rows: [Int: BaseRow] = [:]
    try first.forEachRow { rank, view in
      let isBlanked = blanked.covers(rank...rank)
      guard isBlanked || registers[rank] != nil || elsewhere[rank] != nil else { return }
      let versions = elsewhere[rank] ?? []
      var node = try NodeLog(key: NodeKey(rank: rank), base: BaseRow(view), rows: [])
      node.take((registers[rank] ?? []) + versions.flatMap(\.registers).filter(\.isBlank))
      if purged.covers(rank...rank) || versions.contains(where: \.isPurged) {
        node.blankBase(turn: Entry.finalTurn)
      } else if isBlanked {
        node.blankBase(turn: 1)
      }
      if node.isBaseChanged { rows[rank] = node.base }
    }
    var erased = first
    if !rows.isEmpty { try erased.replace(rows) }
    return erased
  }

  /// Ranges for the rows of a chunk that lack text which no change has erased. They make devices supply it.
  func explanations(for piece: BasePiece) throws -> [TreeChange] {
    var ranks: [Int32: [ClosedRange<Int>]] = [:]
    try piece.forEachRow { rank, view in
      guard !view.isWhole, !purged.covers(rank...rank) else { return }
      let row = try BaseRow(view)
      guard !row.isPurged else { return ranks[Entry.finalTurn, default: []].extend(to: rank) }
      guard !blanked.covers(rank...rank) else { return }
      var node = try NodeLog(key: NodeKey(rank: rank), base: row, rows: [])
      node.take(registers[rank] ?? [])
      if node.hasUnexplainedBlank { ranks[1, default: []].extend(to: rank) }
    }
    return ranks.sorted { $0.key < $1.key }.flatMap { turn, ranks in
      ranks.map { TreeChange(blanking: $0, turn: turn, author: Authorship()) }
    }
  }
}
