import Espalier

/// Prints the syncs of a watch. A failure or a wrong clock is told once, and not at every try.
package struct WatchReporter {
  private let invocation: Invocation
  private var hasReported: Bool = false
  private var hasWarned: Bool = false
  private var lastFailure: String?

  package init(_ invocation: Invocation) {
    self.invocation = invocation
  }

  package mutating func report(_ result: Result<SyncSummary, any Error>) throws {
    switch result {
    case .failure(let error):
      // The time that a try took may be part of its message.
      let failure = "\(error)".filter { !$0.isNumber }
      if failure != lastFailure { Terminal.note("\(error); still watching") }
      lastFailure = failure
    case .success(let summary):
      if lastFailure != nil { Terminal.note("in sync again") }
      lastFailure = nil
      guard !hasReported || summary.sent + summary.received > 0 else { return }
      try invocation.report(summary, warns: !hasWarned)
      try invocation.output.flush()
      (hasReported, hasWarned) = (true, hasWarned || summary.clockWarning != nil)
    }
  }
}
