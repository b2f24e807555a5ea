import Dispatch

/// A series of requests to a peer, from the side that starts it: a sync of marks or of a tree, or a join.
/// It knows no transport.
package protocol Dialogue: Sendable {
  associatedtype Request: Equatable, Sendable
  associatedtype Response: Sendable

  /// What to send next, or nil at the end.
  var request: Request? { get }

  /// What will most likely be sent after that, and changes nothing. The peer is asked for it while the
  /// first response is being stored.
  var upcoming: Request? { get }

  /// Takes the response to `request`. If it throws, the dialogue is over.
  mutating func receive(_ response: Response) throws

  /// Goes on after a peer had no room for `request`, or else throws that refusal.
  mutating func recover(from refusal: EspalierError) throws
}

/// The driver, which takes any dialogue to its end.
extension Dialogue {
  package var upcoming: Request? { nil }

  /// Talks to a store on this device, which never lacks room, on the caller's thread.
  mutating func run(asking peer: @escaping @Sendable (Request) throws -> Response) throws {
    var ready: Response?
    while let request {
      let response = try ready ?? peer(request)
      ready = nil
      guard let upcoming else {
        try receive(response)
        continue
      }
      let group = DispatchGroup()
      let early = Locked<Result<Response, any Error>?>(nil)
      DispatchQueue.global().async(group: group) {
        early.withLock { $0 = Result { try peer(upcoming) } }
      }
      defer { group.wait() }
      try receive(response)
      if self.request == upcoming {
        group.wait()
        ready = try early.withLock { try $0?.get() }
      }
    }
  }

  /// Talks through a transport, and stores each response off the task's thread.
  mutating func run(
    on database: Database, asking peer: @escaping @Sendable (Request) async throws -> Response
  ) async throws {
    var ready: Response?
    while let request {
      try Task.checkCancellation()
      let response: Response
      do {
        response = if let ready { ready } else { try await peer(request) }
      } catch let refusal as EspalierError where refusal.isRefusalForRoom {
        try await update(on: database) { try $0.recover(from: refusal) }
        continue
      }
      let upcoming = upcoming
      async let early: Response? = upcoming.mapAwaiting(peer)
      try await update(on: database) { try $0.receive(response) }
      ready = self.request == upcoming ? try await early : nil
    }
  }

  /// Takes a step on the store's own queue, since it waits for locks and the disk.
  mutating func update(
    on database: Database, _ step: @escaping @Sendable (inout Self) throws -> Void
  )
    async throws
  {
    self = try await database.offload { [self] in
      var next = self
      try step(&next)
      return next
    }
  }
}

extension Optional where Wrapped: Sendable {
  fileprivate func mapAwaiting<Value>(_ transform: @Sendable (Wrapped) async throws -> Value)
    async throws -> Value?
  {
    guard let self else { return nil }
    return try await transform(self)
  }
}
