import Espalier
import EspalierFormats

/// Prints each input with its lineage, or with the ranks that were picked from that.
package struct LineagePrinter {
  /// An input: the text that refers to a node, and the row that holds it, if it is from a table.
  package typealias Input = (reference: String, row: [Cell]?)

  private let printer: Printer
  private let separator: String
  private let pickedValues: [String]

  package init(_ printer: Printer, separator: String, picking values: [String]) {
    self.printer = printer
    self.separator = separator
    pickedValues = values
  }

  /// The titles of the columns that it adds.
  package var titles: [String] { pickedValues.isEmpty ? ["lineage"] : pickedValues }

  package func print(names: [String], of input: Input) throws {
    guard printer.output.table == nil else {
      return try printer.row(cells(of: input) + [Cell(names.joined(separator: separator))])
    }
    let usesJSON = printer.usesJSON
    try printer.output.line { line in
      begin(&line, of: input, member: #""names":["#)
      for (index, name) in names.enumerated() {
        if index > 0 { line.append(usesJSON ? "," : separator) }
        if usesJSON { line.append(jsonString: name) } else { line.append(escaping: name) }
      }
      if usesJSON { line.append("]}") }
    }
  }

  /// Prints the name for each picked value. In JSON, a value that is not on the path is left out.
  package func print(picked names: [String?], of input: Input) throws {
    guard printer.usesJSON else {
      return try printer.row(cells(of: input) + names.map { Cell($0 ?? "") })
    }
    try printer.output.line { line in
      begin(&line, of: input, member: #""picked":{"#)
      var isFirst = true
      for case (let value, let name?) in zip(pickedValues, names) {
        if !isFirst { line.append(",") }
        isFirst = false
        line.append(jsonString: value)
        line.append(":")
        line.append(jsonString: name)
      }
      line.append("}}")
    }
  }

  package func print(miss: EspalierError, of input: Input) throws {
    guard printer.usesJSON else {
      return try printer.row(cells(of: input) + titles.map { _ in Cell("") })
    }
    try printer.output.line { line in
      begin(&line, of: input, member: #""error":"#)
      line.append(jsonString: Advice.message(for: miss))
      line.append("}")
    }
  }

  private func cells(of input: Input) -> [Cell] { input.row ?? [Cell(input.reference)] }

  private func begin(_ line: inout ByteBuffer, of input: Input, member: String) {
    guard printer.usesJSON else {
      for cell in cells(of: input) {
        line.append(escaping: cell.text)
        line.append("\t")
      }
      return
    }
    line.append(#"{"of":"#)
    line.append(jsonString: input.reference)
    for (index, cell) in (input.row ?? []).enumerated() {
      line.append(index == 0 ? #","cells":["# : ",")
      line.append(jsonString: cell.text)
    }
    line.append((input.row?.isEmpty == false ? "]," : ",") + member)
  }
}
