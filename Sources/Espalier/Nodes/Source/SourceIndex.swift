/// Finds a source's nodes by id.
struct SourceIndex {
  private static let batchSize: Int = 256

  private let records: SourceRecords
  /// The preorder, if the nodes are numbered by their rank less one, and not by their index in the records.
  private let slots: [SourceShape.Slot]?
  private var numbers: TextIndex

  /// Indexes the records, and refuses a duplicate id.
  init(_ records: SourceRecords, slots: [SourceShape.Slot]? = nil) throws {
    self.records = records
    self.slots = slots
    numbers = TextIndex(capacity: records.count)
    for first in stride(from: 0, to: records.count, by: Self.batchSize) {
      let batch = first..<min(first + Self.batchSize, records.count)
      // With the hashes out of the way, the cache misses of several probes overlap.
      for (number, hash) in zip(batch, batch.map { record($0).id.quickHash() }) {
        if let earlier = numbers.find(hash, where: { record($0).id.equals(record(number).id) }) {
          throw EspalierError(
            .duplicateID,
            "\(records.place(record(number).line)): the id \(quoted(record(number).id.text)) is already used on "
              + "\(records.place(record(earlier).line)); give each node its own id")
        }
        numbers.insert(number, hash: hash)
      }
    }
  }

  func number(of id: Bytes) -> Int? {
    numbers.find(id.quickHash()) { record($0).id.equals(id) }
  }

  private func record(_ number: Int) -> SourceRecords.Record {
    records[slots.map { Int($0[number + 1].record) } ?? number]
  }
}
