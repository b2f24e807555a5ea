import EspalierBase

/// How much a tree takes up.
package struct LogSize: Equatable, Sendable {
  /// The ids, names and data that it still has, as a quota counts them.
  package var text: Int
  /// All its bytes, with the skeleton of what was removed.
  package var total: Int

  package init(text: Int = 0, total: Int = 0) {
    self.text = text
    self.total = total
  }

  package static func += (size: inout LogSize, more: LogSize) {
    size.text &+= more.text
    size.total &+= more.total
  }
}

/// One row of a tree's log: the entries for one key that were logged together, less those beaten since.
package struct LogRow: Sendable {
  /// What a row takes beside its body.
  package static let overhead: Int = 32

  /// Its number in the log, or 0 for a row that is yet to be appended.
  package var sequence: Int64
  package let node: NodeKey
  /// The packed entries. A row without any is to be deleted.
  package var body: [UInt8]
  /// Stands for the peer that is known to have it, or is 0.
  package var peerTag: Int64
  /// A bit for each entry that this store wrote. The last bit is for all further ones.
  package var ownEntries: Int64

  package init(
    sequence: Int64 = 0, node: NodeKey, body: [UInt8], peerTag: Int64 = 0, ownEntries: Int64 = 0
  ) {
    self.sequence = sequence
    self.node = node
    self.body = body
    self.peerTag = peerTag
    self.ownEntries = ownEntries
  }

  package var bytes: Int { body.isEmpty ? 0 : body.count + Self.overhead }

  package func entries() throws -> [Entry] {
    guard var entries = try? body.withUnsafeBufferPointer(Entry.unpack) else {
      throw EspalierError.damaged("a row of a tree's log is malformed")
    }
    for index in entries.indices {
      entries[index].row = sequence
      entries[index].isOwn = ownEntries & Self.bit(of: index) != 0
    }
    return entries
  }

  mutating func set(_ entries: [Entry]) {
    body = Entry.pack(entries)
    ownEntries = entries.indices.reduce(0) { entries[$1].isOwn ? $0 | Self.bit(of: $1) : $0 }
  }

  private static func bit(of index: Int) -> Int64 { 1 &<< Int64(min(index, 62)) }
}

/// All that a log and its base hold for one key, and the merge of further entries into that. Hubs and
/// devices share it.
package struct NodeLog: Sendable {
  /// An entry that was news, with the one that it replaced.
  package typealias Replacement = (new: Entry, old: Entry?)

  /// The size at which a row is ended, so that one with the largest entry still fits a message.
  private static let rowBytes: Int = 256 << 10

  package let key: NodeKey
  package private(set) var base: BaseRow?
  /// The entries, in the order of their slots.
  package private(set) var entries: [Entry] = []
  /// Whether `base` has changed since it was read or saved.
  package private(set) var isBaseChanged: Bool = false
  /// Whether any text has gone since then.
  package private(set) var hasForgotten: Bool = false
  private var rows: [LogRow]
  private var changedRows: Set<Int64> = []
  private var textGrowth: Int = 0

  /// Reads a key's rows. Where they have two entries for a slot, as after a join, it drops the loser.
  package init(key: NodeKey, base: BaseRow?, rows: [LogRow]) throws {
    self.key = key
    self.base = base
    self.rows = rows
    guard !rows.isEmpty else { return }
    entries = try rows.count == 1 ? rows[0].entries() : rows.flatMap { try $0.entries() }
    guard !entries.isInSlotOrder || key.rank != nil && !entries.allSatisfy(suitsBase) else {
      return
    }
    let all = entries
    entries = all.filter(suitsBase).winners()
    guard entries.count < all.count else { return }
    changedRows = Set(rows.map(\.sequence))
    textGrowth = entries.textBytes - all.textBytes
    hasForgotten = true
  }

  /// The title in the rows that have the key of the top. An empty one is none.
  package static func title(in rows: [LogRow]) throws -> String? {
    let title = try NodeLog(key: .top, base: nil, rows: rows)[Entry.Slot(.title)]?.text
    return title?.isEmpty == true ? nil : title
  }

  package var needsSaving: Bool {
    isBaseChanged || !changedRows.isEmpty || entries.indices.contains { entries[$0].row == 0 }
  }

  package subscript(slot: Entry.Slot) -> Entry? {
    index(of: slot).map { entries[$0] }
  }

  /// Whether its row of the base or any register has text that is not blanked.
  package var hasText: Bool {
    base?.hasText == true || entries.indices.contains { entries[$0].isBlankable }
  }

  /// Whether its row of the base lacks text that none of its registers has replaced.
  package var hasUnexplainedBlank: Bool {
    base?.registers.contains { $0.isBlank && self[$0.slot] == nil } == true
  }

  /// What its row of the base and its registers count for in a quota.
  package var textBytes: Int { entries.textBytes + (base?.textBytes ?? 0) }

  package var newestStamp: Int64 { entries.indices.reduce(0) { max($0, entries[$1].newestStamp) } }

  /// The stamps of the removals that it has a part of, and is not the top of.
  package var removalsFromAbove: [Int64] {
    var stamps: [Int64] = []
    for index in entries.indices where entries[index].kind == .strike || entries[index].kind == .pin
    {
      let stamp = entries[index].stamp
      if stamp != stamps.last, !isTop(ofRemoval: stamp) { stamps.append(stamp) }
    }
    return stamps
  }

  package func isTop(ofRemoval stamp: Int64) -> Bool {
    var slot = Entry.Slot(.removal)
    slot.removal = stamp
    return index(of: slot) != nil
  }

  private func index(of slot: Entry.Slot) -> Int? {
    let index = entries.indices.partitionIndex { entries[$0].slot >= slot }
    return index < entries.count && entries[index].slot == slot ? index : nil
  }

  /// The registers of the node's id, name and data, with the base's for the slots that the log lacks.
  package var textRegisters: [Entry] {
    (base?.registers.filter { self[$0.slot] == nil } ?? []) + entries.filter(\.isTextField)
  }

  /// Keeps those of some entries that win, erases the base's text that they beat, and returns them.
  ///
  /// - Parameter peerTag: Stands for the peer that they came from, or is 0.
  @discardableResult
  package mutating func take(_ offered: [Entry], peerTag: Int64 = 0) -> [Replacement] {
    var news: [Replacement] = []
    var merged: [Entry] = []
    var known: [Int64: Int] = [:]
    var rest = entries[...]
    var offeredCount = 0
    merged.reserveCapacity(entries.count + offered.count)
    for var entry in (key.rank == nil ? offered : offered.filter(suitsBase)).winners() {
      while let next = rest.first, next.slot < entry.slot { merged.append(rest.removeFirst()) }
      let old = rest.first?.slot == entry.slot ? rest.removeFirst() : nil
      if let old, !entry.beats(old) {
        merged.append(old)
        guard !old.beats(entry) else { continue }
        offeredCount += 1
        if peerTag != 0 { known[old.row, default: 0] += 1 }
        continue
      }
      if let old { retire(old, for: &entry) }
      entry.row = 0
      textGrowth += entry.textBytes
      merged.append(entry)
      news.append((entry, old))
    }
    entries = merged + rest
    if offeredCount + news.count == entries.count, news.contains(where: \.new.isBlank),
      entries.textBytes == 0
    {
      gatherRows()
    }
    if !known.isEmpty { tagRows(whollyAmong: known, with: peerTag) }
    guard base != nil, news.contains(where: \.new.isTextField) else { return news }
    let erased = Dictionary(eraseBeatenBase().map { ($0.slot, $0) }) { first, _ in first }
    return news.map { ($0.new, $0.old ?? erased[$0.new.slot]) }
  }

  /// Erases the base's text in the slots that the log has, and returns it.
  @discardableResult
  package mutating func eraseBeatenBase() -> [Entry] {
    let log = self
    return eraseBase { log[$0] != nil }
  }

  /// Applies a range with a turn, and returns the text that it has erased but not purged.
  @discardableResult
  package mutating func blankBase(turn: Int32) -> [Entry] {
    let erased = eraseBase { _ in true }
    guard turn == Entry.finalTurn, base?.isPurged == false else { return erased }
    base?.purge()
    isBaseChanged = true
    for var supplied in entries where !suitsBase(supplied) { retire(supplied, for: &supplied) }
    entries = entries.filter(suitsBase)
    return []
  }

  /// Has all its entries logged anew, in one row. That halves what a removed node costs its peers.
  package mutating func gatherRows() {
    changedRows.formUnion(rows.map(\.sequence))
    for index in entries.indices { entries[index].row = 0 }
  }

  /// The rows to write for what has changed, and how much the tree has grown by that.
  ///
  /// - Parameters:
  ///   - peerTag: What the new rows are tagged with.
  ///   - nextSequence: Numbers each new row.
  package mutating func save(peerTag: Int64 = 0, nextSequence: () -> Int64) -> (
    changed: [LogRow], added: [LogRow], growth: LogSize
  ) {
    var growth = LogSize(text: textGrowth)
    var changed: [LogRow] = []
    let remaining = changedRows.isEmpty ? [:] : Dictionary(grouping: entries, by: \.row)
    for index in rows.indices where changedRows.contains(rows[index].sequence) {
      growth.total -= rows[index].bytes
      rows[index].set(remaining[rows[index].sequence] ?? [])
      growth.total += rows[index].bytes
      changed.append(rows[index])
    }
    rows.removeAll { $0.body.isEmpty }
    let added = newRows(peerTag: peerTag, nextSequence: nextSequence)
    growth.total += added.reduce(0) { $0 + $1.bytes }
    rows += added
    changedRows = []
    textGrowth = 0
    isBaseChanged = false
    hasForgotten = false
    return (changed, added, growth)
  }

  private mutating func newRows(peerTag: Int64, nextSequence: () -> Int64) -> [LogRow] {
    var added: [LogRow] = []
    var pending: [Entry] = []
    var bytes = 0
    var sequence: Int64 = 0
    func endRow(of key: NodeKey) {
      added.append(LogRow(sequence: sequence, node: key, body: [], peerTag: peerTag))
      added[added.count - 1].set(pending)
      pending = []
      bytes = 0
    }
    for index in entries.indices where entries[index].row == 0 {
      if pending.isEmpty { sequence = nextSequence() }
      entries[index].row = sequence
      pending.append(entries[index])
      bytes += entries[index].textBytes + 128
      if bytes >= Self.rowBytes { endRow(of: key) }
    }
    if !pending.isEmpty { endRow(of: key) }
    return added
  }

  /// Takes an entry out of its row. If only its turn has changed, the new one is still this store's own, and a
  /// blank keeps its author.
  private mutating func retire(_ old: Entry, for new: inout Entry) {
    changedRows.insert(old.row)
    textGrowth -= old.textBytes
    if old.textBytes > 0 || old.kind == .title { hasForgotten = true }
    guard new.stamp == old.stamp, new.turn != old.turn || new.source != old.source else { return }
    new.isOwn = old.isOwn
    if new.isBlank { new.author = old.author }
  }

  private mutating func tagRows(whollyAmong known: [Int64: Int], with peerTag: Int64) {
    let counts = Dictionary(entries.map { ($0.row, 1) }, uniquingKeysWith: +)
    for index in rows.indices where rows[index].peerTag != peerTag {
      let sequence = rows[index].sequence
      guard let count = known[sequence], count == counts[sequence] else { continue }
      rows[index].peerTag = peerTag
      changedRows.insert(sequence)
    }
  }

  private mutating func eraseBase(where isBeaten: (Entry.Slot) -> Bool) -> [Entry] {
    let before = base?.textBytes ?? 0
    guard let erased = base?.erase(where: isBeaten), !erased.isEmpty else { return [] }
    textGrowth += (base?.textBytes ?? 0) - before
    isBaseChanged = true
    hasForgotten = true
    return erased
  }

  /// Whether an entry can stand beside the key's row of the base. Every holder drops the same others.
  private func suitsBase(_ entry: Entry) -> Bool {
    guard key.rank != nil else { return true }
    guard let base else { return false }
    if entry.kind == .id, let id = entry.text, NodeKey(hashing: id) != base.idHash { return false }
    return entry.stamp > 0 || !base.isPurged
  }
}

extension [Entry] {
  package var textBytes: Int {
    indices.reduce(0) { self[$1].isBlank ? $0 : $0 + self[$1].textBytes }
  }

  fileprivate var isInSlotOrder: Bool {
    withUnsafeBufferPointer { all in
      all.indices.dropFirst().allSatisfy { all[$0 - 1].slot < all[$0].slot }
    }
  }

  /// The winner of each slot, in the order of the slots.
  func winners() -> [Entry] {
    guard !isInSlotOrder else { return self }
    var winners: [Entry] = []
    for entry in sorted(by: { $0.slot < $1.slot }) {
      guard let last = winners.last, last.slot == entry.slot else {
        winners.append(entry)
        continue
      }
      if entry.beats(last) { winners[winners.count - 1] = entry }
    }
    return winners
  }
}
