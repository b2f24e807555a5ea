#if Hub
  import EspalierHubCore
  import Espalier
  import EspalierFormats
  import EspalierHTTP
  import Foundation

  /// The hub's routes. It is called on the event loop, and does all its work elsewhere.
  final class HubService: Sendable {
    private static let methods: [String: [String]] = [
      HubAPI.healthPath: ["GET", "HEAD"], HubAPI.syncPath: ["POST"], HubAPI.waitPath: ["GET"],
    ].merging(TreeRequest.Action.allCases.map { (HubAPI.path(of: $0), ["POST"]) }) { first, _ in
      first
    }
    private static let tick: DispatchTimeInterval = .milliseconds(250)

    let storage: any HubStorage
    let limits: HubLimits
    let writers: Writers
    private let rates: RateLimiter
    let workers: WorkerPool = WorkerPool()
    let room: WaitingRoom = WaitingRoom()
    private nonisolated(unsafe) let timer: any DispatchSourceTimer =
      DispatchSource.makeTimerSource()

    init(storage: any HubStorage, limits: HubLimits) throws {
      (self.storage, self.limits) = (storage, limits)
      writers = Writers(
        relay: try Relay(
          storage: storage, markLimit: limits.marks, treeLimit: limits.trees,
          treeByteLimit: limits.treeBytes))
      rates = RateLimiter(perSecond: limits.requestsPerSecond)
      timer.setEventHandler { [weak self] in self?.sweep() }
      timer.schedule(deadline: .now() + Self.tick, repeating: Self.tick)
      timer.activate()
    }

    func hasTokens() throws -> Bool { try !storage.tokens().isEmpty }

    func handle(_ exchange: HTTPExchange) {
      workers.run(weight: exchange.request.body.count) { [self] in
        do { try route(exchange) } catch { refuse(exchange, for: error) }
      }
    }

    /// Sends the waiting requests away. Others are still answered.
    func stop() {
      room.close()
    }

    func close() {
      timer.cancel()
      workers.drain()
      writers.drain()
      workers.drain()
    }

    private func route(_ exchange: HTTPExchange) throws {
      let request = exchange.request
      guard let allowed = Self.methods[request.path] else {
        throw HTTPError(
          404, "notFound",
          "there is no such route; the hub has \(Self.methods.keys.sorted().joined(separator: ", "))"
        )
      }
      exchange.note(route: request.path)
      guard allowed.contains(request.method) else {
        throw HTTPError(
          405, "wrongMethod", "\(request.path) takes \(allowed[0])",
          headers: ["Allow": allowed.joined(separator: ", ")])
      }
      switch request.path {
      case HubAPI.syncPath: try sync(exchange)
      case HubAPI.waitPath: try wait(exchange)
      case HubAPI.healthPath:
        try storage.requireInPlace()
        // Any read shows whether the store can be used.
        _ = try storage.user(forTokenHash: "")
        exchange.respond(HTTPResponse(json: ["status": "ok"]))
      default: try serveTree(exchange)
      }
    }

    func authenticate(_ exchange: HTTPExchange) throws -> (
      user: UserName, tokenHash: String
    ) {
      let words =
        exchange.request.authorization?.utf8.split(separator: UInt8(ascii: " ")).map(Substring.init)
        ?? []
      guard words.count == 2, words[0].lowercased() == "bearer" else { throw HTTPError.noToken }
      try storage.requireInPlace()
      let hash = Token.hash(String(words[1]))
      guard let user = try storage.user(forTokenHash: hash).map({ UserName($0) }) else {
        throw HTTPError.badToken
      }
      exchange.note(user: user.text)
      if let delay = rates.delay(for: user) {
        let seconds = delay.components.seconds + 1
        throw HTTPError(
          429, "tooManyRequests",
          "one user may make \(counted(limits.requestsPerSecond, "request")) a second; try again in \(seconds) s",
          headers: ["Retry-After": String(seconds)])
      }
      return (user, hash)
    }

    func require(_ claimed: String, toBe user: UserName) throws {
      guard UserName(claimed) != user else { return }
      throw HTTPError(
        403, "wrongUser",
        "the token is for the user \(quoted(user)), not \(quoted(claimed)); pass \(HubAPI.userFlag) \(quoted(user)), or use a token of \(quoted(claimed))"
      )
    }

    private func sync(_ exchange: HTTPExchange) throws {
      let user = try authenticate(exchange).user
      var request = try EspalierError.locating("this is not a sync request") {
        try exchange.request.body.withUnsafeBytes {
          try SyncRequest(json: $0.bindMemory(to: UInt8.self))
        }
      }
      try require(request.user, toBe: user)
      guard request.changes.count <= limits.batchChanges, request.fitsInBatch else {
        throw HTTPError(
          413, "batchTooLarge",
          "a request may hold \(counted(limits.batchChanges, "change")), with \(SyncFormat.batchBytes) bytes of ids and tree names; send fewer"
        )
      }
      request.limit = min(request.limit, limits.batchChanges)
      guard !request.changes.isEmpty else {
        return exchange.respond(HTTPResponse(try storage.answer(pull: request)))
      }
      writers.marks.submit(request, size: request.changes.count) { [self] result in
        switch result {
        case .failure(let error):
          refuse(exchange, for: error)
        case .success(let response):
          // The writer is kept from long encodings.
          if response.changes.count < 50 {
            exchange.respond(HTTPResponse(response))
          } else {
            workers.run(weight: response.changes.count * 100) {
              exchange.respond(HTTPResponse(response))
            }
          }
          if !response.more { room.announce(end: response.cursor, to: user) }
        }
      }
    }

    private func wait(_ exchange: HTTPExchange) throws {
      let (user, tokenHash) = try authenticate(exchange)
      let query = try exchange.request.queryItems()
      try require(query["user"] ?? user.text, toBe: user)
      guard let cursor = query["cursor"] else {
        throw HTTPError(400, "badRequest", "a wait needs the cursor of the last sync, as ?cursor=…")
      }
      let seconds =
        query["timeout"].map { Int($0) ?? -1 } ?? min(HubAPI.usualWait, limits.waitSeconds)
      guard (0...limits.waitSeconds).contains(seconds) else {
        throw HTTPError(
          400, seconds < 0 ? "badRequest" : "waitTooLong",
          "timeout must be a whole number of seconds, from 0 to \(limits.waitSeconds)")
      }
      try admit(
        WaitingRoom.Waiter(
          exchange: exchange, user: user, tokenHash: tokenHash, cursor: cursor,
          deadline: .now + .seconds(seconds)))
    }

    /// It joins before the store is read, so that no commit or revocation falls between the two.
    func admit(_ waiter: WaitingRoom.Waiter) throws {
      try room.add(waiter)
      waiter.exchange.endIfAbandoned()
      try recheck(waiter)
    }

    func recheck(_ waiters: [WaitingRoom.Waiter]) {
      workers.run(weight: waiters.count * 1_000) { [self] in
        for waiter in waiters {
          do { try recheck(waiter) } catch { refuse(waiter.exchange, for: error) }
        }
      }
    }

    private func recheck(_ waiter: WaitingRoom.Waiter) throws {
      guard try storage.user(forTokenHash: waiter.tokenHash) != nil else {
        throw HTTPError.badToken
      }
      let end = try storage.read(user: waiter.user.text) { try $0.end().description }
      let trees = try waiter.request?.trees?.map {
        try storage.position(of: $0.tree, for: waiter.user.text)
      }
      if end != waiter.cursor || trees != waiter.request?.trees || waiter.deadline <= .now {
        waiter.finish(at: end, trees: trees)
      }
    }

    /// Another program may have revoked a token, or synced with the hub's file.
    private func sweep() {
      room.sweep()
      writers.checkForOthers { [self] hasWritten in
        if hasWritten { recheck(room.all) }
      }
    }

    /// The cause of a fault of the hub's own goes to the log, and not to the client.
    func refuse(_ exchange: HTTPExchange, for error: any Error) {
      let refusal = HTTPError(error)
      if refusal.status >= 500, refusal.status != 507, !(error is HTTPError) {
        exchange.note(fault: "\(error)")
      }
      exchange.respond(refusal.response)
    }
  }
#endif
