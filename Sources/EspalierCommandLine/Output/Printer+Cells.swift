import Espalier
import EspalierFormats

extension Printer {
  package func cells(_ cells: [String]) throws {
    try output.line { line in
      for (index, cell) in cells.enumerated() {
        if index > 0 { line.append("\t") }
        line.append(escaping: cell)
      }
    }
  }

  /// Adds a row to the answer's table, or without one prints it with tabs.
  package func row(_ row: [Cell]) throws {
    try output.table?.add(row, to: output.write) ?? cells(row.map(\.text))
  }
}
