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

  package func lineage(_ names: [String], of input: String, separator: String) throws {
    try output.line { line in
      begin(&line, of: input, member: #""names":["#)
      for (index, name) in names.enumerated() {
        if index > 0 { line.append(usesJSON ? "," : separator) }
        if usesJSON { line.append(jsonString: name) } else { line.append(escaping: name) }
      }
      if usesJSON { line.append("]}") }
    }
  }

  /// Prints an input's picked names. In JSON, a value that is not on the path is left out.
  package func picked(_ picks: [(value: String, name: String?)], of input: String) throws {
    guard usesJSON else { return try cells([input] + picks.map { $0.name ?? "" }) }
    try output.line { line in
      begin(&line, of: input, member: #""picked":{"#)
      var isFirst = true
      for case (let value, let name?) in picks {
        if !isFirst { line.append(",") }
        isFirst = false
        line.append(jsonString: value)
        line.append(":")
        line.append(jsonString: name)
      }
      line.append("}}")
    }
  }

  private func begin(_ line: inout ByteBuffer, of input: String, member: String) {
    guard usesJSON else {
      line.append(escaping: input)
      return line.append("\t")
    }
    line.append(#"{"of":"#)
    line.append(jsonString: input)
    line.append("," + member)
  }
}
