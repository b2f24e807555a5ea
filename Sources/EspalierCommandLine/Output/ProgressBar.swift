import Espalier

/// One line of progress on a terminal, and nothing anywhere else.
package struct ProgressBar {
  private static let width: Int = 30

  private let label: String
  private let isShown: Bool = Terminal.showsProgress
  private var percent: Int = -1

  /// Runs `work` with a bar, which is gone afterwards, whatever the outcome.
  package static func run<Value>(
    _ label: String, _ work: (@escaping @Sendable (Double) -> Void) throws -> Value
  )
    rethrows -> Value
  {
    let bar = Locked(ProgressBar(label: label))
    defer { Terminal.clearStatus() }
    bar.withLock { $0.update(0) }
    return try work { fraction in bar.withLock { $0.update(fraction) } }
  }

  private mutating func update(_ fraction: Double) {
    let now = Int(min(max(fraction, 0), 1) * 100)
    guard isShown, now != percent else { return }
    percent = now
    let filled = now * Self.width / 100
    let bar =
      String(repeating: "#", count: filled) + String(repeating: ".", count: Self.width - filled)
    Terminal.status("\(label) [\(bar)] \(now)%")
  }
}
