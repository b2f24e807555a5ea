/// Finds the number of a text that its owner keeps. A `Dictionary` would need a copy of each.
struct TextIndex {
  /// A table with open addressing. A slot holds a number plus one, and above that some bits of its text's hash.
  private var slots: [UInt32]
  private let numberMask: UInt32

  /// An empty index for the numbers below `capacity`.
  init(capacity: Int) {
    slots = [UInt32](largeRepeating: 0, count: capacity + capacity / 2 + 1)
    numberMask = .max >> UInt32(capacity).leadingZeroBitCount
  }

  @inline(__always)
  func find(_ hash: UInt64, where isIt: (Int) -> Bool) -> Int? {
    var slot = firstSlot(for: hash)
    while slots[slot] != 0 {
      let number = Int(slots[slot] & numberMask) - 1
      if slots[slot] & ~numberMask == tag(for: hash), isIt(number) { return number }
      slot = slot + 1 == slots.count ? 0 : slot + 1
    }
    return nil
  }

  mutating func insert(_ number: Int, hash: UInt64) {
    var slot = firstSlot(for: hash)
    while slots[slot] != 0 { slot = slot + 1 == slots.count ? 0 : slot + 1 }
    slots[slot] = tag(for: hash) | UInt32(number + 1)
  }

  private func firstSlot(for hash: UInt64) -> Int {
    Int(truncatingIfNeeded: hash.multipliedFullWidth(by: UInt64(slots.count)).high)
  }

  private func tag(for hash: UInt64) -> UInt32 { UInt32(truncatingIfNeeded: hash) & ~numberMask }
}
