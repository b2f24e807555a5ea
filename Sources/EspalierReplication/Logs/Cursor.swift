/// A point in one user's change log, in one history of a store.
package struct Cursor: Equatable, Sendable, CustomStringConvertible {
  /// The start of any log.
  package static let start: Cursor = Cursor(run: 0, sequence: 0)

  package let run: Int64
  package let sequence: Int64

  package init(run: Int64, sequence: Int64) {
    self.run = run
    self.sequence = sequence
  }

  package var description: String { "\(String(run, radix: 16))-\(sequence)" }
}

extension Cursor {
  package init?(_ text: String) {
    let parts = text.utf8.split(separator: UInt8(ascii: "-"), omittingEmptySubsequences: false).map(
      Substring.init)
    guard parts.count == 2, let run = Int64(parts[0], radix: 16), let sequence = Int64(parts[1])
    else { return nil }
    self.init(run: run, sequence: sequence)
  }
}
