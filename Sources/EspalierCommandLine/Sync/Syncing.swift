import Espalier

extension Option {
  package static let watch: Option = Option(name: "watch", help: "Keep syncing, until interrupted")
  package static let tokenFile: Option = Option(
    name: "token-file", value: "PATH", offering: .files,
    help: "The file with a hub's token (or set $ESPALIER_TOKEN)")
  package static let allowHTTP: Option = Option(
    name: "allow-http", help: "Send the token to another machine without TLS")
  package static let caFile: Option = Option(
    name: "ca-file", value: "PATH", offering: .files,
    help: "Trust the certificate authorities in this PEM file, in place of the system's")
  package static let hubOptions: [Option] = [tokenFile, allowHTTP, caFile]
}

extension Command {
  /// `sync`, which both programs have: `espalier` hands a URL over to `espalier-hub`.
  package static func syncing(
    takesPaths: Bool, _ run: @escaping @Sendable (Invocation) throws -> Void
  ) -> Command {
    Command(
      name: "sync",
      summary:
        "Exchange the user's marks with \(takesPaths ? "another store or " : "")a hub, in both directions",
      details: (takesPaths ? "PEER is a store's path, or a hub's URL.\n" : "") + """
        What is open and selected is synced, for all trees. The nodes are not: import the same source
        on each device, or start from a copy of the file.
        """,
      operands: Operands(
        usage: takesPaths ? "PEER" : "URL", count: 1...1, offering: takesPaths ? .files : .nothing),
      options: [.watch] + Option.hubOptions,
      example:
        "\(takesPaths ? "espalier" : "espalier-hub") sync https://hub.example.org --user ana --token-file token --watch",
      run: run)
  }
}

extension Invocation {
  package func report(_ summary: SyncSummary, countsSent: Bool = true, warns: Bool = true) throws {
    try printer.figures(
      countsSent
        ? ["sent": summary.sent, "received": summary.received] : ["received": summary.received],
      separator: ", ")
    if summary.receivedWithoutNode > 0, !printer.usesJSON {
      try output.line(
        "marks for nodes that this store lacks: \(summary.receivedWithoutNode); they take effect when the nodes arrive"
      )
    }
    if warns, let warning = summary.clockWarning { Terminal.note(warning) }
  }
}

extension SyncSummary {
  var clockWarning: String? {
    let days = max(clockLead, clockLag) / .seconds(86_400)
    guard days > 1 else { return nil }
    return
      "a peer's clock is \(counted(Int(days), "day")) \(clockLead > clockLag ? "ahead of" : "behind") this one; flags still follow the last action, but set the wrong clock right"
  }
}
