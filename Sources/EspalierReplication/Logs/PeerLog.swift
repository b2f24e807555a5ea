/// One user's marks in a store that starts syncs.
package protocol Replica: Sendable {
  /// Its clock, in milliseconds since 1970.
  var now: Int64 { get }

  func read<Value>(_ body: (any DeviceLog) throws -> Value) throws -> Value

  /// All that `body` writes is durable once this returns, and none of it if this throws.
  func write<Value>(_ body: (any DeviceLog) throws -> Value) throws -> Value

  /// Runs work that waits for locks and the disk, which a task's thread must not.
  func offload<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws
    -> Value
}

/// A log that also remembers how far its syncs with each peer have come.
package protocol DeviceLog: MarkLog {
  func progress(with peer: String) throws -> PeerProgress
  func save(_ progress: PeerProgress, with peer: String) throws
}

/// How far the syncs with one peer have come. The two parts are only ever saved together.
package struct PeerProgress: Equatable, Sendable {
  /// How much of the peer's log this side has.
  package var cursor: String?
  /// How much of this side's log the peer has.
  package var sent: Int64

  package init(cursor: String? = nil, sent: Int64 = 0) {
    self.cursor = cursor
    self.sent = sent
  }
}
