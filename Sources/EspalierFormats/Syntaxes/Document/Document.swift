import Espalier

/// The values of a JSON file or a property list, in one flat list, so that nothing recurses.
final class Document {
  enum Kind: UInt8 { case null, bool, number, string, array, object }

  /// A distinct key, by its number.
  typealias Key = Int

  struct Slot {
    let line: UInt32
    /// -1 in an array.
    let key: Int32
    /// A scalar's text starts here. A container's contents end before the slot with this number.
    var bound: UInt32
    /// The length of the text, or the number of items.
    var count: UInt32
    let kind: Kind
  }

  /// How many times over a key or a value may be in memory while it is looked at.
  private static let copies: Int = 8

  /// What the numbers in messages count.
  let unit: String
  let keys: Interner = Interner()
  private(set) var slots: [Slot] = []
  private var text: ByteBuffer = ByteBuffer()
  private var containers: [Int] = []
  private var nextKey: Int32 = -1

  init(unit: String = "line") {
    self.unit = unit
  }

  /// How many values stand side by side in the text. The first slot is the list of them.
  var topCount: Int { Int(slots[0].count) }

  /// The kind of the innermost container that is still open.
  var openKind: Kind? { containers.last.map { slots[$0].kind } }

  var awaitsValue: Bool { nextKey >= 0 }

  func setKey(_ key: Bytes) throws {
    try LargeMemory.require(Self.copies * key.count)
    nextKey = Int32(truncatingIfNeeded: try keys.add(key).number)
  }

  func add(_ kind: Kind, text bytes: Bytes, line: Int) throws {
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

  func open(_ kind: Kind, line: Int) throws {
    // A level of a tree takes a list and a record, and perhaps a wrapper.
    guard containers.count < 3 * Limits.depth + Limits.dataDepth else {
      throw EspalierError(
        .limitExceeded, "it is nested too deeply; the depth limit is \(Limits.depth) levels")
    }
    try add(kind, text: .empty, line: line)
    containers.append(slots.count - 1)
  }

  func close() {
    if let container = containers.popLast() { slots[container].bound = UInt32(slots.count) }
  }

  func text(of slot: Slot) -> Bytes {
    text.bytes.part(Int(slot.bound)..<Int(slot.bound) + Int(slot.count))
  }
}
