import EspalierBase

/// What the name of a file of changes says about them.
struct LogFlags: OptionSet {
  /// It has blanks whose text may still be in other files.
  static let erases: LogFlags = LogFlags(rawValue: 1)
  static let hasTitle: LogFlags = LogFlags(rawValue: 2)
  /// It is a *snapshot*, which takes the place of other files.
  static let replaces: LogFlags = LogFlags(rawValue: 4)

  let rawValue: Int
}

extension FileName {
  var flags: LogFlags { LogFlags(rawValue: number) }
}

/// A change that a folder keeps in files.
protocol FiledChange: LogEntry {
  init(from reader: inout Unpacker) throws

  func pack(into packer: inout Packer)

  /// What a file with these changes says about them.
  static func flags(of changes: [Self]) throws -> LogFlags

  /// What is left of changes once each has met those that it beats.
  static func winners(of changes: [Self]) throws -> [Self]
}

/// One batch of changes, as a folder keeps it.
struct LogFile<Change: FiledChange> {
  /// The most files that a snapshot names. A device that is further behind exchanges its whole log.
  static var mostReplaced: Int { 400 }

  /// The files of which it has, or beats, every change. The latest come first.
  var replaced: [FileID] = []
  var changes: [Change]

  var packed: [UInt8] {
    var packer = Packer()
    packer.add(count: replaced.count)
    for id in replaced { packer.add(id, size: 6) }
    for change in changes { change.pack(into: &packer) }
    return packer.bytes
  }
}

extension LogFile {
  init(_ body: [UInt8]) throws {
    self = try body.withUnsafeBufferPointer { bytes in
      var reader = Unpacker(bytes)
      var file = LogFile(changes: [])
      for _ in 0..<(try reader.count(upTo: Self.mostReplaced)) {
        file.replaced.append(try reader.number(size: 6))
      }
      while !reader.isAtEnd { file.changes.append(try Change(from: &reader)) }
      return file
    }
    try SyncFormat.check(batch: changes)
  }
}

extension TreeChange: FiledChange {
  static func flags(of changes: [TreeChange]) throws -> LogFlags {
    var flags: LogFlags = changes.contains { $0.node == .top } ? .hasTitle : []
    if try changes.contains(where: { try $0.entries().contains(where: \.isBlank) }) {
      flags.insert(.erases)
    }
    return flags
  }

  static func winners(of changes: [TreeChange]) throws -> [TreeChange] {
    try EntryGroups(changes).groups.map { TreeChange(node: $0.key, entries: $0.entries.winners()) }
  }
}

extension Change: FiledChange {
  private struct Slot: Hashable {
    let tree: ExactText
    let node: NodeID
    let flag: Flag
    let reach: Reach
  }

  init(from reader: inout Unpacker) throws {
    let tree = try reader.text()
    let node = try reader.text()
    let kind = try reader.count(upTo: 3)
    let value = MarkValue(rawValue: Int64(truncatingIfNeeded: try reader.number(size: 8)))
    let unchecked = Change(
      tree: tree, node: NodeID(node), flag: kind & 1 == 0 ? .open : .selected,
      reach: kind & 2 == 0 ? .own : .below, value: value)
    try self.init(unchecked.fields)
    try StampClock.check(received: value.stamp, now: WallClock.millisecondsSince1970())
  }

  func pack(into packer: inout Packer) {
    packer.add(text: tree)
    packer.add(text: node.text)
    packer.add(count: flag.rawValue | reach.rawValue << 1)
    packer.add(UInt64(truncatingIfNeeded: value.rawValue), size: 8)
  }

  static func flags(of changes: [Change]) -> LogFlags { [] }

  static func winners(of changes: [Change]) -> [Change] {
    var indexes: [Slot: Int] = [:]
    var winners: [Change] = []
    for change in changes {
      let slot = Slot(
        tree: ExactText(change.tree), node: change.node, flag: change.flag, reach: change.reach)
      if let index = indexes[slot] {
        if change.value > winners[index].value { winners[index] = change }
      } else {
        indexes[slot] = winners.count
        winners.append(change)
      }
    }
    return winners
  }
}
