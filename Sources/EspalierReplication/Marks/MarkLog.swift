import EspalierBase

/// One user's change log, as one transaction sees it. A mark has only the entry of its last
/// change.
package protocol MarkLog: NumberedLog {
  /// Visits the entries after `sequence` in order, while `body` returns true. It leaves out the
  /// marks that a newer mark on their whole tree has replaced.
  func scan(after sequence: Int64, while body: (Int64, Change) throws -> Bool) throws

  /// Keeps the newer of each change and the mark that is there. The transaction must be a write.
  func merge(_ changes: [Change]) throws -> MergeOutcome
}

/// The marks of one flag in one tree.
struct Lane: Hashable {
  /// Held as an id, to be compared by its bytes.
  let tree: NodeID
  let flag: Flag

  init(of change: Change) {
    tree = NodeID(change.tree)
    flag = change.flag
  }
}

/// Some lanes, and the stretch of a log that holds their entries.
struct LogPart {
  var lanes: Set<Lane> = []
  var first: Int64 = .max
  var last: Int64 = 0

  mutating func formUnion(_ other: LogPart) {
    lanes.formUnion(other.lanes)
    first = min(first, other.first)
    last = max(last, other.last)
  }
}

package struct MergeOutcome {
  /// The entries that are equal to a change, whether the merge wrote them or they were there.
  package var sequences: [Int64] = []
  /// How many of the changes name a node that the store lacks.
  package var withoutNode: Int = 0
  /// How many are of a flag that the store leaves out of sync.
  package var leftOut: Int = 0

  package init() {}
}

/// As much of a log as one message holds.
struct Batch {
  var changes: [Change] = []
  /// The sequence number that it reaches.
  var end: Int64
  var hasMore: Bool = false
}

extension MarkLog {
  func batch(
    after start: Int64, in part: LogPart? = nil, skipping known: Set<Int64> = [], limit: Int
  ) throws -> Batch {
    var batch = Batch(end: try lastSequence())
    guard start < batch.end else { return batch }
    var bytes = 0
    try scan(after: max(start, (part?.first ?? 1) - 1)) { sequence, change in
      guard sequence <= part?.last ?? .max else { return false }
      guard !known.contains(sequence), part?.lanes.contains(Lane(of: change)) ?? true else {
        return true
      }
      bytes += change.textBytes
      batch.hasMore =
        batch.changes.count >= min(limit, SyncFormat.batchChanges) || bytes > SyncFormat.batchBytes
      if batch.hasMore { batch.end = sequence - 1 } else { batch.changes.append(change) }
      return !batch.hasMore
    }
    return batch
  }
}
