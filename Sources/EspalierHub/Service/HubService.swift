#if Hub
  import Espalier
  import EspalierHTTP
  import EspalierHubCore
  import Foundation

  /// The hub's routes. It is called on the event loop, and does all its work elsewhere.
  final class HubService: Sendable {
    private static let methods: [String: [String]] = [
      HubAPI.healthPath: ["GET", "HEAD"], HubAPI.syncPath: ["POST"], HubAPI.waitPath: ["GET"],
      HubAPI.accountPath: ["GET"], HubAPI.revocationPath: ["POST"], HubAPI.deletionPath: ["POST"],
    ].merging(TreeRequest.Action.allCases.map { (HubAPI.path(of: $0), ["POST"]) }) { first, _ in
      first
    }
    private static let tick: DispatchTimeInterval = .milliseconds(250)

    let storage: any HubStorage
    let limits: HubLimits
    let metrics: Metrics = Metrics()
    let writers: Writers
    let workers: WorkerPool = WorkerPool()
    let room: WaitingRoom
    private let origins: AllowedOrigins
    private let gatekeeper: Gatekeeper
    private let sweeper: DispatchQueue = DispatchQueue(label: "Hub.Sweeper")
    private nonisolated(unsafe) let timer: any DispatchSourceTimer

    init(storage: any HubStorage, limits: HubLimits, origins: AllowedOrigins, issuer: Issuer?)
      throws
    {
      self.storage = storage
      self.limits = limits
      self.origins = origins
      room = WaitingRoom(storage: storage, limits: limits)
      writers = try Writers(storage: storage, limits: limits, metrics: metrics) { [room] in
        room.hear($0)
      }
      gatekeeper = Gatekeeper(storage: storage, limits: limits, issuer: issuer, writers: writers)
      timer = DispatchSource.makeTimerSource(queue: sweeper)
      timer.setEventHandler { [weak self] in
        self?.room.sweep()
        self?.gatekeeper.sweep()
      }
      timer.schedule(deadline: .now() + Self.tick, repeating: Self.tick)
      timer.activate()
    }

    func handle(_ exchange: HTTPExchange) {
      exchange.refusingOnError { try route(exchange) }
    }

    /// Answers a request to the address for metrics, which has one route.
    func serveMetrics(_ exchange: HTTPExchange, connections: Int) {
      guard exchange.request.path == "/metrics", ["GET", "HEAD"].contains(exchange.request.method)
      else {
        return exchange.refuse(
          for: HTTPError(404, "notFound", "this address has only GET /metrics"))
      }
      gatekeeper.probe { [self] result in
        let isUp = if case .success = result { true } else { false }
        let text = metrics.text(connections: connections, waits: room.count, isDatabaseUp: isUp)
        exchange.respond(HTTPResponse(text: text, type: "text/plain; version=0.0.4; charset=utf-8"))
      }
    }

    func close() {
      timer.cancel()
      sweeper.sync {}
      gatekeeper.drain()
      workers.drain()
      writers.close()
      workers.drain()
      room.drain()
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
      if let answer = try origins.preflight(request, methods: allowed) {
        return exchange.respond(answer)
      }
      guard allowed.contains(request.method) else {
        throw HTTPError(
          405, "wrongMethod", "\(request.path) takes \(allowed[0])",
          headers: ["Allow": allowed.joined(separator: ", ")])
      }
      guard request.path != HubAPI.healthPath else {
        return gatekeeper.probe { result in
          exchange.refusingOnError {
            exchange.respond(try result.map { _ in HTTPResponse(json: ["status": "ok"]) }.get())
          }
        }
      }
      try gatekeeper.admit(exchange) { [self] caller in
        switch request.path {
        case HubAPI.waitPath: try wait(exchange, for: caller)
        case HubAPI.accountPath: exchange.respond(HTTPResponse(accountOf: caller))
        case HubAPI.revocationPath: revokeToken(exchange, of: caller)
        case HubAPI.deletionPath:
          work(on: exchange) { try self.deleteAccount(exchange, of: caller) }
        // To hand a small push to a worker would cost more than reading it.
        case HubAPI.syncPath
        where request.body.count < 2_000 && request.headers[.contentEncoding] == nil:
          try sync(exchange, for: caller)
        case HubAPI.syncPath: work(on: exchange) { try self.sync(exchange, for: caller) }
        default: work(on: exchange) { try self.serveTree(exchange, for: caller) }
        }
      }
    }

    /// Runs a request's job on a worker. `weight` is what there is to do besides reading the request, in bytes.
    func work(
      on exchange: HTTPExchange, weight: Int = 0, _ job: @escaping @Sendable () throws -> Void
    ) {
      workers.run(weight: exchange.request.body.count + weight) { exchange.refusingOnError(job) }
    }
  }
#endif
