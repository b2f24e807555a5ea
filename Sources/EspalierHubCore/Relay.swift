import EspalierBase
import EspalierReplication

/// A hub's one writer. It answers many requests in one durable commit, and holds each user to a
/// quota. Only one thread may use it at a time.
package final class Relay {
  private let storage: any HubStorage
  private let writer: any HubWriter
  private var quota: Quota

  package init(storage: any HubStorage, markLimit: Int, treeLimit: Int) throws {
    (self.storage, writer) = (storage, try storage.makeWriter())
    quota = Quota(markLimit: markLimit, treeLimit: treeLimit)
  }

  /// A request that is refused leaves the others alone. If it throws, nothing was stored.
  package func answer(_ requests: [SyncRequest]) throws -> [Result<SyncResponse, EspalierError>] {
    do { return try writer.commit { try requests.map(answer) } } catch {
      quota.forgetAll()
      throw error
    }
  }

  /// Whether anything else has written to the storage since the last call.
  package func hasOtherCommits() throws -> Bool {
    guard try writer.hasOtherCommits() else { return false }
    quota.forgetAll()
    return true
  }

  private func answer(_ request: SyncRequest) throws -> Result<SyncResponse, EspalierError> {
    do {
      try request.check()
      return .success(
        try writer.attempt(user: request.user) { log in
          try quota.admit(request, to: log) { try log.answer(request, now: storage.now) }
        })
    } catch let error as EspalierError {
      quota.forget(user: request.user)
      return .failure(error)
    }
  }
}

extension HubStorage {
  /// Answers a request that brings no changes, and so needs no writer.
  package func answer(pull request: SyncRequest) throws -> SyncResponse {
    try request.check()
    return try read(user: request.user) { try $0.answer(request, now: now) }
  }
}
