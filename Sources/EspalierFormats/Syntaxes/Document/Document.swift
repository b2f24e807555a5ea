import Espalier

/// The values of a JSON file or a property list, in one flat list, so that nothing recurses.
package final class Document {
  package enum Kind: UInt8 { case null, bool, number, string, array, object }

  /// A distinct key, by its number.
  typealias Key = Int

  struct Slot {
    let line: UInt32
    /// The key's number, or -1 in an array.
    var key: Int32
    /// Where a scalar's text starts, or the number of the first slot after a container's contents.
    var bound: UInt32
    /// The length of the text, or the number of items.
    var count: UInt32
    let kind: Kind
  }

  /// How many times over a key or a value may be in memory while it is looked at.
  private static let copies: Int = 8

  private static let firstAside: Int = 1 << 31

  /// Whether every object describes a node, as in what is made from XML.
  var holdsOnlyRecords: Bool = false
  /// What the numbers in messages count.
  let unit: String
  let keys: Interner = Interner()
  @exclusivity(unchecked) private(set) var count: Int = 0
  private let slots: Spool
  private let text: Spool
  /// The containers that are still open. Their slots are written again when they close.
  @exclusivity(unchecked) private var containers: [(index: Int, slot: Slot)] = []
  /// Closed containers whose slots are no longer in memory.
  private var late: [(index: Int, slot: Slot)] = []
  /// Values that are no part of the document, and can only be repeated. They are numbered from `firstAside`.
  private var aside: [Slot] = []
  private var repeats: Int = 0
  private var repeatedSlots: Int = 0
  @exclusivity(unchecked) private var nextKey: Int32 = -1
  /// For each of the first keys, the one that followed it last, since records mostly list keys in one order.
  @exclusivity(unchecked) private var followers: [Key] = [Key](repeating: 0, count: 256)
  @exclusivity(unchecked) private var lastKey: Key = 0
  /// How many values stand side by side in the text. The first slot is the list of them.
  private(set) var topCount: Int = 0

  /// Makes an empty document. One that repeats values reads its slots again, so it keeps them in memory.
  init(unit: String = "line", repeatsValues: Bool = false) {
    self.unit = unit
    slots = Spool(inMemory: repeatsValues)
    text = Spool()
  }

  /// The kind of the innermost container that is still open.
  package var openKind: Kind? { containers.last?.slot.kind }

  package var awaitsValue: Bool { nextKey >= 0 }

  package func setKey(_ key: Bytes) throws {
    var number = followers[lastKey % followers.count]
    if number >= keys.count || !keys[number].equals(key) {
      try LargeMemory.require(Self.copies * key.count)
      number = try keys.add(key).number
      followers[lastKey % followers.count] = number
    }
    nextKey = Int32(truncatingIfNeeded: number)
    lastKey = number
  }

  package func add(_ kind: Kind, text bytes: Bytes, line: Int) throws {
    // Offsets have 32 bits, and the numbers of slots 31.
    if count % 1_024 == 0 || bytes.count > 1_024 {
      try InputLimit.source.check(max(text.count + bytes.count, 2 * count) + 2 << 20)
      try LargeMemory.require(Self.copies * bytes.count)
    }
    try text.makeRoom(for: bytes.count)
    try append(
      Slot(
        line: UInt32(clamping: line), key: nextKey, bound: UInt32(text.count),
        count: UInt32(bytes.count), kind: kind))
    text.tail.append(bytes)
    didAddValue()
  }

  package func open(_ kind: Kind, line: Int) throws {
    // A level of a tree takes a list and a record, and perhaps a wrapper.
    guard containers.count < 3 * Limits.depth + Limits.dataDepth else {
      throw EspalierError(
        .limitExceeded, "it is nested too deeply; the depth limit is \(Limits.depth) levels")
    }
    let key = nextKey
    try add(kind, text: .empty, line: line)
    let slot = Slot(line: UInt32(clamping: line), key: key, bound: 0, count: 0, kind: kind)
    containers.append((count - 1, slot))
  }

  package func close() {
    guard let (index, opened) = containers.popLast() else { return }
    var slot = opened
    slot.bound = UInt32(count)
    if containers.isEmpty { topCount = Int(slot.count) }
    let offset = index * MemoryLayout<Slot>.size - slots.spooledCount
    guard offset >= 0 else { return late.append((index, slot)) }
    slot.withBytes { slots.tail.overwrite(from: offset, with: $0) }
  }

  /// The number of the next value that is added.
  package var nextValue: Int { count }

  /// Adds a finished value again. With `asMembers`, it adds those members of an object, or of a list of
  /// objects, that the open object lacks.
  package func repeatValue(_ index: Int, asMembers: Bool = false) throws {
    guard !containers.contains(where: { $0.index == index }) else {
      throw EspalierError(.invalidInput, "a value holds itself, so it has no end")
    }
    guard asMembers, let object = containers.last?.index else { return try copy(index) }
    var known = Set(items(of: object, before: count).map { slot($0).key })
    for object in slot(index).kind == .array ? items(of: index, before: end(of: index)) : [index] {
      for member in items(of: object, before: end(of: object))
      where slot(member).key >= 0 && known.insert(slot(member).key).inserted {
        nextKey = slot(member).key
        try copy(member)
      }
    }
  }

  /// Takes the last value, which has an index, out of its container. Returns what is added to its number, and to those
  /// of the values in it.
  package func setAside(_ index: Int) -> Int {
    let shift = Self.firstAside + aside.count - index
    aside += (index..<count).map { shifted(slot($0), by: shift) }
    slots.tail.removeLast((count - index) * MemoryLayout<Slot>.size)
    count = index
    if !containers.isEmpty { containers[containers.count - 1].slot.count -= 1 }
    return shift
  }

  private func shifted(_ slot: Slot, by shift: Int) -> Slot {
    var slot = slot
    if slot.kind == .array || slot.kind == .object {
      slot.bound = UInt32(clamping: Int(slot.bound) + shift)
    }
    return slot
  }

  /// Counts values that an alias repeats. Every 16 bytes of their text count as one more.
  package func countRepeat(values: Int, bytes: Int) throws {
    repeats += values + bytes / 16
    guard repeats <= 1_000_000 + 10 * (count - repeatedSlots) else {
      throw EspalierError(
        .limitExceeded,
        "its aliases multiply its values past the limit, of ten times their number and a million more"
      )
    }
    repeatedSlots += values
  }

  private func copy(_ index: Int) throws {
    let start = count
    let range = index..<end(of: index)
    try countRepeat(
      values: range.count,
      bytes: range.lazy.map(slot).reduce(0) { $0 + ($1.kind == .string ? Int($1.count) : 0) })
    for old in range {
      var slot = shifted(slot(old), by: start - index)
      if old == index { slot.key = nextKey }
      try InputLimit.source.check(2 * count + 2 << 20)
      try append(slot)
    }
    didAddValue()
  }

  private func end(of index: Int) -> Int {
    [.array, .object].contains(slot(index).kind) ? Int(slot(index).bound) : index + 1
  }

  private func items(of container: Int, before limit: Int) -> [Int] {
    Array(
      sequence(first: container + 1) { $0 < limit ? self.end(of: $0) : nil }.prefix { $0 < limit })
  }

  private func slot(_ index: Int) -> Slot {
    index < Self.firstAside ? Slot(index, in: slots.bytes) : aside[index - Self.firstAside]
  }

  @inline(__always)
  private func append(_ slot: Slot) throws {
    try slots.makeRoom(for: MemoryLayout<Slot>.size)
    slot.withBytes { slots.tail.append($0) }
    count += 1
  }

  @inline(__always)
  private func didAddValue() {
    nextKey = -1
    if !containers.isEmpty { containers[containers.count - 1].slot.count += 1 }
  }

  /// Ends the writing, and returns the slots and the text for reading.
  func finish() throws -> (slots: Spool, text: Spool) {
    for (index, slot) in late {
      try slot.withBytes { try slots.overwrite(from: index * MemoryLayout<Slot>.size, with: $0) }
    }
    try slots.finish()
    try text.finish()
    return (slots, text)
  }
}

extension Document.Slot {
  @inline(__always)
  init(_ index: Int, in slots: Bytes) {
    self = UnsafeRawBufferPointer(slots).loadUnaligned(
      fromByteOffset: index * MemoryLayout<Self>.size, as: Self.self)
  }

  @inline(__always)
  fileprivate func withBytes(_ body: (Bytes) throws -> Void) rethrows {
    try withUnsafeBytes(of: self) { try body($0.assumingMemoryBound(to: UInt8.self)) }
  }
}
