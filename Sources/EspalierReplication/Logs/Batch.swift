/// As much of a log as one message holds.
package struct Batch<Entry: LogEntry> {
  package var changes: [Entry] = []
  /// The sequence number that it reaches.
  package var end: Int64
  package var hasMore: Bool = false
}

extension NumberedLog {
  /// Gathers entries until a message is full. With a limit of 0, it finds where the next one waits.
  ///
  /// The batch's end passes over the entries that are outside `stretch` or not wanted.
  package func batch(
    after start: Int64, limit: Int, within stretch: Range<Int64> = 1..<Int64.max,
    where isWanted: (Int64, Entry) -> Bool = { _, _ in true }
  ) throws -> Batch<Entry> {
    var batch = Batch<Entry>(end: try lastSequence())
    guard start < batch.end, !stretch.isEmpty else { return batch }
    var bytes = 0
    try scan(after: max(start, stretch.lowerBound - 1)) { sequence, change in
      guard stretch.contains(sequence) else { return false }
      guard isWanted(sequence, change) else { return true }
      bytes += change.bytes
      batch.hasMore =
        batch.changes.count >= min(limit, SyncFormat.batchChanges) || bytes > SyncFormat.batchBytes
      if batch.hasMore { batch.end = sequence - 1 } else { batch.changes.append(change) }
      return !batch.hasMore
    }
    return batch
  }

  /// Passes the whole log to `body`, a batch at a time.
  package func forEachBatch(limit: Int = .max, _ body: ([Entry]) throws -> Void) throws {
    var start: Int64 = 0
    while try start < lastSequence() {
      let batch = try batch(after: start, limit: limit)
      try body(batch.changes)
      start = batch.end
    }
  }
}
