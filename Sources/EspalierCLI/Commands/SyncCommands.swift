import Espalier
import EspalierCommandLine
import EspalierFormats

extension Option {
  fileprivate static let since: Option = Option(
    name: "since", value: "CURSOR", help: "Only what has changed since an earlier file's cursor")
}

extension Command {
  static let sync: Command = syncing(takesPaths: true) { invocation in
    if HubHandover.isURL(invocation.arguments.operands[0]) { try HubHandover.run() }
    guard !Option.hubOptions.contains(where: invocation.arguments.has) else {
      throw invocation.arguments.misuse(
        "--token-file, --allow-http and --ca-file are for a hub, whose URL starts with https:// or http://"
      )
    }
    let watches = invocation.arguments.has(.watch)
    if watches { try Interruption.expect() }
    var reporter = WatchReporter(invocation)
    try reporter.report(.success(invocation.syncOnce()))
    // A failure is waited out: a peer on a removable disk comes and goes.
    while watches {
      Interruption.wait(milliseconds: 200)
      guard !Interruption.hasCome else { return }
      try reporter.report(Result(catching: invocation.syncOnce))
    }
  }

  static let changes: Command = Command(
    name: "changes", summary: "Write the user's change log as JSON Lines",
    details: "The last line holds the cursor for next time.", options: [.since],
    example: "espalier changes > laptop.jsonl"
  ) { invocation in
    let end = try ChangeFile.write(
      from: invocation.store(.read), user: invocation.user,
      since: invocation.arguments.value(.since), writeLine: invocation.output.line)
    if end.didRestart {
      Terminal.note("the cursor doesn't fit this store's log, so everything was written")
    }
  }

  static let apply: Command = Command(
    name: "apply",
    summary: "Merge a file from `changes`, or - for standard input, into the user's marks",
    operands: Operands(usage: "FILE", count: 1...1, offering: .files),
    example: "espalier apply laptop.jsonl"
  ) { invocation in
    let path = invocation.arguments.operands[0]
    let file = try ChangeFile(pathOrStandardInput: path == "-" ? nil : path)
    try invocation.report(
      invocation.store(.write).apply(file.changes, user: invocation.user), countsSent: false)
    if file.skippedCount > 0 {
      Terminal.note(
        "skipped \(counted(file.skippedCount, "change")) of kinds that this version doesn't know")
    }
  }
}

extension Invocation {
  /// Both files are opened for each sync, since either may be replaced while it watches.
  fileprivate func syncOnce() throws -> SyncSummary {
    let store = try store(.write)
    do {
      return try store.sync(user: user, with: self.store(.write, at: arguments.operands[0]))
    } catch let error as EspalierError where error.code == .storeNotFound {
      throw Failure("\(error); create it with `espalier init --db PATH`, or copy this store there")
    }
  }
}
