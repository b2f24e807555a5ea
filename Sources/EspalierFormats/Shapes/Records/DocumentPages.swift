import Espalier

/// A finished document's slots and text. It keeps only a few regions of them in memory.
struct DocumentPages: ~Copyable {
  private static let regionLimit: Int = 8
  private static let slotsInRegion: Int = 1 << 16

  let owner: Unmanaged<LabelledDocument>
  let keys: Interner
  private let spools: (slots: Spool, text: Spool)
  private let slots: Bytes
  private let text: Bytes
  private let roles: UnsafeBufferPointer<KeyRole>
  private let isRegionRead: UnsafeMutableBufferPointer<Bool>
  private var readRegionCount: Int = 0

  init(
    _ spools: (slots: Spool, text: Spool), keys: Interner, roles: UnsafeBufferPointer<KeyRole>,
    owner: Unmanaged<LabelledDocument>
  ) {
    self.spools = spools
    self.keys = keys
    self.roles = roles
    self.owner = owner
    slots = spools.slots.bytes
    text = spools.text.bytes
    isRegionRead = .allocate(
      capacity: slots.count / MemoryLayout<Document.Slot>.size / Self.slotsInRegion + 1)
    isRegionRead.initialize(repeating: false)
  }

  deinit {
    isRegionRead.deallocate()
  }

  @inline(__always)
  mutating func slot(_ index: Int) -> Document.Slot {
    let region = Int(UInt(bitPattern: index) / UInt(Self.slotsInRegion))
    if !isRegionRead[region] { enter(region) }
    return Document.Slot(index, in: slots)
  }

  func text(of slot: Document.Slot) -> Bytes {
    text.part(Int(slot.bound)..<Int(slot.bound) + Int(slot.count))
  }

  func role(of key: Document.Key?) -> KeyRole {
    guard let key, key < roles.count else { return KeyRole.none }
    return roles[key]
  }

  @inline(never)
  private mutating func enter(_ region: Int) {
    if readRegionCount == Self.regionLimit {
      spools.slots.release()
      spools.text.release()
      isRegionRead.update(repeating: false)
      readRegionCount = 0
    }
    isRegionRead[region] = true
    readRegionCount += 1
  }
}
