import Foundation

/// One row of the benchmark's table: a measure, its baseline, and its need, which is the goal.
struct Finding {
  static let header: String = """
    | Measure | Espalier | Baseline | Result | Need | Met |
    |---|---|---|---|---|---|
    """

  private let cells: [String]
  let meetsNeed: Bool

  /// Formats the row as Markdown.
  var tableRow: String {
    "| " + (cells + [meetsNeed ? "yes" : "NO"]).joined(separator: " | ") + " |"
  }

  /// Records a time that may be at most `limit` times the baseline.
  init(_ measure: String, _ time: Duration, atMost limit: Double, times baseline: Duration) {
    let ratio = time / baseline
    cells = [
      measure, Self.text(time), Self.text(baseline), "\(Self.text(ratio))x",
      "≤ \(Self.text(limit))x",
    ]
    meetsNeed = ratio <= limit
  }

  /// Records a time that must be `factor` times shorter than the baseline.
  init(_ measure: String, _ time: Duration, atLeast factor: Double, fasterThan baseline: Duration) {
    let ratio = baseline / time
    cells = [
      measure, Self.text(time), Self.text(baseline), "\(Self.text(ratio))x faster",
      "≥ \(Self.text(factor))x",
    ]
    meetsNeed = ratio >= factor
  }

  /// Records a comparison that has no need.
  init(_ measure: String, _ time: Duration, beside baseline: Duration) {
    cells = [
      measure, Self.text(time), Self.text(baseline), "\(Self.text(time / baseline))x", "none",
    ]
    meetsNeed = true
  }

  /// Records memory that may be at most `limit` times the baseline's.
  init(_ measure: String, megabytes: Double, atMost limit: Double, times baseline: Double) {
    cells = [
      measure, "\(Self.text(megabytes)) MB", "\(Self.text(baseline)) MB",
      "\(Self.text(megabytes / baseline))x", "≤ \(Self.text(limit))x",
    ]
    meetsNeed = megabytes <= limit * baseline
  }

  /// Records an amount that has a fixed limit.
  init(_ measure: String, _ amount: Double, atMost limit: Double, unit: String) {
    cells = [measure, "\(Self.text(amount)) \(unit)", "", "", "≤ \(Self.text(limit)) \(unit)"]
    meetsNeed = amount <= limit
  }

  /// Records an amount that has no need.
  init(_ measure: String, _ amount: Double, unit: String) {
    cells = [measure, "\(Self.text(amount)) \(unit)", "", "", "none"]
    meetsNeed = true
  }

  /// Formats a number to three digits, or whole if it is larger.
  private static func text(_ number: Double) -> String {
    String(format: number >= 100 ? "%.0f" : "%.3g", number)
  }

  /// Formats a time in the unit that suits it.
  private static func text(_ time: Duration) -> String {
    let seconds = time / .seconds(1)
    if seconds >= 1 { return "\(text(seconds)) s" }
    return seconds >= 0.001 ? "\(text(seconds * 1e3)) ms" : "\(text(seconds * 1e6)) µs"
  }
}
