import Espalier

/// Reads a table that has a row for each node, with its id and its parent's.
struct DelimitedReader: ~Copyable {
  private let layout: TableLayout
  /// Each data column, with its key as JSON, ready to go before a value.
  private let dataColumns: [(column: Int, key: [UInt8])]
  private var scanner: DelimitedScanner
  private var data: ByteBuffer = ByteBuffer()
  private var narrowestRow: Int = .max
  private var skippedComments: Int = 0

  init(_ text: Bytes, layout: TableLayout, quotesStrictly: Bool) {
    self.layout = layout
    scanner = DelimitedScanner(text, separator: layout.separator)
    if quotesStrictly { scanner.allowsStrayQuotes = false }
    dataColumns = layout.dataColumns.map { column, key in
      var json: ByteBuffer = ByteBuffer()
      json.append(jsonString: key)
      json.append(UInt8(ascii: ":"))
      return (column, Array(json.bytes))
    }
  }

  /// What a person should know of how it went.
  var remarks: [String] {
    var remarks: [String] =
      skippedComments > 0 ? ["\(counted(skippedComments, "comment line")) skipped"] : []
    if let line: Int = scanner.firstMultilineCell {
      remarks.append("a quoted cell on line \(line) spans lines")
    }
    return remarks
  }

  mutating func read(into builder: borrowing TreeSource.Builder, progress: (Double) throws -> Void)
    throws
  {
    if let headerLine: Int = layout.headerLine {
      while try scanner.next(), scanner.line < headerLine {}
    }
    scanner.width = layout.width
    var rows: Int = 0
    while try scanner.next() {
      guard !scanner.isBlank, !repeatsHeader, !isRule else { continue }
      guard !isComment else {
        skippedComments += 1
        continue
      }
      try checkWidth()
      try refuseFooter()
      let traits: SourceTraits = try traits()
      encodeData()
      try builder.add(
        id: scanner.cell(layout.id), parent: parent,
        name: scanner.cell(layout.name ?? layout.id), data: data.bytes, traits: traits,
        line: scanner.line)
      rows += 1
      if rows % 16_384 == 0 { try progress(scanner.fractionDone) }
    }
  }

  private var parent: Bytes {
    let cell: Bytes = scanner.cell(layout.parent)
    guard layout.hasDecimalParents, cell.suffix(2).elementsEqual(".0".utf8) else { return cell }
    return cell.part(0..<cell.count - 2)
  }

  /// A spreadsheet's row of sums, or its footnote, would pass for a top node without a name.
  private func refuseFooter() throws {
    guard let name: Int = layout.name, scanner.cell(name).isEmpty, parent.isEmpty else { return }
    let id: String = scanner.cell(layout.id).text
    guard id.contains(" ") || ["total", "totals", "sum", "合计", "总计"].contains(FieldName(id).key)
    else { return }
    throw malformed(
      "\(quoted(id)) looks like a note or a row of sums; remove it, or give it a name if it is a node"
    )
  }

  /// A row that starts with `#` may also be a node with an id like `#1`. Database shells end a
  /// table with a count of its rows.
  private var isComment: Bool {
    if scanner.startsWithHash {
      return scanner.cellCount == 1 || scanner.cell(0).starts(with: "# ".utf8)
    }
    guard scanner.cellCount == 1, scanner.cell(0).first == UInt8(ascii: "(") else { return false }
    return [" row)", " rows)"].contains(where: scanner.cell(0).text.hasSuffix)
  }

  /// The line under the header of a table that was drawn as text.
  private var isRule: Bool {
    layout.separator == UInt8(ascii: "|") && scanner.line == (layout.headerLine ?? 0) + 1
      && scanner.strings.allSatisfy { $0.allSatisfy("-:+".contains) }
  }

  /// As in files that were joined end to end.
  private var repeatsHeader: Bool {
    !layout.header.isEmpty
      && scanner.cell(layout.parent).count == layout.header[layout.parent].utf8.count
      && scanner.cell(layout.parent).elementsEqual(layout.header[layout.parent].utf8)
      && scanner.strings == layout.header
  }

  private mutating func checkWidth() throws {
    let count: Int = scanner.cellCount
    if count > layout.width, (layout.width..<count).contains(where: { !scanner.cell($0).isEmpty }) {
      throw malformed(
        "it has \(count) cells, but the table has \(layout.width) columns; "
          + "put quotes around a cell that holds the separator")
    }
    if scanner.isUnterminated, count < layout.width, narrowestRow != .max, count < narrowestRow {
      throw malformed(
        "the file stops in the middle of this row, as if cut off; if it is whole, end it with a line break"
      )
    }
    if count == 1, layout.name != nil {
      throw malformed(
        "\(quoted(scanner.cell(0).text)) has no separator, so it is not a row; "
          + "remove it, or start it with # to make it a comment")
    }
    narrowestRow = min(narrowestRow, count)
  }

  private func traits() throws -> SourceTraits {
    var traits: SourceTraits = []
    if try isTrue(layout.expanded) { traits.insert(.expanded) }
    if try isTrue(layout.selected) { traits.insert(.selected) }
    return traits
  }

  private func isTrue(_ column: Int?) throws -> Bool {
    guard let column: Int = column else { return false }
    let text: String = scanner.cell(column).text
    guard let truth: Bool = FieldName.truth(text) else {
      throw malformed("\(quoted(layout.title(column))) is \(quoted(text)); write true or false")
    }
    return truth
  }

  /// Empty cells are left out, and a row with nothing else has no data.
  private mutating func encodeData() {
    data.removeAll()
    for (column, key) in dataColumns {
      let value: Bytes = scanner.cell(column)
      guard !value.isEmpty else { continue }
      data.append(data.count == 0 ? UInt8(ascii: "{") : UInt8(ascii: ","))
      key.withUnsafeBufferPointer { data.append($0) }
      data.append(jsonString: value)
    }
    if data.count > 0 { data.append(UInt8(ascii: "}")) }
  }

  private func malformed(_ problem: String) -> EspalierError {
    EspalierError(.invalidInput, "line \(scanner.line): \(problem)")
  }
}
