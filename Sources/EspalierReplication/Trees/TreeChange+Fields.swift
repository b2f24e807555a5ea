import EspalierBase

/// A change as people can read it, in a change file or in an app's own coding.
extension TreeChange {
  /// The `kind` of such a change.
  package static let kind: String = "node"

  /// One entry's members. Those that are nil are left out.
  package struct EntryFields: Codable {
    package var field: String
    package var stamp: String
    package var turn: Int?
    package var source: String?
    /// The hash of a data key, the stamp that a strike lists or an order counts for, or a range's last rank.
    package var of: String?
    package var key: String?
    package var value: String?
    package var order: [Int64]?
    package var past: [String]?
    package var ownPast: Int?
    package var by: Int?
    package var sender: Int?
    package var time: Int?

    package init(field: String, stamp: String) {
      self.field = field
      self.stamp = stamp
    }
  }

  package func entryFields() throws -> [EntryFields] {
    try entries().map(EntryFields.init)
  }

  /// Reads a change from its members, and refuses a malformed one.
  package init(node: String, entries: [EntryFields]) throws {
    try self.init(node: NodeKey(hex: node), entries: entries.map(Entry.init))
    try check()
  }
}

extension TreeChange.EntryFields {
  fileprivate init(_ entry: Entry) {
    self.init(field: "\(entry.kind)", stamp: String(entry.stamp))
    if entry.turn > 0 { turn = Int(entry.turn) }
    if entry.source != entry.stamp { source = String(entry.source) }
    if [.data, .strike, .range].contains(entry.kind) { of = String(entry.detail) }
    if !entry.past.isEmpty { past = entry.past.map { String($0) } }
    if entry.ownPast > 0 { ownPast = Int(entry.ownPast) }
    if entry.author.user != 0 { by = Int(clamping: entry.author.user) }
    if entry.author.sender != 0 { sender = Int(clamping: entry.author.sender) }
    if entry.author.time != 0 { time = Int(clamping: entry.author.time) }
    switch entry.value {
    case .none: break
    case .text(let text): value = text
    case .flag(let isOn): value = String(isOn)
    case .node(let top): value = top.hex
    case .member(let dataKey, let json):
      key = dataKey
      value = json
    case .place(let parent, let parts):
      value = parent.hex
      order = parts.parts
    case .order(let parts, let place):
      of = String(place)
      order = parts.parts
    }
  }
}

extension Entry {
  fileprivate init(_ fields: TreeChange.EntryFields) throws {
    guard let kind = Kind.allCases.first(where: { "\($0)" == fields.field }) else {
      throw EspalierError(.invalidInput, "the field \(quoted(fields.field)) is unknown")
    }
    let detail = try [.data, .strike, .range].contains(kind) ? Self.number(fields.of, "of") : 0
    guard let turn = Int32(exactly: fields.turn ?? 0), turn >= 0, kind != .data || detail < 1 << 48,
      let ownPast = UInt8(exactly: fields.ownPast ?? 0), ownPast < Self.pastLimit,
      fields.past?.count ?? 0 <= Self.pastLimit,
      let user = UInt32(exactly: fields.by ?? 0), let sender = UInt32(exactly: fields.sender ?? 0),
      (0...StampClock.lastMillisecond).contains(Int64(fields.time ?? 0))
    else {
      throw EspalierError(.invalidInput, "an entry has a number or a past that is out of range")
    }
    try self.init(
      Slot(kind, detail), stamp: Self.number(fields.stamp, "stamp"),
      author: Authorship(user: user, time: Int64(fields.time ?? 0), sender: sender))
    if isTextField || kind == .range { self.turn = turn }
    self.ownPast = ownPast
    source = try Self.number(fields.source ?? fields.stamp, "source")
    past = try (fields.past ?? []).map { try Self.number($0, "past") }
    value = try value(in: fields)
    if case .node(let top) = value { self.detail = top.number }
  }

  private func value(in fields: TreeChange.EntryFields) throws -> Value {
    func text() throws -> String { try SyncFormat.required(fields.value, "value") }
    func order() throws -> OrderKey { OrderKey(try SyncFormat.required(fields.order, "order")) }
    switch kind {
    case .id where !isBlank, .name where !isBlank, .author, .title:
      return .text(try text())
    case .data where !isBlank && fields.value?.isEmpty == false:
      return try .member(SyncFormat.required(fields.key, "key"), text())
    case .place: return try .place(NodeKey(hex: text()), order())
    case .order: return try .order(order(), Self.number(fields.of, "of"))
    case .lazy where fields.value == "true" || fields.value == "false":
      return .flag(fields.value == "true")
    case .undo: return .node(try NodeKey(hex: text()))
    default:
      guard fields.value == nil, kind != .lazy else {
        throw EspalierError(.invalidInput, "the field \(quoted(fields.field)) has a wrong value")
      }
      return .none
    }
  }

  private static func number(_ text: String?, _ name: String) throws -> Int64 {
    try text == "0" ? 0 : SyncFormat.stamp(SyncFormat.required(text, name))
  }
}

extension NodeKey {
  package var hex: String { bytes.map { String(Int($0) | 0x100, radix: 16).dropFirst() }.joined() }

  fileprivate init(hex: String) throws {
    let digits = hex.prefix(25).compactMap(\.hexDigitValue)
    guard digits.count == hex.utf8.count, digits.count % 2 == 0 else {
      throw EspalierError(.invalidInput, "\(quoted(hex)) is no node's key")
    }
    let bytes = stride(from: 0, to: digits.count, by: 2).map {
      UInt8(digits[$0] << 4 | digits[$0 + 1])
    }
    self = try bytes.withUnsafeBufferPointer(NodeKey.init(bytes:))
  }
}

extension TreeChange: Codable {
  private struct Fields: Codable {
    let kind: String
    let node: String
    let entries: [EntryFields]?
  }

  /// Decodes a change, also one that release 1.1 encoded, and refuses a malformed one.
  public init(from decoder: any Decoder) throws {
    let fields = try Fields(from: decoder)
    if fields.kind == Self.kind {
      try self.init(node: fields.node, entries: SyncFormat.required(fields.entries, "entries"))
    } else {
      try self.init(ReleasedChange(ReleasedChange.Fields(from: decoder)))
    }
  }

  /// Encodes the change as a change file has it.
  public func encode(to encoder: any Encoder) throws {
    if let released { return try released.fields.encode(to: encoder) }
    try Fields(kind: Self.kind, node: node.hex, entries: entryFields()).encode(to: encoder)
  }
}
