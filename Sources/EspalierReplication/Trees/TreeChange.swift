import EspalierBase

/// News about one node of a synced tree, as it travels: its new values, its removal, or that its text is gone.
public struct TreeChange: Hashable, Sendable {
  package let node: NodeKey
  /// The packed entries.
  package let body: [UInt8]
  /// What it was read from, if that has tree format 1. Only the tree that it is for can give it a key.
  package let released: ReleasedChange?

  package init(node: NodeKey, body: [UInt8]) {
    self.node = node
    self.body = body
    released = nil
  }

  package init(node: NodeKey, entries: [Entry]) {
    self.init(node: node, body: Entry.pack(entries))
  }

  package init(_ released: ReleasedChange) {
    node = .top
    body = []
    self.released = released
  }

  /// The change that gives the name for a user's number.
  package init(author name: String) {
    let key = NodeKey(.author, Int64(Authorship.number(of: name)))
    self.init(node: key, entries: [Entry(Entry.Slot(.author), .text(name))])
  }

  /// The change that blanks the base's text for some ranks.
  package init(blanking ranks: ClosedRange<Int>, turn: Int32, author: Authorship) {
    let range = Entry(Entry.Slot(.range, Int64(ranks.upperBound)), author: author)
    self.init(node: NodeKey(.range, Int64(ranks.lowerBound)), entries: [range.blanked(turn: turn)])
  }

  /// About its size in a message.
  package var bytes: Int { body.count + 16 }

  package func entries() throws -> [Entry] {
    try body.withUnsafeBufferPointer(Entry.unpack)
  }

  /// Refuses a change that no edit could have made.
  package func check() throws {
    guard !body.isEmpty else { throw Unpacker.malformed }
    try entries().withUnsafeBufferPointer { entries in
      for index in entries.indices { try entries[index].check(at: node) }
    }
  }
}

extension TreeChange: LogEntry {}

/// The entries of some changes, gathered by their keys in the order in which those first come.
package struct EntryGroups {
  package private(set) var groups: [(key: NodeKey, entries: [Entry])] = []
  package private(set) var newestStamp: Int64 = 0

  /// Gathers changes. `adjust` may alter each entry, or drop it.
  package init(
    _ changes: [TreeChange], mendingPast horizon: Int64 = .max,
    adjust: (Entry) -> Entry? = { $0 }
  ) throws {
    var indexes: [NodeKey: Int] = Dictionary(minimumCapacity: changes.count)
    for change in changes {
      let key = change.node.mended(past: horizon)
      let entries = try change.entries().compactMap {
        adjust($0.newestStamp > horizon ? $0.mended(past: horizon) : $0)
      }
      newestStamp = entries.reduce(newestStamp) { max($0, $1.newestStamp) }
      if let index = indexes[key] {
        groups[index].entries += entries
      } else if !entries.isEmpty {
        indexes[key] = groups.count
        groups.append((key, entries))
      }
    }
  }
}

/// The ranks that some ranges blank, each rank once, with the greatest turn that it gets.
package struct RankRanges {
  private var ordinary: [ClosedRange<Int>] = []
  private var final: [ClosedRange<Int>] = []

  package init() {}

  /// Adds a range, as far as it lies within a base of so many nodes.
  package mutating func add(_ range: Entry, at key: NodeKey, nodeCount: Int) {
    let last = min(Int(range.detail), nodeCount)
    guard key.number <= last else { return }
    if range.isFinal {
      final.append(Int(key.number)...last)
    } else {
      ordinary.append(Int(key.number)...last)
    }
  }

  /// The stretches, of which those with one turn don't overlap. So no batch costs more than two passes.
  package var stretches: [(ranks: ClosedRange<Int>, turn: Int32)] {
    ordinary.united().map { ($0, 1) } + final.united().map { ($0, Entry.finalTurn) }
  }
}

extension [ClosedRange<Int>] {
  /// The fewest ranges that cover the same numbers, in their order.
  package func united() -> [ClosedRange<Int>] {
    var united: [ClosedRange<Int>] = []
    for range in sorted(by: { $0.lowerBound < $1.lowerBound }) {
      guard let last = united.last, range.lowerBound <= last.upperBound + 1 else {
        united.append(range)
        continue
      }
      united[united.count - 1] = last.lowerBound...Swift.max(last.upperBound, range.upperBound)
    }
    return united
  }

  /// Whether one of these, which are united, covers a range.
  package func covers(_ range: ClosedRange<Int>) -> Bool {
    let index = partitionIndex { $0.upperBound >= range.upperBound }
    return index < count && self[index].lowerBound <= range.lowerBound
  }
}
