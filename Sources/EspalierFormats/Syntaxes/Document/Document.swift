import Espalier

/// The values of a JSON file or a property list, in one flat list, so that nothing recurses.
package final class Document {
  package enum Kind: UInt8 { case null, bool, number, string, array, object }

  /// A distinct key, by its number.
  typealias Key = Int

  struct Slot {
    let line: UInt32
    /// -1 in an array.
    var key: Int32
    /// A scalar's text starts here. A container's contents end before the slot with this number.
    var bound: UInt32
    /// The length of the text, or the number of items.
    var count: UInt32
    let kind: Kind
  }

  /// How many times over a key or a value may be in memory while it is looked at.
  private static let copies: Int = 8

  /// Whether every object describes a node, as in what is made from XML.
  var holdsOnlyRecords: Bool = false
  /// What the numbers in messages count.
  let unit: String
  let keys: Interner = Interner()
  private(set) var slots: [Slot] = []
  private var text: ByteBuffer = ByteBuffer()
  private var containers: [Int] = []
  private var repeats: Int = 0
  private var repeatedSlots: Int = 0
  private var nextKey: Int32 = -1

  init(unit: String = "line") {
    self.unit = unit
  }

  /// How many values stand side by side in the text. The first slot is the list of them.
  var topCount: Int { Int(slots[0].count) }

  /// The kind of the innermost container that is still open.
  package var openKind: Kind? { containers.last.map { slots[$0].kind } }

  package var awaitsValue: Bool { nextKey >= 0 }

  package func setKey(_ key: Bytes) throws {
    try LargeMemory.require(Self.copies * key.count)
    nextKey = Int32(truncatingIfNeeded: try keys.add(key).number)
  }

  package func add(_ kind: Kind, text bytes: Bytes, line: Int) throws {
    // Offsets have 32 bits, and the numbers of slots 31.
    try InputLimit.source.check(max(text.count + bytes.count, 2 * slots.count) + 3)
    try slots.requireRoomToAppend()
    try text.makeRoom(for: bytes.count)
    try LargeMemory.require(Self.copies * bytes.count)
    slots.append(
      Slot(
        line: UInt32(clamping: line), key: nextKey, bound: UInt32(text.count),
        count: UInt32(bytes.count), kind: kind))
    text.append(bytes)
    nextKey = -1
    if let container = containers.last { slots[container].count += 1 }
  }

  package func open(_ kind: Kind, line: Int) throws {
    // A level of a tree takes a list and a record, and perhaps a wrapper.
    guard containers.count < 3 * Limits.depth + Limits.dataDepth else {
      throw EspalierError(
        .limitExceeded, "it is nested too deeply; the depth limit is \(Limits.depth) levels")
    }
    try add(kind, text: .empty, line: line)
    containers.append(slots.count - 1)
  }

  package func close() {
    if let container = containers.popLast() { slots[container].bound = UInt32(slots.count) }
  }

  /// The number of the next value that is added.
  package var nextValue: Int { slots.count }

  /// Adds a finished value again. With `asMembers`, it adds those members of an object, or of a list of
  /// objects, that the open object lacks.
  package func repeatValue(_ index: Int, asMembers: Bool = false) throws {
    guard !containers.contains(index) else {
      throw EspalierError(.invalidInput, "a value holds itself, so it has no end")
    }
    guard asMembers, let object = containers.last else { return try copy(index) }
    var known = Set(items(of: object, before: slots.count).map { slots[$0].key })
    for source in slots[index].kind == .array ? items(of: index, before: end(of: index)) : [index] {
      for member in items(of: source, before: end(of: source))
      where slots[member].key >= 0 && known.insert(slots[member].key).inserted {
        nextKey = slots[member].key
        try copy(member)
      }
    }
  }

  /// Counts values that an alias repeats. Every 16 bytes of their text count as one more.
  package func countRepeat(values: Int, bytes: Int) throws {
    repeats += values + bytes / 16
    guard repeats <= 1_000_000 + 10 * (slots.count - repeatedSlots) else {
      throw EspalierError(
        .limitExceeded,
        "its aliases multiply its values past the limit, of ten times their number and a million more"
      )
    }
    repeatedSlots += values
  }

  private func copy(_ index: Int) throws {
    let (start, range) = (slots.count, index..<end(of: index))
    try countRepeat(
      values: range.count,
      bytes: slots[range].reduce(0) { $0 + ($1.kind == .string ? Int($1.count) : 0) })
    for old in range {
      var slot = slots[old]
      if old == index { slot.key = nextKey }
      if slot.kind == .array || slot.kind == .object { slot.bound += UInt32(start - index) }
      try slots.requireRoomToAppend()
      slots.append(slot)
    }
    nextKey = -1
    if let container = containers.last { slots[container].count += 1 }
  }

  private func end(of index: Int) -> Int {
    [.array, .object].contains(slots[index].kind) ? Int(slots[index].bound) : index + 1
  }

  private func items(of container: Int, before limit: Int) -> [Int] {
    Array(
      sequence(first: container + 1) { $0 < limit ? self.end(of: $0) : nil }.prefix { $0 < limit })
  }

  func text(of slot: Slot) -> Bytes {
    text.bytes.part(Int(slot.bound)..<Int(slot.bound) + Int(slot.count))
  }
}
