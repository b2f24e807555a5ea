import Espalier

extension Option {
  package static let joinReplacing: Option = Option(
    name: "replace",
    help: "For join: drop the nodes that are here, with any edits that were not sent")
  package static let joinMerging: Option = Option(
    name: "merge",
    help:
      "For join: keep those whose ids the peer never had, and list other differences as conflicts")
  package static let ofJoin: [Option] = [joinReplacing, joinMerging] + hubOptions
}

extension Command {
  /// Declares `share`, which both programs have: `espalier` hands it over to `espalier-hub`.
  package static func sharing(_ run: @escaping @Sendable (Invocation) throws -> Void) -> Command {
    Command(
      name: "share", summary: "Give a user a role in a synced tree on a hub, or list its members",
      details: """
        A writer sends and receives changes, and a reader only receives them. Only the owner sets roles,
        once a sync has brought the tree to the hub. Others then join it as OWNER/NAME.
        """,
      operands: Operands(usage: "URL [USER reader|writer|none]", count: 1...3),
      options: Option.hubOptions,
      example: "espalier share https://hub.example.org bo writer --user ana --token-file token",
      run: run)
  }
}

extension Invocation {
  /// Runs a join on the store, which is created if need be, and prints the outcome. `answer` asks the peer
  /// first, so that a refusal leaves no new store behind. After that the store must stay, for a join that is
  /// cut off to resume. `path` is the peer's, or nil for a hub.
  package func join(
    from path: String?, asking answer: (TreeRequest) throws -> TreeResponse,
    _ join: (UserTree, JoinMode, @escaping @Sendable (Double) throws -> Void) throws -> String
  ) throws {
    guard !arguments.has(.joinReplacing) || !arguments.has(.joinMerging) else {
      throw arguments.misuse("give only one of --replace and --merge")
    }
    guard !arguments.has(.force) else {
      throw arguments.misuse(
        "a join has no use for --force; --replace drops the nodes that are here")
    }
    let mode: JoinMode =
      arguments.has(.joinMerging) ? .merge : arguments.has(.joinReplacing) ? .replace : .keep
    let request = TreeRequest(.fetch, user: user, tree: treeName)
    try answer(request).accepted(for: request)
    try creatingStore { try $0.database.limitAccess(toThatOf: path) }
    var lostCount = 0
    let origin = try untilInterrupted(.write) { store in
      let origin = try ProgressBar.run("Joining") { progress in
        try join(tree(in: store), mode) { fraction in
          guard !Interruption.hasCome else { throw CancellationError() }
          progress(fraction)
        }
      }
      if mode == .merge {
        lostCount = try tree(in: store).nodes.conflicts().count { $0.kind == .lost }
      }
      return origin
    }
    try report(origin: origin)
    guard lostCount > 0 else { return }
    Terminal.note(
      "this store lists \(counted(lostCount, "value")) as lost to the peer's; see `espalier conflicts --tree \(shellWord(treeName))`"
    )
  }

  package func refuseOptionsOfJoin() throws {
    if let stray = Option.ofJoin.first(where: arguments.has) {
      throw arguments.misuse("--\(stray.name) is for `tree join PEER`")
    }
  }

  package func report(origin: String) throws {
    guard !printer.usesJSON else {
      return try printer.record(["tree": treeName, "origin": origin])
    }
    try printer.text("\(treeName) is synced, with the origin \(origin)", key: "tree")
  }
}
