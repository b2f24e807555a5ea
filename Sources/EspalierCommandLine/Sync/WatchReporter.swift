import Espalier

/// Prints the syncs of a watch. A failure, a refusal or a wrong clock is told once, and not at every try.
package struct WatchReporter {
  private let invocation: Invocation
  private var hasReported: Bool = false
  private var hasWarned: Bool = false
  private var lastFailure: [AnyHashable]?
  private var lastNotes: [String] = []

  package init(_ invocation: Invocation) {
    self.invocation = invocation
  }

  package mutating func report(_ result: Result<SyncSummary, any Error>) throws {
    switch result {
    case .failure(let error):
      // Messages can't be compared, since the time that a try took may be part of them.
      let failure: [AnyHashable] =
        (error as? EspalierError).map { [$0.code, $0.remedies] } ?? ["\(error)"]
      if failure != lastFailure { Terminal.note("\(Advice.message(for: error)); still watching") }
      lastFailure = failure
    case .success(let summary):
      if lastFailure != nil { Terminal.note("in sync again") }
      lastFailure = nil
      let notes = summary.notes(for: invocation.user) + summary.refusals
      guard !hasReported || summary.hasTransfers || notes != lastNotes else { return }
      try invocation.print(summary)
      try invocation.output.flush()
      for note in notes where !lastNotes.contains(note) { Terminal.note(note) }
      if !hasWarned, let warning = summary.clockWarning { Terminal.note(warning) }
      lastNotes = notes
      hasReported = true
      hasWarned = hasWarned || summary.clockWarning != nil
    }
  }
}
