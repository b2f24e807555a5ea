import Espalier

/// Numbers distinct pieces of text from 0. Equal text in two scopes counts twice.
final class Interner {
  @exclusivity(unchecked) private var text: ByteBuffer = ByteBuffer()
  @exclusivity(unchecked) private var entries: [(end: Int, scope: Int32, hash: UInt32)] = []
  /// Open addressing: an entry's number plus 1, or 0.
  @exclusivity(unchecked) private var slots: [UInt32] = [UInt32](repeating: 0, count: 64)

  var count: Int { entries.count }

  /// Valid until the next new entry.
  subscript(number: Int) -> Bytes {
    text.bytes.part((number == 0 ? 0 : entries[number - 1].end)..<entries[number].end)
  }

  func scope(of number: Int) -> Int { Int(entries[number].scope) }

  func number(of bytes: Bytes, scope: Int = 0) -> Int? {
    let found = slots[slot(for: bytes, scope: scope, hash: Self.hash(bytes, scope))]
    return found == 0 ? nil : Int(found) - 1
  }

  /// Interns text of which there may be a piece for each node, unless memory has run out.
  @discardableResult
  func add(_ bytes: Bytes, scope: Int = 0) throws -> (number: Int, isNew: Bool) {
    try text.makeRoom(for: bytes.count)
    try entries.requireRoomToAppend()
    if (entries.count + 1) * 2 > slots.count { try LargeMemory.require(8 * slots.count) }
    return intern(bytes, scope: scope)
  }

  @discardableResult
  func intern(_ bytes: Bytes, scope: Int = 0) -> (number: Int, isNew: Bool) {
    let hash = Self.hash(bytes, scope)
    let slot = slot(for: bytes, scope: scope, hash: hash)
    guard slots[slot] == 0 else { return (Int(slots[slot]) - 1, false) }
    text.append(bytes)
    entries.append((text.count, Int32(truncatingIfNeeded: scope), hash))
    slots[slot] = UInt32(truncatingIfNeeded: entries.count)
    if entries.count * 2 > slots.count { grow() }
    return (entries.count - 1, true)
  }

  private static func hash(_ bytes: Bytes, _ scope: Int) -> UInt32 {
    UInt32(truncatingIfNeeded: bytes.quickHash(salt: scope))
  }

  private func slot(for bytes: Bytes, scope: Int, hash: UInt32) -> Int {
    var slot = Int(hash) & (slots.count - 1)
    while slots[slot] != 0 {
      let number = Int(slots[slot]) - 1
      if entries[number].hash == hash, entries[number].scope == scope, self[number].equals(bytes) {
        break
      }
      slot = (slot + 1) & (slots.count - 1)
    }
    return slot
  }

  private func grow() {
    var larger = [UInt32](repeating: 0, count: slots.count * 2)
    for (number, entry) in entries.enumerated() {
      var slot = Int(entry.hash) & (larger.count - 1)
      while larger[slot] != 0 { slot = (slot + 1) & (larger.count - 1) }
      larger[slot] = UInt32(truncatingIfNeeded: number + 1)
    }
    slots = larger
  }
}
