import EspalierBase

/// One fact in a synced tree's log. Of the entries with one key and one `slot`, a log keeps the one that
/// `beats` the others. That is the whole merge rule.
package struct Entry: Sendable {
  package enum Kind: UInt8, CaseIterable, Sendable {
    /// The *registers*, each of which holds the newest value of one field of a node.
    case id, name, place, order, lazy, keep, data
    /// Names the top of what its author removed.
    case removal
    /// Names a further node under a removal's stamp, so that the node's old children stay hidden.
    case pin
    /// Says that a removal's author saw the node's registers with one stamp.
    case strike
    /// Ends the removal with its stamp.
    case undo
    /// Blanks the base's text for a stretch of ranks.
    case range
    /// Gives the name for an author's number.
    case author
    /// Says that the node's text up to its stamp was purged. It outlasts the final blanks if the id is added again.
    case purge
    /// The tree's title, which has the key of the top.
    case title

    /// Whether it is a register that keeps its node shown, unless it is struck. A new order is no work.
    package var isWork: Bool { rawValue <= Self.data.rawValue && self != .order }
  }

  package enum Value: Sendable {
    /// What a blank has, and a data key that was removed.
    case none
    case text(String)
    /// A data key, with the JSON text of its value.
    case member(String, String)
    case place(NodeKey, OrderKey)
    /// A new order, with the stamp of the place that it counts for.
    case order(OrderKey, Int64)
    case flag(Bool)
    /// The top of the removal that an undo ends.
    case node(NodeKey)
  }

  /// What tells an entry from the others with its key.
  package struct Slot: Hashable, Comparable, Sendable {
    package let kind: Kind
    /// A data key's hash, the stamp that a strike lists, or the last rank of a range.
    package let detail: Int64
    /// The stamp of the removal that it is part of.
    package var removal: Int64 = 0

    package init(_ kind: Kind, _ detail: Int64 = 0) {
      self.kind = kind
      self.detail = detail
    }

    /// The slot of a data key: 6 bytes of its SHA-256.
    package init(dataKey: String) {
      let words = dataKey.withBytes(SHA256.words)
      self.init(.data, Int64(words[0]) << 16 | Int64(words[1] >> 16))
    }

    package static func < (left: Slot, right: Slot) -> Bool {
      (left.kind.rawValue, left.removal, left.detail)
        < (right.kind.rawValue, right.removal, right.detail)
    }
  }

  /// How many of the values that it descends from a register remembers.
  package static let pastLimit: Int = 8
  /// The turn of purged text, which nothing beats.
  package static var finalTurn: Int32 { .max }
  /// The greatest other turn. It is odd, so that any text can be blanked.
  package static let lastTurn: Int32 = finalTurn - 2
  /// What a node that was added counts for in a quota, beside its text.
  private static let nodeWeight: Int = 64

  package let kind: Kind
  /// See `Slot.detail`.
  package var detail: Int64 = 0
  package var value: Value
  package var stamp: Int64
  /// How often its text has been blanked or supplied again. With an odd turn it is a *blank*.
  package var turn: Int32 = 0
  /// The stamp of the edit that wrote its text, which is older than its own if that text is a stand-in.
  package var source: Int64
  /// The stamps of the values that it descends from, newest first.
  package var past: [Int64] = []
  /// How many of the first of those its own device wrote.
  package var ownPast: UInt8 = 0
  package var author: Authorship

  /// Whether this store wrote it. That never travels.
  package var isOwn: Bool = false
  /// The number of the row of the log that holds it, or 0 until it is saved.
  var row: Int64 = 0

  package init(
    _ slot: Slot, _ value: Value = .none, stamp: Int64 = 0, author: Authorship = Authorship()
  ) {
    kind = slot.kind
    detail = slot.detail
    self.value = value
    self.stamp = stamp
    source = stamp
    self.author = author
  }

  package var slot: Slot {
    var slot = Slot(kind, detail)
    if isPartOfRemoval { slot.removal = stamp }
    return slot
  }

  package var isPartOfRemoval: Bool { kind == .removal || kind == .pin || kind == .strike }
  package var isWork: Bool { kind.isWork }
  package var isTextField: Bool { kind == .id || kind == .name || kind == .data }
  package var isBlank: Bool { turn % 2 == 1 }
  package var isFinal: Bool { turn == Self.finalTurn }

  /// Whether it is a register that gets blanked and supplied. A data key that was removed has no text.
  package var isForgettable: Bool { isTextField && (turn > 0 || textBytes > 0) }

  package var isBlankable: Bool { !isBlank && isForgettable }

  package var text: String? {
    if case .text(let text) = value { text } else { nil }
  }

  /// What it counts for in a quota. That is 0 unless it is a register with text.
  package var textBytes: Int {
    switch value {
    case .text(let text) where isTextField: text.utf8.count + (kind == .id ? Self.nodeWeight : 1)
    case .member(let key, let json): key.utf8.count + json.utf8.count + 4
    default: 0
    }
  }

  /// The newest stamp in it. Later ones must beat that, or a removal could strike a value yet to be written.
  package var newestStamp: Int64 { max(stamp, kind == .strike ? detail : 0) }

  /// The same register without its text.
  package func blanked(turn: Int32) -> Entry {
    var blank = self
    blank.value = .none
    blank.turn = turn
    blank.source = stamp
    return blank
  }

  /// Whether it wins over another entry in its slot.
  package func beats(_ other: Entry) -> Bool {
    guard (stamp, turn, source) == (other.stamp, other.turn, other.source) else {
      return (stamp, turn, source) > (other.stamp, other.turn, other.source)
    }
    return other.packedValue.lexicographicallyPrecedes(packedValue)
  }

  /// Lists the register that this one replaces, and what that descends from, as its past.
  ///
  /// When the list is full, it keeps the newest stamp from another device. That device then knows that its
  /// value was seen, however many edits follow here.
  package mutating func descend(from old: Entry) {
    guard old.stamp > 0 else { return }
    past = [old.stamp] + old.past
    ownPast = old.isOwn ? old.ownPast + 1 : 0
    if past.count > Self.pastLimit {
      past.remove(at: ownPast == Self.pastLimit ? Self.pastLimit - 1 : Self.pastLimit)
    }
    ownPast = min(ownPast, UInt8(Self.pastLimit - 1))
  }

  /// Whether its author had not seen the register that it replaces. Where its past is too short to tell, that
  /// is taken to be so only on the device that wrote the other.
  package func overrules(_ old: Entry) -> Bool {
    guard old.stamp > 0, !past.contains(old.stamp) else { return false }
    guard stamp > old.stamp else { return old.isOwn && turn == 0 && old.turn == 0 }
    let isTooOldToTell = past.count == Self.pastLimit && old.stamp < past[Self.pastLimit - 2]
    return old.isOwn || !isTooOldToTell
  }
}
