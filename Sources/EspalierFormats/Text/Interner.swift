import Espalier

/// Numbers distinct pieces of text from 0. Equal text in two scopes counts twice.
///
/// A scope is a number from -1 up, such as a node's parent. Each has a hash table of its own, so that
/// siblings are looked up in the same few cache lines, however large the tree is.
final class Interner {
  /// A stretch of `slots`, which is at most half full.
  private struct Table {
    static let unit: Int = 4

    var startInUnits: UInt32 = 0
    var count: UInt32 = 0

    var start: Int { Int(startInUnits) * Self.unit }
    var size: Int {
      count == 0 ? 0 : max(Self.unit, 2 << (UInt32.bitWidth - (count - 1).leadingZeroBitCount))
    }
    var isFull: Bool { 2 * Int(count) == size }
  }

  @exclusivity(unchecked) private var text: ByteBuffer = ByteBuffer()
  @exclusivity(unchecked) private var entries: [(end: Int, scope: Int32, hash: UInt32)] = []
  /// The table of each scope, at the scope's number plus 1.
  @exclusivity(unchecked) private var tables: [Table] = []
  /// The slots of all the tables, with open addressing. Each holds an entry's number plus 1, or 0.
  @exclusivity(unchecked) private var slots: [UInt32] = []

  var count: Int { entries.count }

  /// The text with a number, which is valid until the next new entry.
  subscript(number: Int) -> Bytes {
    text.bytes.part((number == 0 ? 0 : entries[number - 1].end)..<entries[number].end)
  }

  func scope(of number: Int) -> Int { Int(entries[number].scope) }

  func number(of bytes: Bytes, scope: Int = 0) -> Int? {
    number(of: bytes, hash: Self.hash(bytes), in: table(of: scope))
  }

  /// Interns text of which there may be a piece for each node, unless memory has run out.
  @discardableResult
  func add(_ bytes: Bytes, scope: Int = 0) throws -> (number: Int, isNew: Bool) {
    try text.makeRoom(for: bytes.count)
    try entries.requireRoomToAppend()
    if scope + 1 >= tables.capacity { try LargeMemory.require(16 * scope) }
    if case let table = table(of: scope), table.isFull,
      slots.count + 2 * table.size + Table.unit > slots.capacity
    {
      try LargeMemory.require(8 * (slots.count + 2 * table.size))
    }
    return intern(bytes, scope: scope)
  }

  @discardableResult
  func intern(_ bytes: Bytes, scope: Int = 0) -> (number: Int, isNew: Bool) {
    let hash = Self.hash(bytes)
    let old = table(of: scope)
    if let number = number(of: bytes, hash: hash, in: old) { return (number, false) }
    var table = Table(startInUnits: old.startInUnits, count: old.count + 1)
    if old.isFull { move(old, to: &table) }
    if scope + 1 >= tables.count {
      tables += repeatElement(Table(), count: scope + 2 - tables.count)
    }
    tables[scope + 1] = table
    text.append(bytes)
    entries.append((text.count, Int32(truncatingIfNeeded: scope), hash))
    insert(entries.count - 1, into: table)
    return (entries.count - 1, true)
  }

  private static func hash(_ bytes: Bytes) -> UInt32 {
    UInt32(truncatingIfNeeded: bytes.quickHash())
  }

  private func table(of scope: Int) -> Table {
    scope + 1 < tables.count ? tables[scope + 1] : Table()
  }

  private func number(of bytes: Bytes, hash: UInt32, in table: Table) -> Int? {
    guard table.count > 0 else { return nil }
    let mask = table.size - 1
    var slot = Int(hash) & mask
    while case let number = Int(slots[table.start + slot]) - 1, number >= 0 {
      if entries[number].hash == hash, self[number].equals(bytes) { return number }
      slot = (slot + 1) & mask
    }
    return nil
  }

  private func insert(_ number: Int, into table: Table) {
    let mask = table.size - 1
    var slot = Int(entries[number].hash) & mask
    while slots[table.start + slot] != 0 { slot = (slot + 1) & mask }
    slots[table.start + slot] = UInt32(truncatingIfNeeded: number + 1)
  }

  /// Moves a table's entries to a larger one. The last table grows where it is, and any other leaves a gap.
  private func move(_ old: Table, to new: inout Table) {
    let taken = slots[old.start..<old.start + old.size].filter { $0 != 0 }
    if old.start + old.size == slots.count { slots.removeLast(old.size) }
    new.startInUnits = UInt32(truncatingIfNeeded: slots.count / Table.unit)
    slots += repeatElement(0, count: new.size)
    for slot in taken { insert(Int(slot) - 1, into: new) }
  }
}
