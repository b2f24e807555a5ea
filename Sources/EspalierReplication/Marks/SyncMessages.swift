import EspalierBase

/// One round of a sync, from the side that started it. Encode it, carry it to the peer any way you
/// like, and hand it to `Store.response(to:)` there.
public struct SyncRequest: Codable, Hashable, Sendable {
  /// The wire format's version.
  package var version: Int
  /// A random value, which the response repeats.
  package var id: String
  /// Whose marks these are. A server checks this against whoever sent the request.
  public let user: String
  /// The kinds of change that the sender knows. The peer sends no others.
  package var kinds: [String]
  /// How much of the peer's log the sender has, or nil for none of it.
  package var cursor: String?
  /// The most changes to send back.
  package var limit: Int
  /// Changes for the peer.
  package var changes: [Change]

  package var fitsInBatch: Bool { (try? SyncFormat.check(batch: changes)) != nil }

  package func check() throws {
    try SyncFormat.check(version: version)
    try SyncFormat.check(batch: changes)
    guard limit >= 1 else {
      throw EspalierError(.invalidInput, "a request's limit must be at least 1")
    }
  }

  package init(
    id: String, user: String, kinds: [String], cursor: String?, limit: Int, changes: [Change]
  ) {
    version = SyncFormat.version
    self.id = id
    self.user = user
    self.kinds = kinds
    self.cursor = cursor
    self.limit = limit
    self.changes = changes
  }
}

/// A peer's answer to a ``SyncRequest``.
public struct SyncResponse: Codable, Hashable, Sendable {
  /// The wire format's version.
  package var version: Int
  /// The request's id.
  package var id: String
  /// The kinds of change that the peer knows. A request may carry no others.
  package var kinds: [String]
  /// Whether the request's cursor didn't fit the peer's log, which is therefore sent from its start.
  package var restarted: Bool
  /// Whether more of the log lies past `cursor`. With this or `restarted`, the request's changes
  /// were not taken.
  package var more: Bool
  /// How much of the peer's log the sender has, once it has stored `changes`.
  package var cursor: String
  /// The peer's clock, in milliseconds since 1970.
  package var time: Int64
  /// Changes for the sender.
  package var changes: [Change]

  /// The peer's half of the round. It throws for a response of another version, request or kind.
  package func answer(to request: SyncRequest) throws -> Answer<Change> {
    try SyncFormat.check(version: version)
    try SyncFormat.check(answered: id, sent: request.id)
    guard kinds.contains(Change.markKind) else {
      throw EspalierError(.invalidInput, "the peer doesn't take marks; sync with one that does")
    }
    return Answer(cursor: cursor, changes: changes, restarted: restarted, more: more)
  }
}

extension SyncResponse {
  init(to request: SyncRequest, _ answer: Answer<Change>, now: Int64) {
    self.init(
      version: SyncFormat.version, id: request.id, kinds: SyncFormat.kinds,
      restarted: answer.restarted, more: answer.more,
      cursor: answer.cursor, time: now, changes: answer.changes)
  }
}
