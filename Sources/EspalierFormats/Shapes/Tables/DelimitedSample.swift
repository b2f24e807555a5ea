import Espalier

/// The first records of some text, as one separator cuts it.
struct DelimitedSample {
  let separator: UInt8
  /// Without the blank ones, comments and rules.
  private(set) var records: [TableSample.Record] = []
  /// Comment lines, of which one may be the header.
  private(set) var comments: [TableSample.Record] = []
  /// What stopped the scan early, if anything did.
  private(set) var failure: (any Error)?

  init(_ text: Bytes, separator: UInt8, limit: Int) {
    self.separator = separator
    var scanner = DelimitedScanner(text, separator: separator)
    var cells = 0
    do {
      while records.count < limit, cells < limit * 50, scanner.position < InputLimit.line.bytes * 2,
        try scanner.next()
      {
        guard !scanner.isBlank, !scanner.isRule else { continue }
        let record = TableSample.Record(line: scanner.line, cells: scanner.strings)
        if !scanner.isComment {
          records.append(record)
        } else if records.isEmpty {
          comments = [record]
        }
        cells += scanner.cellCount
      }
    } catch { failure = error }
  }

  var usualWidth: Int {
    let widths = records.map(\.cells.count).sorted()
    return widths.isEmpty ? 0 : widths[widths.count / 2]
  }

  func rows(after line: Int) -> [TableSample.Record] {
    records.filter { $0.line > line }
  }
}
