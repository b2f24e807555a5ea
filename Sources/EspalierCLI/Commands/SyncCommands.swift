import Dispatch
import Espalier
import EspalierFormats

extension Option {
  fileprivate static let watch: Option = Option(
    name: "watch", help: "Keep syncing, until interrupted")
  fileprivate static let since: Option = Option(
    name: "since", value: "CURSOR", help: "Only what has changed since an earlier file's cursor")
}

extension Command {
  static let sync: Command = Command(
    name: "sync", summary: "Exchange the user's marks with another store, in both directions",
    details:
      "What is open and selected is synced, for all trees. The nodes are not: import the same\nsource on both sides, or start from a copy of the file.",
    operands: Operands(usage: "OTHER.db", count: 1...1), options: [.watch],
    example: "espalier sync /mnt/phone/espalier.db"
  ) { invocation in
    let summary: SyncSummary = try invocation.syncOnce()
    try invocation.report(summary, countsSent: true)
    if invocation.arguments.has(.watch) {
      try invocation.keepSyncing(hasWarned: summary.daysAhead > 1)
    }
  }

  static let changes: Command = Command(
    name: "changes", summary: "Write the user's change log as JSON Lines",
    details: "The last line holds the cursor for next time.", options: [.since],
    example: "espalier changes > laptop.jsonl"
  ) { invocation in
    let end: (cursor: String, restarted: Bool) = try ChangeFile.write(
      from: invocation.store(.read), user: invocation.user,
      since: invocation.arguments.value(.since), writeLine: invocation.output.line)
    if end.restarted {
      Terminal.note("the cursor doesn't fit this store's log, so everything was written")
    }
  }

  static let apply: Command = Command(
    name: "apply",
    summary: "Merge a file from `changes`, or - for standard input, into the user's marks",
    operands: Operands(usage: "FILE", count: 1...1), example: "espalier apply laptop.jsonl"
  ) { invocation in
    let path: String = invocation.arguments.operands[0]
    let file: ChangeFile = try ChangeFile(path: path == "-" ? nil : path)
    try invocation.report(
      invocation.store(.write).apply(file.changes, user: invocation.user), countsSent: false)
    if file.skippedCount > 0 {
      Terminal.note(
        "skipped \(counted(file.skippedCount, "change")) of kinds that this version doesn't know")
    }
  }
}

extension Invocation {
  private static let watchInterval: DispatchTimeInterval = .milliseconds(200)

  /// Both files are opened for each sync, since either may be replaced while it watches.
  fileprivate func syncOnce() throws -> SyncSummary {
    let store: Store = try store(.write)
    var options: Store.Options = Store.Options()
    options.createsStore = false
    do {
      return try store.sync(user: user, with: Store(path: arguments.operands[0], options: options))
    } catch let error as EspalierError where error.code == .storeNotFound {
      throw Failure("\(error); create it with `espalier init --db PATH`, or copy this store there")
    }
  }

  /// A failure is told once, and then waited out: a peer on a removable disk comes and goes.
  fileprivate func keepSyncing(hasWarned: Bool) throws -> Never {
    var hasWarned: Bool = hasWarned
    var lastFailure: String?
    while true {
      try output.flush()
      _ = DispatchSemaphore(value: 0).wait(timeout: .now() + Self.watchInterval)
      let summary: SyncSummary
      do {
        summary = try syncOnce()
      } catch {
        if lastFailure != "\(error)" { Terminal.note("\(error); still watching") }
        lastFailure = "\(error)"
        continue
      }
      lastFailure = nil
      guard summary.sent + summary.received > 0 else { continue }
      try report(summary, countsSent: true, warns: !hasWarned)
      hasWarned = hasWarned || summary.daysAhead > 1
    }
  }

  fileprivate func report(_ summary: SyncSummary, countsSent: Bool, warns: Bool = true) throws {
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
  fileprivate var daysAhead: Double { clockLead / .seconds(86_400) }
}
