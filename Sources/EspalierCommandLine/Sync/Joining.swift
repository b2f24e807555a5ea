import Espalier

extension Option {
  package static let joinReplacing: Option = Option(
    name: "replace",
    help: "For join: drop the nodes that are here, with any edits that were not sent")
  package static let joinMerging: Option = Option(
    name: "merge",
    help:
      "For join: keep those whose ids the peer never had, and list other differences as conflicts")
  package static let joinAll: Option = Option(
    name: "all", help: "For join: every tree that the store lacks")
  package static let joinInvitation: Option = Option(
    name: "invite", value: "CODE", help: "For join: take an invitation, and join its tree")
  package static let ofJoin: [Option] = [joinReplacing, joinMerging, joinAll, joinInvitation]
  package static let inviteRole: Option = Option(
    name: "invite", value: "ROLE", offering: .words(["reader", "writer", "owner", "none"]),
    help: "Print a code that gives one person this role; none cancels all codes")
}

extension Command {
  /// Declares `share`, which both programs have: `espalier` hands it over to `espalier-hub`.
  package static func sharing(_ run: @escaping @Sendable (Invocation) throws -> Void) -> Command {
    Command(
      name: "share", summary: "Give a user a role in a synced tree on a hub, or list its members",
      details: """
        A reader receives changes, a writer sends them too, and an owner also sets roles and may delete the
        tree. Once a sync has brought it to the hub, others join it as OWNER/NAME. For a person whom the hub
        doesn't know yet, make a code with --invite, which lasts 7 days unless --expires says otherwise.
        """,
      operands: Operands(usage: "[PEER] [USER reader|writer|owner|none]", count: 0...3),
      options: [.inviteRole, .expires] + Option.hubOptions, example: "espalier share bo writer",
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

  /// Joins all the trees on offer that the store lacks, and prints each. See `join(from:asking:_:)`.
  package func joinAll(
    from path: String?, offers: (UserStore) throws -> [OfferedTree],
    _ join: (UserStore) throws -> [String]
  ) throws {
    let before = try offers(userForAsking())
    try creatingStore { try $0.database.limitAccess(toThatOf: path) }
    try untilInterrupted(.write) { store in
      let user = store.user(named: user)
      let joined = try join(user)
      for name in joined {
        try report(origin: user.tree(named: name).nodes.origin() ?? "", of: name)
      }
      let taken = Set(try store.treeNames().map { ExactText($0) }).subtracting(
        joined.map { ExactText($0) })
      for offer in before where !offer.isJoined && taken.contains(ExactText(offer.name)) {
        Terminal.note(
          "the tree \(quoted(offer.name)) was skipped, since this store has a tree of that name; `espalier tree join --tree \(shellWord(offer.name))` says what can be done"
        )
      }
    }
  }

  /// The user of the store, or of an empty one if there is none, for a command that only asks a peer.
  package func userForAsking(_ access: Access = .read) throws -> UserStore {
    try (existingStore() == nil ? Store.temporary() : store(access)).user(named: user)
  }

  /// Has the command go on with the tree that an invitation was for.
  package func choose(invited tree: UserTree) {
    defaults.tree = tree.nodes.name
  }

  /// Refuses the options of `tree` that don't go with what it is asked to do.
  package func checkTreeOptions() throws {
    let action = arguments.operands[0]
    guard action == "join" else {
      let hubOptions = ["delete", "leave"].contains(action) ? [] : Option.hubOptions + [.keyFile]
      guard let stray = (Option.ofJoin + hubOptions).first(where: arguments.has) else { return }
      throw arguments.misuse("--\(stray.name) is for `tree join PEER`")
    }
    guard !arguments.has(.joinReplacing) || !arguments.has(.joinMerging) else {
      throw arguments.misuse("give only one of --replace and --merge")
    }
    guard !arguments.has(.force) else {
      throw arguments.misuse(
        "a join has no use for --force; --replace drops the nodes that are here")
    }
    if arguments.has(.joinAll) {
      try arguments.refuse(
        [.tree, .joinReplacing, .joinMerging, .joinInvitation],
        because: "--all joins the trees that the store lacks")
    }
    if arguments.has(.joinInvitation) {
      try arguments.refuse([.tree], because: "an invitation names its tree")
    }
  }

  package func report(origin: String, of name: String? = nil) throws {
    let name = name ?? treeName
    guard !printer.usesJSON else { return try printer.record(["tree": name, "origin": origin]) }
    try printer.text("\(name) is synced, with the origin \(origin)", key: "tree")
  }
}
