import EspalierBase

/// The version of the wire format, and the bounds of a batch.
package enum SyncFormat {
  /// The one version that this library speaks.
  package static let version: Int = 1
  /// The form of a synced tree's changes. Release 1.1 had the first.
  package static let treeFormat: Int = 2
  /// The most changes in one message.
  package static let batchChanges: Int = 50_000
  /// The most bytes of ids and tree names in one message.
  package static let batchBytes: Int = 2 * 1_024 * 1_024
  /// The most bytes in a cursor. That of a folder has 12 for each file of a log.
  package static let cursorBytes: Int = 256 << 10

  package static func check(version: Int) throws {
    guard version == Self.version else {
      throw EspalierError(
        .newerFormat,
        "the changes have format version \(version), and this Espalier knows only \(Self.version); upgrade the older side"
      )
    }
  }

  package static func check(batch: [some LogEntry]) throws {
    try checkBatch(count: batch.count, bytes: batch.reduce(0) { $0 + $1.bytes })
  }

  package static func checkBatch(count: Int, bytes: Int) throws {
    guard count <= batchChanges, bytes <= batchBytes else {
      throw EspalierError(
        .limitExceeded,
        "a batch holds at most \(batchChanges) changes, with \(batchBytes) bytes of ids, names and values"
      )
    }
  }

  /// Reads a stamp as the wire format spells it, and refuses one that is out of range.
  package static func stamp(_ text: String) throws -> Int64 {
    let stamp = text.utf8.first == UInt8(ascii: "+") ? 0 : Int64(text) ?? 0
    guard stamp > 0, stamp < 1 << 62 else {
      throw EspalierError(
        .invalidInput, "the stamp \(quoted(text)) is not a number from 1 to 2^62 - 1")
    }
    return stamp
  }

  package static func makeRequestID() -> String {
    String(UInt64.random(in: 0...UInt64.max), radix: 16)
  }

  package static func check(answered id: String, sent: String?) throws {
    guard id == sent else {
      throw EspalierError(
        .invalidInput, "the peer answered another request than the one sent; sync again")
    }
  }

  /// Refuses a sync that is stuck. More than five restarts mean a peer that keeps being replaced, or is broken.
  package static func requireProgress(_ hasMoved: Bool, restarts: Int) throws {
    guard hasMoved, restarts <= 5 else {
      throw EspalierError(
        .invalidInput, "the sync is making no progress: the peer keeps going back in its log")
    }
  }
}
