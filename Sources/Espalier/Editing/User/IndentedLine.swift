/// A line of plain indented text. It lies under the nearest line above it that is indented less.
struct IndentedLine {
  /// The line without the white space around it.
  let name: String
  /// The number of lines that it lies under.
  let level: Int

  /// The lines of a text, but for the blank ones.
  ///
  /// - Throws: If neither of two indentations starts with the other, so that it takes a tab's width to compare them.
  static func all(in text: String) throws -> [IndentedLine] {
    try LargeMemory.require(8 * text.utf8.count)
    let text = text.drop { $0 == "\u{FEFF}" }
    var lines: [IndentedLine] = []
    var indents: [[Unicode.Scalar]] = []
    for (number, line) in zip(
      1..., text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline))
    {
      let indent = Array(line.unicodeScalars.prefix(while: \.properties.isWhitespace))
      var name = line.unicodeScalars.dropFirst(indent.count)
      while name.last?.properties.isWhitespace == true { name.removeLast() }
      guard !name.isEmpty else { continue }
      while let last = indents.last, last.starts(with: indent) { indents.removeLast() }
      guard indent.starts(with: indents.last ?? []) else {
        throw EspalierError.malformed(
          line: number,
          "it is indented with other white space than the lines above; use only tabs or only spaces"
        )
      }
      try lines.requireRoomToAppend()
      lines.append(IndentedLine(name: String(name), level: indents.count))
      try Limits.check("line \(number)", bytes: Substring(name).utf8.count, limit: Limits.nameBytes)
      indents.append(indent)
    }
    return lines
  }
}
