import EspalierBase

/// News about one node of a synced tree, as it travels: its new values, its removal, or that its text is gone.
public struct TreeChange: Hashable, Sendable {
  /// A change of tree format 1 lies apart, since few are, and it would make every change much larger.
  private enum Source: Hashable {
    case current
    indirect case released(ReleasedChange)
  }

  package let node: NodeKey
  /// The packed entries.
  package let body: [UInt8]
  private let source: Source

  package init(node: NodeKey, body: [UInt8]) {
    self.node = node
    self.body = body
    source = .current
  }

  package init(node: NodeKey, entries: [Entry]) {
    self.init(node: node, body: Entry.pack(entries))
  }

  package init(_ released: ReleasedChange) {
    node = .top
    body = []
    source = .released(released)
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

  /// What it was read from, if that has tree format 1. Only the tree that it is for can give it a key.
  package var released: ReleasedChange? {
    if case .released(let change) = source { change } else { nil }
  }

  /// About its size in a message.
  package var bytes: Int { body.count + 16 }

  package func entries() throws -> [Entry] {
    try body.withUnsafeBufferPointer(Entry.unpack)
  }

  /// Refuses a change that no edit could have made.
  package func check() throws {
    guard !body.isEmpty else { throw Unpacker.malformed }
    _ = try body.withUnsafeBufferPointer { bytes in
      try Entry.scan(bytes) { entry in
        try entry.check(at: node)
        return true
      }
    }
  }
}

extension TreeChange: LogEntry {
  /// Reads a packed change, and refuses one that is malformed.
  init(from reader: inout Unpacker) throws {
    try self.init(node: NodeKey(from: &reader), body: Array(reader.counted()))
    try check()
  }

  func pack(into packer: inout Packer) {
    node.pack(into: &packer)
    body.withUnsafeBufferPointer { packer.add(counted: $0) }
  }
}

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
