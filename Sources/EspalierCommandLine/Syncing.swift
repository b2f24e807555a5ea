import Espalier

extension Option {
  package static let watch: Option = Option(name: "watch", help: "Keep syncing, until interrupted")
  package static let tokenFile: Option = Option(
    name: "token-file", value: "PATH", offering: .files,
    help: "The file with a hub's token (or set $ESPALIER_TOKEN)")
  package static let allowHTTP: Option = Option(
    name: "allow-http", help: "Send the token to another machine without TLS")
}

extension Command {
  /// `sync`, which both programs have: `espalier` hands a URL over to `espalier-hub`.
  package static func syncing(_ run: @escaping @Sendable (Invocation) throws -> Void) -> Command {
    Command(
      name: "sync",
      summary: "Exchange the user's marks with another store or a hub, in both directions",
      details: """
        PEER is a store's path, or a hub's URL. What is open and selected is synced, for all trees. The
        nodes are not: import the same source on both sides, or start from a copy of the file.
        """,
      operands: Operands(usage: "PEER", count: 1...1, offering: .files),
      options: [.watch, .tokenFile, .allowHTTP],
      example: "espalier sync https://hub.example.org --user ana --token-file token --watch",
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
    if warns, summary.daysAhead > 1 {
      Terminal.note(
        "a peer's clock is \(counted(Int(summary.daysAhead), "day")) ahead of this one; flags still follow the last action, but set the wrong clock right"
      )
    }
  }
}

extension SyncSummary {
  var daysAhead: Double { clockLead / .seconds(86_400) }
}
