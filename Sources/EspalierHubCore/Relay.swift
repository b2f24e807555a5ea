import Dispatch
import EspalierBase
import EspalierReplication

/// A hub's one writer. It answers many requests in one durable commit, and holds each user to a
/// quota. Only one thread may use it at a time.
package final class Relay {
  let storage: any HubStorage
  let writer: any HubWriter
  /// Is told after a commit whose devices have news, other than by a push of marks.
  package var didChange: (Set<Topic>) -> Void = { _ in }
  private var quota: Quota
  private let treeQuota: TreeQuota
  /// The users who have lost marks along with forgotten ids, and whose logs have yet to move on.
  private var usersWithGaps: Set<ExactText> = []

  package init(storage: any HubStorage, markLimit: Int, treeLimit: Int, treeByteLimit: Int = .max)
    throws
  {
    treeQuota = TreeQuota(byteLimit: treeByteLimit, treeLimit: treeLimit)
    self.storage = storage
    writer = try storage.makeWriter()
    quota = Quota(markLimit: markLimit, treeLimit: treeLimit)
  }

  /// Answers pushes in one commit. One that is refused leaves the others alone. If it throws, nothing
  /// was stored.
  ///
  /// `tokenHashes` has the token of each request that came from a client. It is checked in this commit,
  /// since it may have been revoked, and its user removed, while the request was in a queue.
  package func answer(_ requests: [SyncRequest], tokenHashes: [String] = []) throws
    -> [Result<SyncResponse, EspalierError>]
  {
    do {
      return try writer.commit {
        let holders = try writer.prepare(
          for: requests.map { ($0.user, $0.changes) }, tokenHashes: tokenHashes)
        return try answer(requests, unlessRevoked: holders, by: answer)
      }
    } catch {
      quota.forgetAll()
      throw error
    }
  }

  /// Answers requests about trees in one commit, as it does pushes of marks.
  package func answer(_ requests: [TreeRequest], tokenHashes: [String] = []) throws
    -> [Result<TreeResponse, EspalierError>]
  {
    let users = try requests.flatMap(usersToLock)
    var topics: Set<Topic> = []
    let answers = try writer.commit {
      let holders = try writer.lock(users, tokenHashes: tokenHashes)
      let answers = try answer(requests, unlessRevoked: holders) {
        try answer($0, telling: &topics)
      }
      try writer.announce(topics)
      return answers
    }
    didChange(topics)
    // The commit stands. If the logs can't be moved now, the next one tries again.
    try? moveLogsPastGaps()
    return answers
  }

  /// Has `hear` told of other programs' writes. The relay must be used only on `queue` meanwhile.
  package func follow(on queue: DispatchQueue, _ hear: @escaping @Sendable (HubNews) -> Void)
    -> any Follower
  {
    writer.follow(on: queue, hear)
  }

  /// Forgets the quota's counts, for when another program may have done more than add to the logs.
  package func forgetCounts() {
    quota.forgetAll()
  }

  /// Moves on the logs that have lost marks. Otherwise a cursor from after the loss would fit a backup from before it,
  /// and its device would never get them. That takes a commit of its own, so that all locks are taken in one order.
  private func moveLogsPastGaps() throws {
    guard !usersWithGaps.isEmpty else { return }
    let users = usersWithGaps.map(\.text)
    try writer.commit {
      _ = try writer.lock(users)
      for user in users {
        quota.forget(user: user)
        try writer.attempt(user: user) { try $0.skipEntry() }
      }
    }
    usersWithGaps = []
  }

  private func answer<Request, Response>(
    _ requests: [Request], unlessRevoked holders: [String?],
    by answer: (Request) throws -> Result<Response, EspalierError>
  ) throws -> [Result<Response, EspalierError>] {
    try requests.enumerated().map { index, request in
      let isRevoked = index < holders.count && holders[index] == nil
      return try isRevoked
        ? .failure(EspalierError(.unauthorized, "the token was revoked")) : answer(request)
    }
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

  /// The users whose rows a request may change, or who must not be removed meanwhile.
  private func usersToLock(for request: TreeRequest) throws -> [String] {
    let address = request.address
    var users = [address.owner.text, request.user]
    if request.action == .delete { users += try HubRemovals.users(of: address, in: storage) }
    if let member = request.member,
      try storage.read(treesOf: address.owner.text, { try $0.knows(user: member) })
    {
      users.append(member)
    }
    return users
  }

  private func answer(_ request: TreeRequest, telling topics: inout Set<Topic>) throws -> Result<
    TreeResponse, EspalierError
  > {
    let effects = TreeEffects()
    let response: TreeResponse
    do {
      try request.check()
      response = try writer.attempt(treesOf: request.address.owner.text) {
        try TreeKeeper(
          request: request, owned: $0, now: storage.now, quota: treeQuota, effects: effects
        ).answer()
      }
    } catch let refusal as TreeQuota.NoRoom {
      return .success(TreeResponse(refusing: request, for: .quota, refusal.message))
    } catch let error as EspalierError {
      return .failure(error)
    }
    // These take several attempts, so a failure must end the whole commit.
    let removals = HubRemovals(storage: storage, writer: writer, effects: effects)
    if effects.ending == .left { try removals.leave(request.address, user: request.user) }
    if effects.ending == .deleted { try removals.removeTree(at: request.address, for: .deleted) }
    usersWithGaps.formUnion(effects.usersWithGaps)
    topics.formUnion(effects.topics)
    return .success(response)
  }
}

extension HubStorage {
  /// Answers a request that brings no changes, and so needs no writer.
  package func answer(pull request: SyncRequest) throws -> SyncResponse {
    try request.check()
    return try read(user: request.user) { try $0.answer(request, now: now) }
  }
}
