import EspalierBase

/// A change in tree format 1, as stores, hubs and change files of release 1.1 hold them. It names its node
/// by id.
package struct ReleasedChange: Hashable, Sendable {
  package static let kinds: [String] = ["register", "removal"]
  private static let dataPrefix: String = "data."
  private static let removalLimit: Int = 10_000

  /// Its members, as a change file spells them.
  package struct Fields: Codable {
    let kind: String
    let node: String
    let field: String?
    let value: String?
    let order: [Int64]?
    let stamp: String
    let stamps: [String]

    package init(
      kind: String, node: String, field: String?, value: String?, order: [Int64]?, stamp: String,
      stamps: [String]
    ) {
      self.kind = kind
      self.node = node
      self.field = field
      self.value = value
      self.order = order
      self.stamp = stamp
      self.stamps = stamps
    }
  }

  package let node: NodeID
  /// `place`, `name`, `lazy`, `keep`, `data.` and a key, or nil for a removal.
  let field: String?
  /// The parent's id, the name, `true` or `false`, or JSON. Nil is the top, or no value.
  let value: String?
  let order: [Int64]
  package let stamp: Int64
  /// For a register, its past. For a removal, the stamps that it strikes, on whichever nodes.
  package let stamps: [Int64]

  /// Takes the columns of a stored change.
  package init(
    node: String, field: String, value: String?, order: [Int64], stamp: Int64, stamps: [Int64]
  ) {
    self.node = NodeID(node)
    self.field = field == "removal" || field.hasPrefix("removal.") ? nil : field
    self.value = value
    self.order = order
    self.stamp = stamp
    self.stamps = stamps
  }

  /// Reads a change's members, and refuses a malformed one.
  package init(_ fields: Fields) throws {
    let isRemoval = fields.kind == "removal"
    guard Self.kinds.contains(fields.kind), isRemoval || fields.field?.hasPrefix("removal") == false
    else { throw EspalierError(.invalidInput, "the kind or the field of a change is unknown") }
    guard fields.stamps.count <= Self.removalLimit else {
      throw EspalierError(.limitExceeded, "a change lists at most \(Self.removalLimit) stamps")
    }
    try self.init(
      node: fields.node, field: isRemoval ? "removal" : fields.field ?? "", value: fields.value,
      order: fields.order ?? [], stamp: SyncFormat.stamp(fields.stamp),
      stamps: fields.stamps.map(SyncFormat.stamp))
    for id in ids { try Limits.checkIdentifier("the id", bytes: id.text.utf8.count) }
    let key = NodeKey(hashing: node.text)
    for entry in try entries(key: { NodeKey(hashing: $0.text) }) { try entry.check(at: key) }
  }

  var fields: Fields {
    Fields(
      kind: isRemoval ? "removal" : "register", node: node.text, field: field, value: value,
      order: order.isEmpty ? nil : order, stamp: String(stamp), stamps: stamps.map { String($0) })
  }

  package var isRemoval: Bool { field == nil }

  /// The ids that it names.
  package var ids: [NodeID] {
    field == "place" ? [node] + (value.map { [NodeID($0)] } ?? []) : [node]
  }

  /// The same in today's entries, without a removal's strikes. `key` gives the key of an id.
  package func entries(key: (NodeID) throws -> NodeKey) throws -> [Entry] {
    let author = Authorship(time: stamp >> StampClock.randomBits)
    guard let field else { return [Entry(Entry.Slot(.removal), stamp: stamp, author: author)] }
    let (slot, value) = try register(field, key: key)
    var register = Entry(slot, value, stamp: stamp, author: author)
    register.past = stamps
    guard slot.kind == .name, try key(node).rank == nil else { return [register] }
    return [Entry(Entry.Slot(.id), .text(node.text)), register]
  }

  private func register(_ field: String, key: (NodeID) throws -> NodeKey) throws -> (
    Entry.Slot, Entry.Value
  ) {
    switch (field, value) {
    case ("place", _):
      return (
        Entry.Slot(.place), .place(try value.map { try key(NodeID($0)) } ?? .top, OrderKey(order))
      )
    case ("name", let name?): return (Entry.Slot(.name), .text(name))
    case ("lazy", "true"), ("lazy", "false"): return (Entry.Slot(.lazy), .flag(value == "true"))
    case ("keep", nil): return (Entry.Slot(.keep), .none)
    case _ where field.utf8.starts(with: Self.dataPrefix.utf8):
      let dataKey = String(decoding: field.utf8.dropFirst(Self.dataPrefix.count), as: UTF8.self)
      return (Entry.Slot(dataKey: dataKey), value.map { .member(dataKey, $0) } ?? .none)
    default:
      throw EspalierError(
        .invalidInput, "the field \(quoted(field)) is unknown, or has a wrong value")
    }
  }
}

/// The stamps that removals of tree format 1 list. Today each node has its own strikes, so these wait for the
/// registers that have the stamps.
package struct ReleasedStrikes {
  /// For each listed stamp, the stamps of the removals that list it.
  package private(set) var removals: [Int64: [Int64]] = [:]

  package init() {}

  package mutating func add(_ change: ReleasedChange) {
    guard change.isRemoval else { return }
    for stamp in change.stamps { removals[stamp, default: []].append(change.stamp) }
  }

  /// The strikes for the registers among some entries.
  package func strikes(of entries: [Entry]) -> [Entry] {
    entries.filter(\.isWork).flatMap { Self.strikes(of: $0.stamp, by: removals[$0.stamp] ?? []) }
  }

  package static func strikes(of stamp: Int64, by removals: [Int64]) -> [Entry] {
    removals.map {
      Entry(
        Entry.Slot(.strike, stamp), stamp: $0, author: Authorship(time: $0 >> StampClock.randomBits)
      )
    }
  }
}
