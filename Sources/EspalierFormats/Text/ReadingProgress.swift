/// Tells the caller now and then how far a reading has come, and lets it cancel.
final class ReadingProgress {
  private let report: (Double) throws -> Void
  private var steps: Int = 0

  init(report: @escaping (Double) throws -> Void) {
    self.report = report
  }

  /// Called for each token, row or node.
  func step(_ fractionDone: @autoclosure () -> Double) throws {
    steps += 1
    if steps % 16_384 == 0 { try report(fractionDone()) }
  }
}
