import Espalier

/// The first records of a table, from which its layout is guessed.
struct TableSample {
  struct Record {
    let line: Int
    let cells: [String]

    subscript(column: Int) -> String { column < cells.count ? cells[column] : "" }
  }

  private(set) var records: [Record] = []
  /// What stopped the scan early, if anything did.
  private(set) var failure: (any Error)?

  init(_ text: Bytes, separator: UInt8, limit: Int) {
    var scanner: DelimitedScanner = DelimitedScanner(text, separator: separator)
    var cells: Int = 0
    do {
      while records.count < limit, cells < limit * 50, try scanner.next() {
        guard !scanner.isBlank else { continue }
        records.append(Record(line: scanner.line, cells: scanner.strings))
        cells += scanner.cellCount
      }
    } catch {
      failure = error
    }
  }
}

extension Collection<TableSample.Record> {
  /// Whether a column holds whole numbers written as `12.0`, and another holds no points at all.
  /// Data frames save a parent column like that, because it has gaps.
  func hasDecimalParents(in parent: Int, forIDsIn id: Int) -> Bool {
    let parents: [String] = map { $0[parent] }.filter {
      !$0.isEmpty && !TreeSource.isPlaceholder(parent: $0)
    }
    return !parents.isEmpty
      && parents.allSatisfy { $0.hasSuffix(".0") && Int($0.dropLast(2)) != nil }
      && !contains { $0[id].contains(".") }
  }

  func isUnique(_ column: Int) -> Bool {
    Set(lazy.map { NodeID($0[column]) }).count == count
  }

  /// The share of the parents in one column that are ids in another. Nil if no row has a parent.
  func shareOfParents(in parent: Int, foundIn id: Int) -> Double? {
    let suffix: String = hasDecimalParents(in: parent, forIDsIn: id) ? ".0" : ""
    let ids: Set<NodeID> = Set(lazy.map { NodeID($0[id] + suffix) })
    let parents: [NodeID] = map { NodeID($0[parent]) }.filter {
      !$0.text.isEmpty && !TreeSource.isPlaceholder(parent: $0.text)
    }
    guard !parents.isEmpty else { return nil }
    return Double(parents.count(where: ids.contains)) / Double(parents.count)
  }
}
