#if Hub
  import Espalier
  import EspalierCommandLine
  import EspalierHTTP
  import Foundation

  extension Option {
    fileprivate static let listen: Option = Option(
      name: "listen", value: "HOST:PORT",
      help: "Where to listen (127.0.0.1:7420); port 0 takes any that is free")
  }

  extension Command {
    static let serve: Command = Command(
      name: "serve", summary: "Relay marks and trees between devices over HTTP, until SIGTERM",
      details: "It prints its URL, and then logs a line for each request on standard error.",
      options: [.listen] + HubLimits.options, example: "espalier-hub serve --db hub.db"
    ) { invocation in
      let limits = try HubLimits(invocation.arguments)
      let (host, port) = try invocation.arguments.address()
      let log = RequestLog()
      defer { log.finish() }
      // The port is taken first, so that a hub that can't start leaves no store behind.
      let server = try HTTPServer(host: host, port: port, limits: limits, log: log)
      let service = try HubService(storage: invocation.hubStorage(.serve), limits: limits)
      if try !service.hasTokens() {
        Terminal.note(
          "\(invocation.storePath) has no tokens, so no device can sync; `espalier-hub token create` makes one"
        )
      }
      if !HubClient.isLoopback(host) {
        Terminal.note(
          "other machines can reach this hub over plain HTTP; put a TLS proxy before it")
      }
      let url = "http://\(host.contains(":") ? "[\(host)]" : host):\(server.port)"
      try invocation.printer.text(
        (invocation.printer.usesJSON ? "" : "listening on ") + url, key: "url")
      try invocation.output.flush()
      defer { service.close() }
      try server.run(handle: service.handle, onStop: service.stop)
    }
  }

  extension Arguments {
    fileprivate func address() throws -> (host: String, port: UInt16) {
      let text = value(.listen) ?? "127.0.0.1:7420"
      guard let colon = text.lastIndex(of: ":"), colon != text.startIndex,
        let port = UInt16(text[colon...].dropFirst())
      else { throw misuse("--listen takes HOST:PORT, such as 127.0.0.1:7420, not \(quoted(text))") }
      return (text[..<colon].trimmingCharacters(in: CharacterSet(charactersIn: "[]")), port)
    }
  }
#endif
