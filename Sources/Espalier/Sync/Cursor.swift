/// A point in one user's change log, in one history of a store.
struct Cursor: Equatable, CustomStringConvertible {
  /// The start of any log.
  static let start: Cursor = Cursor(run: 0, sequence: 0)

  let run: Int64
  let sequence: Int64

  var description: String { "\(String(run, radix: 16))-\(sequence)" }
}

extension Cursor {
  init?(_ text: String) {
    let parts: [Substring] = text.utf8.split(
      separator: UInt8(ascii: "-"), omittingEmptySubsequences: false
    ).map(Substring.init)
    guard parts.count == 2, let run: Int64 = Int64(parts[0], radix: 16),
      let sequence: Int64 = Int64(parts[1])
    else { return nil }
    self.init(run: run, sequence: sequence)
  }
}
