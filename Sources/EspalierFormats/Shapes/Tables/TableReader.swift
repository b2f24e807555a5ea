import Espalier

/// The rows of a table, whatever kind of file holds it.
protocol TableRows: AnyObject {
  var line: Int { get }
  var fractionDone: Double { get }

  /// Moves to the next row, and returns false at the end.
  func next() throws -> Bool

  /// Valid until the next row, like the data.
  func cell(_ column: Int) throws -> Bytes

  /// The data columns as a JSON object, or nothing.
  func data() throws -> Bytes
}

/// Makes a node of each row of a table.
struct TableReader<Rows: TableRows> {
  private let rows: Rows
  private let layout: TableLayout
  private let intake: Intake
  private let areLevelsStated: Bool
  private var placer: PathPlacer
  /// The node that each level column named last, for the blanks that mean "as above".
  private var above: [Int?]
  private var skippedLevels: Int = 0
  /// The last row and its ancestors, where rows give the number of their level.
  private var lineage: [(depth: Int, node: Int)] = []

  init(_ rows: Rows, layout: TableLayout, options: ShapeOptions, intake: Intake) {
    self.rows = rows
    self.layout = layout
    self.intake = intake
    areLevelsStated = options.levelColumns != nil
    placer = PathPlacer(intake.draft)
    placer.dropsRepeatedData = options.levelColumns != nil || options.pathColumn != nil
    above = layout.structure.columns.map { _ in nil }
  }

  mutating func read() throws {
    intake.note(layout.summary)
    while try rows.next() {
      switch layout.structure {
      case .parent(let column, let hasDecimals):
        try addRow(parent: rows.cell(column), hasDecimals: hasDecimals)
      case .path(let column, let syntax):
        let path = try rows.cell(column)
        try addRow(
          at: placer.follow(path, syntax: syntax, line: rows.line),
          code: layout.pathsAreCodes ? path : .empty)
      case .flat:
        try intake.draft.add(content(code: .empty), under: Draft.top)
      case .depth(let column):
        try addRow(depth: rows.cell(column).text)
      case .levels(let columns):
        intake.draft.labelsAreCodes = layout.pathsAreCodes
        try addRow(at: follow(levels: columns), code: .empty)
      }
      try intake.progress.step(rows.fractionDone)
    }
    placer.report(to: intake)
    intake.note(skippedLevels, "blank level", "between filled ones skipped")
  }

  private func addRow(parent: Bytes, hasDecimals: Bool) throws {
    let id = try cell(layout.id) ?? .empty
    let isDecimal = hasDecimals && parent.has(".0", at: parent.count - 2)
    try intake.records.add(
      id: id, parent: isDecimal ? parent.part(0..<parent.count - 2) : parent,
      name: cell(layout.name) ?? id, data: rows.data(), traits: traits(), line: rows.line)
  }

  private mutating func addRow(depth text: String) throws {
    guard let depth = Int(text) else {
      throw EspalierError.malformed(
        line: rows.line, "the level \(quoted(text)) is not a whole number")
    }
    while let last = lineage.last?.depth, last >= depth { lineage.removeLast() }
    lineage.append(
      (depth, try intake.draft.add(content(code: .empty), under: lineage.last?.node ?? Draft.top)))
  }

  private func content(code: Bytes) throws -> Draft.Content {
    Draft.Content(
      name: try cell(layout.name) ?? .empty, id: try cell(layout.id) ?? code, data: try rows.data(),
      traits: try traits(), line: rows.line)
  }

  private mutating func addRow(at node: Int?, code: Bytes) throws {
    var content = try content(code: code)
    if layout.pathsLeadToParents, !content.name.isEmpty {
      try intake.draft.add(content, under: node ?? Draft.top)
      return
    }
    guard let node else {
      throw EspalierError.malformed(
        line: rows.line, "this row has no path, so it belongs nowhere; fill that in, or remove it")
    }
    if content.name.isEmpty { content.name = intake.draft.name(of: node) }
    let described = try placer.describe(node, as: content)
    if let level = above.lastIndex(of: node) { above[level] = described }
  }

  private mutating func follow(levels columns: [Int]) throws -> Int? {
    var node: Int?
    var gaps = 0
    for (level, column) in columns.enumerated() {
      let label = try rows.cell(column)
      guard !label.isEmpty, !label.equals("NULL"), !label.equals("-") else {
        if node != nil { (above[level], gaps) = (nil, gaps + 1) }
        continue
      }
      let parent = node ?? above[..<level].last { $0 != nil }.flatMap { $0 } ?? Draft.top
      guard level == 0 || parent != Draft.top || areLevelsStated else {
        throw EspalierError.malformed(
          line: rows.line,
          "no row above gives the levels that it leaves blank; list the level columns, from the top down, with `levelColumns`"
        )
      }
      node = try intake.draft.child(of: parent, labelled: label, line: rows.line)
      (above[level], skippedLevels, gaps) = (node, skippedLevels + gaps, 0)
    }
    // A row with blanks alone belongs where the row above does.
    return node ?? (layout.pathsLeadToParents ? above.last { $0 != nil }.flatMap { $0 } : nil)
  }

  private func cell(_ column: Int?) throws -> Bytes? {
    try column.map(rows.cell)
  }

  private func traits() throws -> SourceTraits {
    SourceTraits(isExpanded: try isTrue(layout.expanded), isSelected: try isTrue(layout.selected))
  }

  private func isTrue(_ column: Int?) throws -> Bool {
    guard let column else { return false }
    let text = try rows.cell(column).text
    guard let truth = FieldName.truth(text) else {
      throw EspalierError.malformed(
        line: rows.line, "\(quoted(layout.title(column))) is \(quoted(text)); write true or false")
    }
    return truth
  }
}
