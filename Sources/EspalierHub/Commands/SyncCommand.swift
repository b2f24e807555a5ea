import Espalier
import EspalierCommandLine
import EspalierHTTP

extension Command {
  /// What `espalier sync URL` hands over to.
  static let syncWithHub: Command = syncing(takesPaths: false) { invocation in
    let hub = try invocation.hub(invocation.arguments.operands.first)
    try invocation.untilInterrupted(.write) { store in
      let user = try invocation.syncingUser(in: store)
      try runToEnd { () async throws in
        guard invocation.arguments.has(.watch) else {
          return try await invocation.report(user.sync(only: invocation.chosenTree, with: hub))
        }
        var reporter = WatchReporter(invocation)
        let wasSilent = Locked(false)
        try await user.keepInSync(only: invocation.chosenTree, with: hub, wantsOffers: false) {
          report in
          guard wasSilent.withLock({ exchange(&$0, with: report.isSilent) }) != report.isSilent
          else { return }
          if report.isSilent { Terminal.note("the hub does not answer; still watching") }
          if report.state != .offline { Terminal.note("the hub answers again") }
        } onEvent: { event in
          try reporter.report(event.result.mapError { $0 })
        }
      }
    }
  }
}
