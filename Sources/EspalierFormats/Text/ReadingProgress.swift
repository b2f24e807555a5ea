/// Tells the caller now and then how far a reading has come, and lets it cancel.
final class ReadingProgress {
  private var report: (Double) throws -> Void
  @exclusivity(unchecked) private var steps: Int = 0
  /// What is being read, whose memory it gives back as it goes.
  weak var source: Spool?
  /// Whether the caller has thrown, so that no other reading is to be tried.
  private(set) var isCancelled: Bool = false

  init(report: @escaping (Double) throws -> Void) {
    self.report = report
  }

  /// Lets go of the caller's closure.
  func finish() {
    report = { _ in }
  }

  /// Counts a token, a row or a node, and now and then reports the progress.
  func step(_ fractionDone: @autoclosure () -> Double) throws {
    steps += 1
    guard steps % 16_384 == 0 else { return }
    source?.release()
    isCancelled = true
    try report(fractionDone())
    isCancelled = false
  }
}
