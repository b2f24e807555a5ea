import EspalierBase

/// A synced tree's base and log, as one transaction sees them.
package protocol TreeLog: NumberedLog where Entry == TreeChange {
  var origin: String { get }

  func manifest() throws -> BaseManifest

  /// The packed rows of a chunk of the base. It throws if none has that number.
  func chunk(_ number: Int) throws -> [UInt8]
}

extension TreeLog {
  /// Answers a fetch or a round of a sync. `merge` is given the request's changes, if they are to be taken.
  package func answer(_ request: TreeRequest, merge: ([TreeChange]) throws -> Void) throws
    -> TreeResponse
  {
    var response = TreeResponse(to: request)
    if request.action == .fetch, request.chunk == nil {
      response.manifest = try manifest()
      return response
    }
    guard try SyncFormat.required(request.origin, "origin") == origin else {
      return TreeResponse(refusing: request, for: .origin)
    }
    if request.action == .fetch, let number = request.chunk {
      response.rows = Base64(try chunk(number))
      return response
    }
    let offer = Offer(
      cursor: request.cursor, limit: request.limit ?? .max, changes: request.changes ?? [])
    return try TreeResponse(to: request, answer(offer, merge: merge))
  }
}
