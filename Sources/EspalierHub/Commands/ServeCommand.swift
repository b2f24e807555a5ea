#if Hub
  import Espalier
  import EspalierCommandLine
  import EspalierHubCore
  import Foundation

  extension Option {
    fileprivate static let listen: Option = Option(
      name: "listen", value: "HOST:PORT",
      help: "Where to listen (127.0.0.1:7420); port 0 takes any that is free")
    fileprivate static let metrics: Option = Option(
      name: "metrics", value: "HOST:PORT", help: "Also serve Prometheus metrics there, at /metrics")
    fileprivate static let jwks: Option = Option(
      name: "jwks", value: "PATH|URL", offering: .files,
      help: "Also take JWTs that are signed with these keys; their sub is the user")
    fileprivate static let issuer: Option = Option(
      name: "issuer", value: "ISS", help: "With --jwks: the iss that they must have")
    fileprivate static let audience: Option = Option(
      name: "audience", value: "AUD", help: "With --jwks: the aud that they must have")
    fileprivate static let allowOrigin: Option = Option(
      name: "allow-origin", value: "ORIGIN", repeats: true,
      help: "Let pages from there call the hub; may be repeated")
  }

  extension Command {
    static let serve: Command = Command(
      name: "serve", summary: "Relay marks and trees between devices over HTTP, until SIGTERM",
      details: """
        It prints its URL, and then logs a line for each request on standard error. --db is a file, or a
        postgresql:// URL, which any number of hubs may share.
        """,
      options: [.listen, .metrics, .allowOrigin, .jwks, .issuer, .audience, .notifyDB]
        + HubLimits.options,
      example: "espalier-hub serve --db hub.db"
    ) { invocation in
      let arguments = invocation.arguments
      let limits = try HubLimits(arguments)
      let origins = try arguments.origins()
      let issuer = try arguments.issuer()
      let loop = try EventLoop()
      let address =
        try arguments.address(.listen)
        ?? Listener.Address(host: "127.0.0.1", port: 7_420, option: .listen)
      // The ports are taken first, so that a hub that can't start leaves no store behind.
      let server = try HTTPServer(at: address, limits: limits, on: loop)
      let monitor = try arguments.address(.metrics).map {
        try HTTPServer(at: $0, limits: .ofMetrics, on: loop)
      }
      let storage = try invocation.hubStorage(.serve)
      try storage.checkAtStart(needsTokens: issuer == nil)
      if !isLoopback(address.host) {
        Terminal.note(
          "other machines can reach this hub over plain HTTP; put a TLS proxy before it")
      }
      let log = RequestLog()
      defer { log.finish() }
      let service = try HubService(
        storage: storage, limits: limits, origins: origins, issuer: issuer)
      defer { service.close() }
      // The service must go when this returns: closing the store folds its log into the file.
      server.origins = origins
      server.handle = { [unowned service] in service.handle($0) }
      server.report = { [metrics = service.metrics] entry, status in
        log.add(entry, status: status)
        metrics.add(entry, status: status)
      }
      monitor?.handle = { [unowned service] in
        service.serveMetrics($0, connections: server.admitted)
      }
      let grace = Event(on: loop, action: loop.stop)
      let signals = loop.onEndingSignals { [unowned service] in
        guard !server.isStopping else { return }
        service.room.close()
        grace.add(after: .seconds(10))
        server.stop()
      }
      try invocation.announce(
        server.address.url, metrics: monitor.map { $0.address.url + "/metrics" })
      try withExtendedLifetime((signals, monitor), loop.run)
    }
  }

  extension HubStorage {
    /// Throws for a fault that only the operator can mend. A database that is down or locked is waited
    /// for, since a supervisor such as systemd soon gives up on a program that keeps exiting.
    fileprivate func checkAtStart(needsTokens: Bool) throws {
      do {
        guard try !hasTokens(), needsTokens else { return }
        Terminal.note(
          "the hub has no tokens, so no device can sync; `espalier-hub token create` makes one")
      } catch let error as EspalierError where error.code == .unreachable || error.code == .busy {
        Terminal.note("the hub answers 503 until its database is up: \(Advice.message(for: error))")
      }
    }
  }

  extension HubLimits {
    fileprivate static let ofMetrics: HubLimits = HubLimits(bodyBytes: 1 << 10, connections: 32)
  }

  extension Invocation {
    fileprivate func announce(_ url: String, metrics: String?) throws {
      if printer.usesJSON, let metrics {
        try printer.record(["url": url, "metrics": metrics])
      } else {
        try printer.text((printer.usesJSON ? "" : "listening on ") + url, key: "url")
        if let metrics { try output.line("metrics at \(metrics)") }
      }
      try output.flush()
    }
  }

  extension Arguments {
    fileprivate func address(_ option: Option) throws -> Listener.Address? {
      guard let text = value(option) else { return nil }
      guard let colon = text.lastIndex(of: ":"), colon != text.startIndex,
        let port = UInt16(text[colon...].dropFirst())
      else {
        throw misuse(
          "--\(option.name) takes HOST:PORT, such as 127.0.0.1:7420, not \(quoted(text))")
      }
      return Listener.Address(
        host: text[..<colon].trimmingCharacters(in: CharacterSet(charactersIn: "[]")), port: port,
        option: option)
    }

    fileprivate func issuer() throws -> Issuer? {
      guard [Option.jwks, .issuer, .audience].contains(where: has) else { return nil }
      guard let keys = value(.jwks), let name = value(.issuer), let audience = value(.audience)
      else {
        throw misuse("--jwks, --issuer and --audience go together")
      }
      let source = try KeySource(keys)
      return try runToEnd { try await Issuer(name: name, audience: audience, source: source) }
    }

    fileprivate func origins() throws -> AllowedOrigins {
      var origins = AllowedOrigins()
      for text in all(.allowOrigin) where !origins.insert(text) {
        throw misuse(
          "--allow-origin takes one scheme and host with no path, such as https://app.example.org, or *; not \(quoted(text))"
        )
      }
      return origins
    }
  }
#endif
