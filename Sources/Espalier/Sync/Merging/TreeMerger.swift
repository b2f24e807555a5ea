import EspalierSQLite

/// Merges changes into a synced tree: first into its log, and then into its nodes.
struct TreeMerger {
  /// How many nodes have come to be shown, for the top of each subtree that has.
  private(set) var shownTops: [NodeKey: Int] = [:]
  private let synced: SyncedTree
  private let editor: NodeEditor
  private let history: History
  private var others: MergeHistory?
  private var losses: LossList = LossList()
  /// The nodes that entries have changed, and those that were resolved.
  private var affected: [NodeKey: SyncedNode] = [:]
  /// The nodes whose name, data or laziness may have changed.
  private var rewritten: [SyncedNode] = []
  /// The nodes whose place or visibility may have changed, in the order in which they came.
  private var unsettled: [NodeKey] = []
  /// Where the adjacency table still has the nodes that got a new place.
  private var formerPlaces: [NodeKey: WrittenPlace] = [:]
  /// The nodes that the tree never had before.
  private var arrivals: Set<NodeKey> = []
  /// The hashes of the purged nodes' ids. The history may know an id that the log's memory has lost.
  private var purged: Set<NodeKey> = []
  /// How many of each node's hidden children have been purged.
  private var purgedChildren: [NodeKey: Int] = [:]
  private var hiddenCounts: [NodeKey: Int] = [:]
  /// The ranks whose text may need settling, other than those of the affected nodes.
  private var unsettledRanks: [ClosedRange<Int>] = []

  /// Starts a merge. Only one of changes `fromElsewhere` writes a history, since an edit writes its own.
  init(into synced: SyncedTree, fromElsewhere: Bool) throws {
    self.synced = synced
    editor = NodeEditor(tree: synced.tree, in: synced.transaction)
    history = try History(of: synced.tree, in: synced.transaction)
    others =
      fromElsewhere && history.keptDays > 0 ? MergeHistory(of: synced, history: history) : nil
  }

  /// Merges changes, and resolves some nodes again. `peerTag` stands for the peer that they came from, or is 0.
  mutating func merge(
    _ changes: [TreeChange], peerTag: Int64 = 0, resolving keys: [NodeKey] = [], isOwn: Bool = false
  ) throws {
    let log = synced.log
    let batch = try EntryGroups(
      changes, mendingPast: isOwn ? .max : StampClock.mendingHorizon(now: log.now)
    ) {
      var entry = $0
      entry.isOwn = isOwn
      return entry
    }
    log.newestStamp = max(log.newestStamp, batch.newestStamp)
    synced.trimCache()
    unsettled = keys
    for key in keys where key != .top {
      let node = try synced.node(key)
      note(node, wasPurged: true, isShown: try synced.record(of: node) != nil)
    }
    var ranges = RankRanges()
    for (key, entries) in batch.groups where !key.isNode {
      for (entry, _) in try synced.take(
        entries, into: synced.node(key, keeping: false), peerTag: peerTag)
      {
        if entry.kind == .range { ranges.add(entry, at: key, nodeCount: log.arrivedCount) }
        if let top = entry.undoneTop { try take(entry, undoingRemovalOf: top) }
      }
    }
    for (key, entries) in batch.groups where key.isNode {
      try take(entries, into: synced.node(key), peerTag: peerTag)
    }
    try reshape()
    // Ranges come last, when the nodes that they are for have been hidden in bulk.
    let stretches = ranges.stretches
    unsettledRanks = unsettledRanks.united().filter { [blanked = stretches.map(\.ranks).united()] in
      !blanked.covers($0)
    }
    for (ranks, turn) in stretches { try blank(ranks, turn: turn) }
    try reshape()
    try finish()
  }

  private mutating func take(_ undo: Entry, undoingRemovalOf top: NodeKey) throws {
    synced.noteUndo(of: undo.stamp)
    others?.note(undo: undo)
    for key in try [top] + synced.nodes(inRemoval: undo.stamp) {
      try synced.refresh(synced.node(key))
      unsettled.append(key)
    }
  }

  private mutating func take(_ entries: [Entry], into node: SyncedNode, peerTag: Int64) throws {
    let before = node.facts
    let hadText = node.hasText
    let row = try synced.record(of: node)?.key
    let synced = synced
    var news = try synced.take(entries, into: node, peerTag: peerTag) { news in
      for replacement in news { losses.note(replacement, in: node) }
      if node.facts.isPurged, !before.isPurged { losses.notePurge(of: node) }
    }.map(\.new)
    guard !news.isEmpty else { return }
    if !before.exists { arrivals.insert(node.key) }
    if case let strikes = try awaitedStrikes(of: news), !strikes.isEmpty {
      news += try synced.take(strikes, into: node).map(\.new)
    }
    try others?.note(news, in: node, row: row, order: before.place?.order)
    note(node, wasPurged: before.isPurged, isShown: row != nil)
    if news.contains(where: { $0.kind == .purge }) { purged.insert(node.idHash) }
    let isPlaced = news.contains { $0.kind == .place || $0.kind == .order }
    if isPlaced, let place = before.place { formerPlaces[node.key] = place }
    if isPlaced || row == nil || hadText != node.hasText || !node.status.isEmpty
      || news.contains(where: \.isPartOfRemoval)
    {
      unsettled.append(node.key)
    }
  }

  private mutating func note(_ node: SyncedNode, wasPurged: Bool, isShown: Bool) {
    affected[node.key] = node
    if isShown { rewritten.append(node) }
    if node.facts.isPurged, !wasPurged { notePurge(of: node, isShown: isShown) }
  }

  private mutating func notePurge(of node: SyncedNode, isShown: Bool) {
    guard purged.insert(node.idHash).inserted, node.id != nil, !isShown, !node.facts.isNamed,
      let parent = node.facts.place?.parent
    else { return }
    purgedChildren[parent, default: 0] += 1
  }

  /// Takes the purged nodes off the counts of the removals that they went with.
  private func recountTrash() throws {
    var tops: [NodeKey: NodeID?] = [.top: nil]
    for (parent, count) in purgedChildren {
      var path: [NodeKey] = []
      var key = parent
      while tops[key] == nil, case let node = try synced.node(key, keeping: false) {
        tops[key] = .some(node.facts.isNamed ? node.id : nil)
        path.append(key)
        if !node.facts.isNamed { key = node.facts.place?.parent ?? .top }
      }
      let top = tops[key] ?? nil
      for passed in path { tops[passed] = top }
      if let removal = try top.flatMap({ try history.removals(of: $0).first }) {
        try history.add(-count, to: removal)
      }
    }
  }

  /// The strikes that removals of tree format 1 have been waiting to make on some new registers.
  private func awaitedStrikes(of news: [Entry]) throws -> [Entry] {
    guard try synced.has(.awaitedStrike) else { return [] }
    return try Set(news.filter(\.isWork).map(\.stamp)).flatMap { stamp in
      let removals = try synced.connection.all(
        "SELECT removal FROM awaited_strike WHERE log = ? AND stamp = ?", synced.log.key, stamp
      ) { $0.int64(0) }
      return ReleasedStrikes.strikes(of: stamp, by: removals)
    }
  }

  private mutating func blank(_ ranks: ClosedRange<Int>, turn: Int32) throws {
    for rank in ranks {
      let node = try synced.node(NodeKey(rank: rank), keeping: false)
      let wasPurged = node.facts.isPurged
      let isShown = try synced.record(of: node) != nil
      for register in node.log.blankBase(turn: turn) { node.remember(register) }
      guard node.log.needsSaving else { continue }
      if turn == Entry.finalTurn {
        try synced.refresh(node)
        if node.facts.isPurged, !wasPurged {
          losses.notePurge(of: node)
          notePurge(of: node, isShown: isShown)
        }
        // The id may have been added again, and the history would still have what it was.
        purged.insert(node.idHash)
      }
      try synced.save(node)
      let isBeyondMemory = turn == Entry.finalTurn || node.log[Entry.Slot(.purge)] != nil
      if isBeyondMemory, isShown || !node.log.entries.isEmpty {
        synced.keep(node)
        note(node, wasPurged: wasPurged, isShown: isShown)
        unsettled.append(node.key)
      } else if isShown {
        unsettledRanks.extend(to: rank)
      }
    }
  }

  /// Makes the adjacency table show what has been taken so far.
  private mutating func reshape() throws {
    defer {
      rewritten = []
      unsettled = []
      formerPlaces = [:]
    }
    for node in rewritten where node.hasText {
      let text = node.text
      guard let stored = try synced.connection.nodes.stored(text.id, tree: synced.tree.key) else {
        continue
      }
      if !text.saysTheSame(as: stored.text) { try editor.setText(text, key: stored.record.key) }
      if node.facts.isLazy != stored.record.isLazy {
        try editor.set(Loading(isLazy: node.facts.isLazy), key: stored.record.key)
      }
    }
    guard !unsettled.isEmpty else { return }
    let resolution = try Resolution(
      of: unsettled, leaving: formerPlaces.values.map(\.parent), in: synced)
    var reshaper = Reshaper(
      resolution, formerOrders: formerPlaces.mapValues(\.order), editor: editor)
    try reshaper.run()
    unsettledRanks += reshaper.hiddenRanks
    for (index, count) in reshaper.hiddenCounts {
      hiddenCounts[resolution.verdicts[index].node.key, default: 0] += count
    }
    var counts = [Int](repeating: 1, count: resolution.verdicts.count)
    for (index, verdict) in resolution.verdicts.enumerated().reversed() {
      guard verdict.isShown != (verdict.record != nil) else { continue }
      affected[verdict.node.key] = verdict.node
      guard verdict.isShown else { continue }
      if !arrivals.contains(verdict.node.key), let id = verdict.node.id {
        try synced.resendMarks(on: id)
      }
      if let parent = verdict.shownParent, resolution.verdicts[parent].record == nil {
        counts[parent] += counts[index]
      } else {
        shownTops[verdict.node.key] = counts[index]
      }
    }
  }

  private func finish() throws {
    try losses.save(in: synced)
    var others = others
    try others?.save(hidden: hiddenCounts, restored: shownTops)
    let settler = Settler(synced: synced)
    let mayWrite = try affected.isEmpty || !synced.log.isOnlyRead
    var waiting: [NodeKey] = []
    var purgedRanks: [ClosedRange<Int>] = []
    for node in affected.values {
      if node.facts.isPurged, mayWrite {
        if try settler.settle(node, since: 0), let rank = node.key.rank {
          purgedRanks.append(rank...rank)
        }
      } else if try node.needsSettling(isShown: synced.record(of: node) != nil) {
        waiting.append(node.key)
      }
    }
    try settler.write(ranges: purgedRanks, step: Authorship())
    try settler.note(waiting, ranks: unsettledRanks)
    try recountTrash()
    if !purged.isEmpty { try history.erase { purged.contains(NodeKey(hashing: $0.text)) } }
    try editor.finish()
    try synced.log.save()
    synced.trimCache(past: 0)
  }
}
