import Espalier

/// Where a table's rows start, and what its columns are.
struct TableLayout {
  let separator: UInt8
  /// Nil if the table has no header.
  let headerLine: Int?
  /// As they stand in the header, or empty.
  let header: [String]
  let width: Int
  let id: Int
  let parent: Int
  /// Nil if the ids serve as names.
  var name: Int?
  var expanded: Int?
  var selected: Int?
  /// Whether a parent of `12.0` means the id `12`.
  var hasDecimalParents: Bool = false

  /// The other columns, each with a distinct key.
  var dataColumns: [(column: Int, key: String)] {
    var used: Set<NodeID> = []
    return (0..<width).filter { ![id, parent, name, expanded, selected].contains($0) }.map {
      column in
      var key: String = title(column)
      while !used.insert(NodeID(key)).inserted { key += " (column \(column + 1))" }
      return (column, key)
    }
  }

  func title(_ column: Int) -> String {
    column < header.count && !header[column].isEmpty ? header[column] : "column \(column + 1)"
  }

  var summary: String {
    let format: String =
      switch Unicode.Scalar(separator) {
      case "\t": "TSV"
      case ",": "CSV"
      default: "CSV separated by \(quoted(Unicode.Scalar(separator)))"
      }
    let roles: [(role: String, column: Int?)] = [
      ("id", id), ("parent", parent), ("name", name ?? id), ("expanded", expanded),
      ("selected", selected),
    ]
    var parts: [String] = roles.compactMap { entry in
      entry.column.map { "\(entry.role) \(quoted(title($0)))" }
    }
    if hasDecimalParents { parts[1] += " without its .0" }
    let data: [String] = dataColumns.map { quoted($0.key) }
    if !data.isEmpty {
      parts.append(
        "data \(data.count > 4 ? "in \(data.count) columns" : data.joined(separator: " "))")
    }
    return "\(format) with \(headerLine.map { "its header on line \($0)" } ?? "no header"); "
      + parts.joined(separator: ", ")
  }
}
