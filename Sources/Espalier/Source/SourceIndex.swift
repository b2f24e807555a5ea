/// Finds a source's records by id. A `Dictionary` would need a copy of every id.
struct SourceIndex {
  private let records: SourceRecords
  /// Open addressing. A slot holds the top half of the hash, then the record's index plus one.
  private var slots: [UInt64]

  /// Refuses a duplicate id.
  init(_ records: SourceRecords) throws {
    self.records = records
    var capacity = 16
    while capacity < records.count + records.count / 2 { capacity *= 2 }
    slots = [UInt64](repeating: 0, count: capacity)
    // With the hashes out of the way, the cache misses of several probes overlap.
    let hashes = (0..<records.count).map { Self.hash(records[$0].id) }
    for (index, hash) in hashes.enumerated() {
      let record = records[index]
      let probe = probe(record.id, hash: hash)
      if let first = probe.record {
        throw EspalierError(
          .duplicateID,
          "\(records.place(record.line)): the id \(quoted(record.id.text)) is already used on "
            + "\(records.place(records[first].line)); give each node its own id")
      }
      slots[probe.slot] = probe.tag | UInt64(index + 1)
    }
  }

  func index(of id: Bytes) -> Int? {
    probe(id, hash: Self.hash(id)).record
  }

  private struct Probe {
    let slot: Int
    let tag: UInt64
    let record: Int?
  }

  private static func hash(_ id: Bytes) -> Int {
    var hasher = Hasher()
    hasher.combine(bytes: UnsafeRawBufferPointer(id))
    return hasher.finalize()
  }

  private func probe(_ id: Bytes, hash: Int) -> Probe {
    let tagMask: UInt64 = 0xFFFF_FFFF_0000_0000
    let tag = UInt64(truncatingIfNeeded: hash) & tagMask
    var slot = hash & (slots.count - 1)
    while slots[slot] != 0 {
      let index = Int(slots[slot] & ~tagMask) - 1
      if slots[slot] & tagMask == tag, records[index].id.equals(id) {
        return Probe(slot: slot, tag: tag, record: index)
      }
      slot = (slot + 1) & (slots.count - 1)
    }
    return Probe(slot: slot, tag: tag, record: nil)
  }
}
