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
}

/// Carries a request to a peer, and brings its response back. A `Store` is one.
public protocol SyncTransport: Sendable {
  /// The peer's response. A request may safely be delivered more than once.
  ///
  /// - Complexity: The transport's own.
  func response(to request: SyncRequest) async throws -> SyncResponse
}

/// A transport that can also wait for the peer to have news, so that a store can be kept in sync
/// through it. A `Store` is one, which a server can forward both calls to.
public protocol LiveSyncTransport: SyncTransport {
  /// Returns when the peer may have changes for a user that lie past a cursor. It may return sooner,
  /// and should throw if its task is cancelled or its connection is lost.
  ///
  /// - Parameters:
  ///   - user: Whose marks are being synced.
  ///   - cursor: How much of the peer's log this side has.
  /// - Returns: What the peer's store returned, or nil if that is not known, as after a push
  ///   notification. With nil, a sync finds out.
  /// - Complexity: The transport's own.
  func waitForChanges(user: String, after cursor: String) async throws -> String?
}

/// A transport that carries synced trees too. A `Store` is one, which a server can forward to.
public protocol TreeSyncTransport: SyncTransport {
  /// The peer's response. A request may safely be delivered more than once.
  ///
  /// While a store is kept in sync, a request without a tree takes the place of
  /// ``LiveSyncTransport/waitForChanges(user:after:)``. The peer answers it only once it has news.
  ///
  /// - Complexity: The transport's own.
  func response(to request: TreeRequest) async throws -> TreeResponse
}
