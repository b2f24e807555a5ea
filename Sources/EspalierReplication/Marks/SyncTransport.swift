/// Carries a request to a peer, and brings its response back. A `Store` is one.
public protocol SyncTransport: Sendable {
  /// The peer's response. A request may safely be delivered more than once.
  func response(to request: SyncRequest) async throws -> SyncResponse

  /// The most changes to send, or ask for, in one message. The default leaves that to the store's options.
  var batchSize: Int { get }
}

extension SyncTransport {
  /// The default size, which sets no limit of the transport's own.
  public var batchSize: Int { .max }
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
  func waitForChanges(user: String, after cursor: String) async throws -> String?
}

/// A transport that carries synced trees too. A `Store` is one, which a server can forward to.
public protocol TreeSyncTransport: SyncTransport {
  /// The peer's response. A request may safely be delivered more than once.
  ///
  /// A request without a tree asks which trees have changed. While a store is kept in sync, it takes the place of
  /// ``LiveSyncTransport/waitForChanges(user:after:)``, and the peer answers it only once it has news.
  func response(to request: TreeRequest) async throws -> TreeResponse
}

/// A peer that lists a user's trees and has a name of its own, such as the `HubClient` of `EspalierHTTP`.
public protocol SyncPeer: LiveSyncTransport, TreeSyncTransport {
  /// The name under which a store remembers how far it has come with this peer.
  var name: String { get }
}
