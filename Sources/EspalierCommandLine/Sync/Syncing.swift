import Espalier

extension Option {
  package static let tokenFile: Option = Option(
    name: "token-file", value: "PATH", offering: .files,
    help: "The file with a hub's token (or set $ESPALIER_TOKEN)")
  package static let allowHTTP: Option = Option(
    name: "allow-http", help: "Send the token to another machine without TLS")
  package static let caFile: Option = Option(
    name: "ca-file", value: "PATH", offering: .files,
    help: "Trust the certificate authorities in this PEM file, in place of the system's")
  package static let keyFile: Option = Option(
    name: "key-file", value: "PATH", offering: .files,
    help: "The file with an encrypted folder's key (or set $ESPALIER_KEY)")
  package static let hubOptions: [Option] = [tokenFile, allowHTTP, caFile]
}

extension Command {
  /// Declares `sync`, which both programs have: `espalier` hands a URL over to `espalier-hub`.
  package static func syncing(
    takesPaths: Bool, _ run: @escaping @Sendable (Invocation) throws -> Void
  ) -> Command {
    Command(
      name: "sync",
      summary:
        "Exchange the user's marks and synced trees with \(takesPaths ? "another store, a folder or " : "")a hub, in both directions",
      details: (takesPaths
        ? "PEER is a remote's name, a store's path, a folder, or a hub's URL. A sole remote may be left out.\n"
        : "") + """
          What is open and selected is synced, for all trees. So are the nodes of each tree that the user has
          turned on with `espalier tree sync on`, or fetched with `espalier tree join`. With --tree, only that
          tree's marks and nodes are. A tree on another hub or folder goes to this one only with --tree.
          """,
      operands: Operands(
        usage: takesPaths ? "[PEER]" : "[URL]", count: 0...1,
        offering: takesPaths ? .files : .nothing),
      options: [.watch] + Option.hubOptions + (takesPaths ? [.keyFile] : []),
      example:
        "\(takesPaths ? "espalier" : "espalier-hub") sync https://hub.example.org --user ana --token-file token --watch",
      run: run)
  }
}

extension Invocation {
  /// The store's user, for a sync. It is refused if `--tree` limits it to a tree that the store has never held.
  package func syncingUser(in store: Store) throws -> UserStore {
    if let chosenTree, try !store.knowsTree(named: chosenTree) { try refuseMissingTree(in: store) }
    return store.user(named: user)
  }

  /// Prints a sync's summary and notes, and then fails if a tree was refused.
  package func report(_ summary: SyncSummary, countsSent: Bool = true) throws {
    try print(summary, countsSent: countsSent)
    for note in summary.notes(for: user) + [summary.clockWarning].compactMap({ $0 }) {
      Terminal.note(note)
    }
    guard summary.refusals.isEmpty else {
      throw Failure(summary.refusals.joined(separator: "; and "))
    }

  }

  func print(_ summary: SyncSummary, countsSent: Bool = true) throws {
    guard printer.usesJSON || countsSent || summary.trees.isEmpty else {
      return try printTrees(of: summary, countsSent: false)
    }
    try output.line { line in
      let sent =
        !countsSent
        ? "" : printer.usesJSON ? #""sent":\#(summary.sent),"# : "sent: \(summary.sent), "
      guard printer.usesJSON else {
        return line.append(
          (summary.trees.isEmpty ? "" : "marks: ") + sent + "received: \(summary.received)")
      }
      line.append(#"{\#(sent)"received":\#(summary.received)"#)
      for (index, tree) in summary.trees.enumerated() {
        line.append(index == 0 ? #","trees":[{"tree":"# : #",{"tree":"#)
        line.append(jsonString: tree.tree)
        line.append(#","sent":\#(tree.sent),"received":\#(tree.received)"#)
        if let count = tree.uploaded { line.append(#","uploaded":\#(count)"#) }
        if let ending = tree.ending { line.append(#","ended":"\#(ending.rawValue)""#) }
        line.append(tree.reason.map { #","refused":"\#($0.rawValue)"}"# } ?? "}")
      }
      if !summary.trees.isEmpty { line.append("]") }
      let skipped = summary.treesOnOtherHubs + summary.treesOfOtherUsers
      for (index, name) in skipped.enumerated() {
        line.append(index == 0 ? #","skipped":["# : ",")
        line.append(jsonString: name)
      }
      line.append(skipped.isEmpty ? "}" : "]}")
    }
    if !printer.usesJSON { try printTrees(of: summary, countsSent: countsSent) }
    if summary.receivedWithoutNode > 0, !printer.usesJSON {
      try output.line(
        "marks for nodes that this store lacks: \(summary.receivedWithoutNode); they take effect when the nodes arrive"
      )
    }
  }

  private func printTrees(of summary: SyncSummary, countsSent: Bool) throws {
    // A long list of idle trees would hide the few that have news.
    let shown = summary.trees.filter { summary.trees.count <= 10 || $0.hasNews || $0.reason != nil }
    for tree in shown where tree.ending == nil {
      try printer.text(
        "nodes of \(tree.tree): \(countsSent ? "sent: \(tree.sent), " : "")received: \(tree.received)"
          + (tree.uploaded.map { ", uploaded: \(counted($0, "node"))" } ?? "")
          + (tree.reason.map { ", refused: \($0.rawValue)" } ?? ""), key: "tree")
    }
    guard case let idle = summary.trees.count - shown.count, idle > 0 else { return }
    try output.line("nodes of \(counted(idle, shown.isEmpty ? "tree" : "other tree")): up to date")
  }
}

extension SyncSummary {
  /// The messages of the first refusals, and the number of the rest.
  var refusals: [String] {
    let all = trees.compactMap(\.refusal)
    let rest =
      all.count > 5
      ? ["\(all.count - 4) more trees were refused, which `espalier status` shows"] : []
    return all.prefix(5 - rest.count).map(Advice.message) + rest
  }

  func notes(for user: String) -> [String] {
    let unshared = skippedTrees.map {
      "the nodes of the tree \(quoted($0)) were skipped, since this user syncs it in only one of the stores; the other can fetch it with `espalier tree join PEER --tree NAME`, or turn it on with `espalier tree sync on --tree NAME` if it has the tree"
    }
    let skips = [
      (
        treesOnOtherHubs,
        "with the marks, since what is on another hub or folder goes to this one only when it is named, as in `espalier sync PEER --tree NAME`"
      ),
      (
        treesOfOtherUsers,
        "since only another user of this store syncs that; sync with their --user, or make it yours too with `espalier tree sync on --tree NAME --user \(shellWord(user))`"
      ),
    ].filter { !$0.0.isEmpty }.map {
      "skipped \($0.count == 1 ? "the tree" : "the trees") \(listed($0)), \($1)"
    }
    let endings = trees.compactMap { tree in
      tree.ending.map {
        "the tree \(quoted(tree.tree)) was deleted for everybody, or you have left it; \($0.outcome)"
      }
    }
    return unshared + skips + endings
  }

  var clockWarning: String? {
    let days = max(clockLead, clockLag) / .seconds(86_400)
    guard days > 1 else { return nil }
    return
      "a peer's clock is \(counted(Int(days), "day")) \(clockLead > clockLag ? "ahead of" : "behind") this one; flags still follow the last action, but set the wrong clock right"
  }
}

extension TreeEnding {
  /// What has become of the copy in this store.
  package var outcome: String {
    switch self {
    case .removed: "its copy here is removed"
    case .keptAsPlain:
      "its copy here is kept as a plain tree, since it may have work that is nowhere else; `espalier tree remove NAME` removes it"
    case .stillSynced:
      "its copy here stays, since it is on another hub or folder too, or another user of this store syncs it"
    }
  }
}
