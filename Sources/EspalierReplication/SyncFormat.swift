import EspalierBase

/// The version of the wire format, and the bounds of a batch.
package enum SyncFormat {
  /// The one version that this library speaks.
  package static let version: Int = 1
  /// The most changes in one message.
  package static let batchChanges: Int = 50_000
  /// The most bytes of ids and tree names in one message.
  package static let batchBytes: Int = 2 * 1_024 * 1_024

  package static let kinds: [String] = [Change.markKind]

  package static func check(version: Int) throws {
    guard version == Self.version else {
      throw EspalierError(
        .newerFormat,
        "the changes have format version \(version), and this Espalier knows only \(Self.version); upgrade the older side"
      )
    }
  }

  package static func check(batch: [Change]) throws {
    guard batch.count <= batchChanges, batch.reduce(0, { $0 + $1.textBytes }) <= batchBytes else {
      throw EspalierError(
        .limitExceeded,
        "a batch holds at most \(batchChanges) changes, with \(batchBytes) bytes of ids and tree names"
      )
    }
  }
}
