import Espalier
import EspalierCommandLine
import EspalierFormats

extension Option {
  fileprivate static let since: Option = Option(
    name: "since", value: "CURSOR", help: "Only what has changed since an earlier file's cursor")
  fileprivate static let nodes: Option = Option(
    name: "nodes", help: "The log of a synced tree's nodes, in place of the marks")
}

extension Command {
  static let sync: Command = syncing(takesPaths: true) { invocation in
    let peer = try invocation.peer(invocation.arguments.operands.first)
    if let folder = try invocation.folder(peer) { return try invocation.sync(with: folder) }
    let path = peer.address

    guard invocation.arguments.has(.watch) else {
      return try invocation.report(invocation.syncOnce(with: path))
    }
    try Interruption.expect()
    var reporter = WatchReporter(invocation)
    try reporter.report(.success(invocation.syncOnce(with: path)))
    // A failure is waited out: a peer on a removable disk comes and goes.
    while true {
      Interruption.wait(milliseconds: 200)
      guard !Interruption.hasCome else { return }
      try reporter.report(Result { try invocation.syncOnce(with: path) })
    }
  }

  static let changes: Command = Command(
    name: "changes", summary: "Write the user's change log as JSON Lines",
    details:
      "The last line holds the cursor for next time. With --tree, only that tree's are written.",
    options: [.since, .nodes],
    example: "espalier changes > laptop.jsonl"
  ) { invocation in
    let since = invocation.arguments.value(.since)
    let writeLine = invocation.output.line as (String) throws -> Void
    let nodes = invocation.arguments.has(.nodes)
    let tree = try nodes || invocation.chosenTree != nil ? invocation.tree(.read).nodes : nil
    let end =
      if nodes, let tree {
        try ChangeFile.write(nodesOf: invocation.settled(tree), since: since, writeLine: writeLine)
      } else {
        try ChangeFile.write(
          from: invocation.store(.read), user: invocation.user, only: tree?.name, since: since,
          writeLine: writeLine)
      }
    if end.didRestart {
      Terminal.note("the cursor doesn't fit this store's log, so everything was written")
    }
  }

  static let apply: Command = Command(
    name: "apply",
    summary:
      "Merge a file from `changes`, or - for standard input, into the user's marks or the tree",
    operands: Operands(usage: "FILE", count: 1...1, offering: .files),
    example: "espalier apply laptop.jsonl"
  ) { invocation in
    let path = invocation.arguments.operands[0]
    let file = try ChangeFile(pathOrStandardInput: path == "-" ? nil : path)
    _ = try invocation.existingStore()
    try invocation.require(file.user, as: .user, standing: invocation.user)
    try invocation.require(file.tree, as: .tree, standing: invocation.treeName)
    try invocation.report(
      file.origin.map { try invocation.apply(file.treeChanges, origin: $0) }
        ?? invocation.store(.write).apply(file.changes, user: invocation.user), countsSent: false)
    if file.skippedCount > 0 {
      Terminal.note(
        "skipped \(counted(file.skippedCount, "change")) of kinds that this version doesn't know")
    }
  }
}

extension Invocation {
  func peerStore(_ access: Access, at path: String) throws -> Store {
    do { return try store(access, at: path) } catch let error as EspalierError
      where error.code == .storeNotFound
    {
      throw Failure(
        "\(error)"
          + (access == .read
            ? ""
            : "; create it with `espalier init --db PATH`, or with `espalier backup PATH`; `espalier folder init PATH` makes a folder")
      )
    }
  }

  /// The tree with its log settled. The store is opened for writing only if that is due, and never upgraded.
  fileprivate func settled(_ tree: Tree) throws -> Tree {
    guard try tree.needsSettling() else { return tree }
    let writable = try self.tree(.write).nodes
    try writable.settle()
    // Here the output is the command's whole effect.
    output.followsChange = false
    return writable
  }

  /// Syncs with the peer's store. Both files are opened each time, since either may be replaced in a watch.
  fileprivate func syncOnce(with path: String) throws -> SyncSummary {
    try syncingUser(in: store(.write))
      .sync(only: chosenTree, with: peerStore(.write, at: path), isRepeated: arguments.has(.watch))
  }

  /// Refuses a file of another user or tree than the standing one, unless the command line names that.
  fileprivate func require(_ named: String?, as option: Option, standing: String) throws {
    guard let named, !named.isExactly(standing), !arguments.has(option) else { return }
    let flag = "--\(option.name)"
    throw Failure(
      "the file holds the changes of the \(option.name) \(quoted(named)), not of \(quoted(standing)); pass \(flag) \(shellWord(named)) to apply them there, or \(flag) \(shellWord(standing)) if they belong here"
    )
  }

  fileprivate func apply(_ changes: [TreeChange], origin: String) throws -> SyncSummary {
    var summary = SyncSummary()
    summary.trees = [
      TreeSyncSummary(tree: treeName, received: changes.count { $0.node.kind != .author })
    ]
    do { try tree(.write).nodes.apply(changes, origin: origin) } catch let error as EspalierError
      where error.code == .otherOrigin
    {
      summary.trees[0].received = 0
      summary.trees[0].reason = .origin
      summary.trees[0].detail = error.description
    }
    return summary
  }
}
