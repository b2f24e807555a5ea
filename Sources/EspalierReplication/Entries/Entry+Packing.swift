import EspalierBase

/// The packed form of one key's entries. Each is written as it differs from the one before.
extension Entry {
  private struct Flags: OptionSet {
    let rawValue: UInt8

    static let newStamp: Flags = Flags(rawValue: 0x10)
    static let newTurn: Flags = Flags(rawValue: 0x20)
    static let past: Flags = Flags(rawValue: 0x40)
    static let source: Flags = Flags(rawValue: 0x80)
  }

  /// What the entries so far have set.
  private struct Context {
    var stamp: Int64 = 0
    /// The stamp before that one, which a strike mostly lists.
    var formerStamp: Int64 = 0
    var turn: Int32 = 0
    var author: Authorship = Authorship()
  }

  package static func pack(_ entries: some Sequence<Entry>) -> [UInt8] {
    var packer = Packer(capacity: 128)
    var context = Context()
    for entry in entries { entry.pack(into: &packer, after: &context) }
    return packer.bytes
  }

  /// Reads entries, and refuses bytes that are none. `check(at:)` makes the dearer checks.
  package static func unpack(_ bytes: Bytes) throws -> [Entry] {
    var reader = Unpacker(bytes)
    var context = Context()
    var entries: [Entry] = []
    entries.reserveCapacity(6)
    while !reader.isAtEnd { entries.append(try Entry(from: &reader, after: &context)) }
    return entries
  }

  /// Visits packed entries while `body` returns true, and returns whether it has to the end. That spares a list,
  /// and the copies that reading one takes.
  @discardableResult
  static func scan(_ bytes: Bytes, while body: (borrowing Entry) throws -> Bool) throws -> Bool {
    var reader = Unpacker(bytes)
    var context = Context()
    while !reader.isAtEnd {
      guard try body(Entry(from: &reader, after: &context)) else { return false }
    }
    return true
  }

  /// The bytes of its value, which break a tie.
  var packedValue: [UInt8] {
    var packer = Packer()
    packValue(into: &packer)
    return packer.bytes
  }

  private var hasTurn: Bool { isTextField || kind == .range }

  private func pack(into packer: inout Packer, after context: inout Context) {
    var flags: Flags = []
    if stamp != context.stamp || author != context.author { flags.insert(.newStamp) }
    if hasTurn, turn != context.turn { flags.insert(.newTurn) }
    if !past.isEmpty { flags.insert(.past) }
    if source != stamp { flags.insert(.source) }
    packer.add(byte: kind.rawValue | flags.rawValue)
    if flags.contains(.newStamp) { packStamp(into: &packer, after: &context) }
    if flags.contains(.newTurn) {
      packer.add(count: Int(turn))
      context.turn = turn
    }
    if flags.contains(.past) {
      packer.add(byte: UInt8(past.count) | ownPast << 4)
      for earlier in past { packer.add(signed: stamp &- earlier) }
    }
    if flags.contains(.source) { packer.add(signed: stamp &- source) }
    switch kind {
    case .data: packer.add(UInt64(detail), size: 6)
    case .strike: packer.add(signed: detail &- context.formerStamp)
    case .range, .undo: packer.add(signed: detail)
    default: break
    }
    packValue(into: &packer)
  }

  private func packStamp(into packer: inout Packer, after context: inout Context) {
    let isNewUser = author.user != context.author.user
    packer.add(signed: stamp &- context.stamp)
    let lag = author.time &- stamp >> StampClock.randomBits
    packer.add(signed: lag &<< 2 | (isNewUser ? 2 : 0) | (author.sender != 0 ? 1 : 0))
    if isNewUser { packer.add(UInt64(author.user), size: 4) }
    if author.sender != 0 { packer.add(UInt64(author.sender), size: 4) }
    context.formerStamp = context.stamp
    context.stamp = stamp
    context.author = author
  }

  private func packValue(into packer: inout Packer) {
    switch value {
    case .none:
      if kind == .data, !isBlank { packer.add(text: "") }
    case .text(let text):
      packer.add(text: text)
    case .member(let key, let json):
      packer.add(text: json)
      packer.add(text: key)
    case .place(let parent, let order):
      parent.pack(into: &packer)
      order.pack(into: &packer)
    case .order(let order, let place):
      packer.add(signed: stamp &- place)
      order.pack(into: &packer)
    case .flag(let isOn):
      packer.add(byte: isOn ? 1 : 0)
    case .node(let top):
      top.pack(into: &packer)
    }
  }

  private init(from reader: inout Unpacker, after context: inout Context) throws {
    let head = try reader.byte()
    guard let kind = Kind(rawValue: head & 0x0F) else {
      throw EspalierError(
        .invalidInput, "a synced tree has an entry of the unknown kind \(head & 0x0F)")
    }
    let flags = Flags(rawValue: head & 0xF0)
    if flags.contains(.newStamp) { try Self.readStamp(from: &reader, into: &context) }
    if flags.contains(.newTurn) { context.turn = Int32(try reader.count(upTo: Int(Int32.max))) }
    self.init(Slot(kind), stamp: context.stamp, author: context.author)
    if hasTurn { turn = context.turn }
    if flags.contains(.past) {
      let counts = try reader.byte()
      ownPast = counts >> 4
      past = try (0..<counts & 0x0F).map { _ in try context.stamp &- reader.signed() }
    }
    if flags.contains(.source) { source = try stamp &- reader.signed() }
    switch kind {
    case .data: detail = Int64(try reader.number(size: 6))
    case .strike: detail = try context.formerStamp &+ reader.signed()
    case .range, .undo: detail = try reader.signed()
    default: break
    }
    value = try readValue(from: &reader)
  }

  private static func readStamp(from reader: inout Unpacker, into context: inout Context) throws {
    context.formerStamp = context.stamp
    context.stamp &+= try reader.signed()
    let lag = try reader.signed()
    context.author.time = context.stamp >> StampClock.randomBits &+ lag >> 2
    if lag & 2 != 0 { context.author.user = UInt32(try reader.number(size: 4)) }
    context.author.sender = lag & 1 != 0 ? UInt32(try reader.number(size: 4)) : 0
  }

  private func readValue(from reader: inout Unpacker) throws -> Value {
    switch kind {
    case .id, .name, .author, .title:
      return isBlank ? .none : .text(try reader.text())
    case .data:
      guard !isBlank, case let json = try reader.text(), !json.isEmpty else { return .none }
      return .member(try reader.text(), json)
    case .place:
      return try .place(NodeKey(from: &reader), OrderKey(from: &reader))
    case .order:
      let place = try stamp &- reader.signed()
      return .order(try OrderKey(from: &reader), place)
    case .lazy:
      return .flag(try reader.byte() != 0)
    case .undo:
      return .node(try NodeKey(from: &reader))
    case .keep, .removal, .pin, .strike, .range, .purge:
      return .none
    }
  }
}

extension OrderKey {
  package init(bytes: Bytes) throws {
    var reader = Unpacker(bytes)
    try self.init(from: &reader)
  }

  package var bytes: [UInt8] {
    var packer = Packer()
    pack(into: &packer)
    return packer.bytes
  }

  fileprivate init(from reader: inout Unpacker) throws {
    let count = try reader.count(upTo: Self.longest)
    self.init(
      try [Int64](unsafeUninitializedCapacity: count) { parts, filled in
        for index in 0..<count { parts[index] = try reader.signed() }
        filled = count
      })
  }

  fileprivate func pack(into packer: inout Packer) {
    packer.add(count: parts.count)
    for part in parts { packer.add(signed: part) }
  }
}
