import Espalier

/// Makes a node of each row of a table.
struct TableReader<Rows: TableRows> {
  private let rows: Rows
  private let layout: TableLayout
  private let collector: NodeCollector
  private let areLevelsStated: Bool
  private var placer: PathPlacer
  /// The node that each level column named last, for the blanks that mean "as above".
  private var above: [Int?]
  private var skippedLevels: Int = 0
  /// The last row and its ancestors, each with its level or its right bound.
  private var lineage: [(mark: Int, node: Int)] = []
  private var lastBounds: (tree: String, left: Int, line: Int)?
  private let takesNA: [Bool]
  private let traitsOfAll: SourceTraits
  private let hasFlags: Bool
  private let repeats: SourceReader.RepeatsPolicy?
  private let totals: SourceReader.TotalsPolicy?
  private var repeatCount: Int = 0
  var codes: CodeTree?
  var repeatedIDs: RepeatedIDs?

  init(_ rows: Rows, layout: TableLayout, options: SourceReader, collector: NodeCollector) {
    self.rows = rows
    self.layout = layout
    self.collector = collector
    areLevelsStated = options.levelColumns != nil
    repeats = options.repeats
    totals = options.totals
    placer = PathPlacer(collector.draft, repeats: options.repeats)
    above = layout.structure.columns.map { _ in nil }
    takesNA = layout.structure.columns.map { FieldName(layout.title($0)).isTaxonomicRank }
    hasFlags = (layout.expanded ?? layout.selected ?? layout.lazy) != nil
    traitsOfAll = layout.hasNamesForIDs ? .idFromNames : []
  }

  mutating func read() throws {
    collector.note(layout.summary)
    collector.draft.labelsAreCodes = layout.pathsAreCodes && layout.structure.columns.count > 1
    let leftOut = collector.leftOutLines
    while try rows.next() {
      guard leftOut.isEmpty || !leftOut.contains(rows.line) else { continue }
      do { try addRow() } catch let error as EspalierError where !error.isQuestion {
        // A row of totals often leaves out what would place it.
        let labels = try ([layout.id, layout.name] + layout.structure.columns).compactMap(cell)
        let isBare = totals == .skip && labels.allSatisfy(\.isEmpty)
        guard totals != .keep,
          let label = isBare
            ? .empty : labels.first(where: { TotalRows.mentionsTotal($0) || TotalRows.isNote($0) })
        else { throw error }
        collector.unplacedTotals.append((rows.line, label.text))
      }
      try collector.progress.step(rows.fractionDone)
    }
    placer.report(to: collector)
    collector.note(skippedLevels, "blank level", "before a filled one skipped")
    collector.note(
      repeatCount, "row", "with a repeated id \(repeats == .keep ? "kept apart" : "left out")")
  }

  private mutating func addRow() throws {
    switch layout.structure {
    case .parent(let column, let hasDecimals):
      let parent = try rows.cell(column)
      let isDecimal = hasDecimals && parent.has(".0", at: parent.count - 2)
      try addRow(parent: isDecimal ? parent.part(0..<parent.count - 2) : parent)
    case .path(let column, let syntax):
      let path = try rows.cell(column)
      // The home page of a site stands beside the pages whose paths start at it.
      if path.equals("/"), layout.name != nil {
        try collector.draft.add(content(code: .empty), under: Draft.top)
        return
      }
      try addRow(
        at: placer.follow(path, syntax: syntax, line: rows.line),
        code: layout.pathsAreCodes ? path : .empty)
    case .flat:
      try collector.draft.add(content(code: .empty), under: Draft.top)
    case .depth(let column):
      try addRow(depth: number(in: column, reading: Int.init(level:)))
    case .indent(let column):
      try addRow(depth: rows.indent(of: column))
    case .groups(let groups, _):
      try addRow(depth: groups[rows.line] ?? 0)
    case .codes:
      let parent = try cell(layout.id).flatMap { codes?.parent(of: $0) }
      try addRow(parent: parent.flatMap { codes?[$0] } ?? .empty)
    case .nestedSet:
      if let order = layout.order { try addRow(within: order) }
    case .levels(let columns) where layout.namesFollowCodes:
      try addRow(namedAfterCodeAmong: columns)
    case .levels(let columns):
      try addRow(at: follow(levels: columns), code: .empty)
    }
  }

  private mutating func addRow(parent: Bytes) throws {
    let id = try cell(layout.id) ?? .empty
    let name = try cell(layout.name) ?? id
    guard let repeatedIDs else { return try add(id: id, parent: parent, name: name) }
    let isRepeat = repeatedIDs.isRepeat(id)
    if isRepeat { repeatCount += 1 }
    guard repeats == .keep else {
      _ = repeatedIDs.id(for: id, under: parent)
      return isRepeat ? () : try add(id: id, parent: parent, name: name)
    }
    try repeatedIDs.parent(parent, line: rows.line).withBytes { parentID in
      try repeatedIDs.id(for: id, under: parent).withBytes {
        try add(id: $0, parent: parentID, name: name)
      }
    }
  }

  private func add(id: Bytes, parent: Bytes, name: Bytes) throws {
    try collector.records.add(
      id: id, parent: parent, name: name, data: rows.data(), traits: traits(), line: rows.line)
  }

  private mutating func addRow(namedAfterCodeAmong columns: [Int]) throws {
    let cells = try columns.map(rows.cell)
    guard let depth = cells.firstIndex(where: { !$0.isEmpty }),
      cells.dropFirst(depth + 2).allSatisfy(\.isEmpty)
    else {
      throw EspalierError.malformed(
        line: rows.line, "unlike the other rows, it is not a code and a name")
    }
    var content = try content(code: .empty)
    content.name = cells.dropFirst(depth).last { !$0.isEmpty } ?? .empty
    while let last = lineage.last?.mark, last >= depth { lineage.removeLast() }
    let parent = lineage.last?.node ?? Draft.top
    lineage.append((depth, try collector.draft.add(content, label: cells[depth], under: parent)))
  }

  private mutating func addRow(depth: Int) throws {
    while let last = lineage.last?.mark, last >= depth { lineage.removeLast() }
    try addRow(marked: depth)
  }

  private mutating func addRow(within order: TableLayout.Order) throws {
    let tree = try cell(order.tree)?.text ?? ""
    let left = try number(in: order.left)
    let right = try number(in: order.right)
    if tree != lastBounds?.tree {
      lineage = []
      lastBounds = nil
    }
    while let last = lineage.last?.mark, last < left { lineage.removeLast() }
    guard left < right, left != lastBounds?.left, right < lineage.last?.mark ?? .max else {
      throw EspalierError(
        .invalidInput,
        "line \(rows.line): its bounds, \(left) and \(right), don't nest with those of \(lastBounds.map { "line \($0.line) and the rows over it" } ?? "a nested set"); renumber them",
        or: [.set(.parentColumn)]
      )
    }
    lastBounds = (tree, left, rows.line)
    try addRow(marked: right)
  }

  private mutating func addRow(marked mark: Int) throws {
    var content = try content(code: .empty)
    if case .indent = layout.structure { content.name = content.name.trimmed }
    lineage.append((mark, try collector.draft.add(content, under: lineage.last?.node ?? Draft.top)))
  }

  private func number(in column: Int, reading: (String) -> Int? = { Int($0) }) throws -> Int {
    let text = try rows.cell(column).text
    guard let number = reading(text) else {
      throw EspalierError.malformed(
        line: rows.line,
        "\(quoted(layout.title(column))) is \(quoted(text)), which is not a whole number")
    }
    return number
  }

  private func content(code: Bytes) throws -> Draft.Content {
    Draft.Content(
      name: try cell(layout.name) ?? .empty, id: try cell(layout.id) ?? code, data: try rows.data(),
      traits: try traits(), line: rows.line)
  }

  private mutating func addRow(at node: Int?, code: Bytes) throws {
    var content = try content(code: code)
    if layout.pathsLeadToParents, !content.name.isEmpty {
      try collector.draft.add(content, under: node ?? Draft.top)
      return
    }
    guard let node else {
      throw EspalierError(
        .invalidInput,
        "line \(rows.line): this row has no path, so it belongs nowhere; fill that in",
        or: [.set(.totals, to: [SourceReader.TotalsPolicy.skip.rawValue])])
    }
    if content.name.isEmpty { content.name = collector.draft.name(of: node) }
    let described = try placer.describe(node, as: content)
    if let level = above.lastIndex(of: node) { above[level] = described }
  }

  private mutating func follow(levels columns: [Int]) throws -> Int? {
    var node: Int?
    var gaps = 0
    for (level, column) in columns.enumerated() {
      let label = try rows.cell(column)
      let isUnknown =
        takesNA[level] && (label.equals("NA") || label.equals("N/A") || label.equals("<NA>"))
      guard !label.isEmpty, !isUnknown, !label.equals("NULL"), !label.equals("-") else {
        let isGap = node != nil || gaps > 0 || isUnknown || layout.skippedWhenBlank.contains(column)
        guard isGap else { continue }
        above[level] = nil
        gaps += 1
        continue
      }
      let parent = node ?? above[..<level].last { $0 != nil }.flatMap { $0 } ?? Draft.top
      guard gaps == level || parent != Draft.top || areLevelsStated else {
        throw EspalierError.malformed(
          line: rows.line,
          "no row above gives the levels that it leaves blank", remedies: [.set(.levelColumns)]
        )
      }
      node = try collector.draft.child(of: parent, labelled: label, line: rows.line)
      above[level] = node
      skippedLevels += gaps
      gaps = 0
    }
    // A row with blanks alone belongs where the row above does, unless those blanks are gaps.
    return node ?? (layout.pathsLeadToParents ? above.last { $0 != nil }.flatMap { $0 } : nil)
  }

  private func cell(_ column: Int?) throws -> Bytes? {
    try column.map(rows.cell)
  }

  private func traits() throws -> SourceTraits {
    var traits = SourceTraits(rawValue: rows.traits.rawValue | traitsOfAll.rawValue)
    guard hasFlags else { return traits }
    traits.formUnion(
      try flag(in: layout.expanded) { FieldName.traits(saying: $0, ofSelection: false) })
    traits.formUnion(
      try flag(in: layout.selected) { FieldName.traits(saying: $0, ofSelection: true) })
    traits.formUnion(try flag(in: layout.lazy) { FieldName.truth($0).map { $0 ? .lazy : [] } })
    return traits
  }

  private func flag(in column: Int?, meaning: (String) -> SourceTraits?) throws -> SourceTraits {
    guard let column else { return [] }
    let text = try rows.cell(column).text
    guard let traits = meaning(text) else {
      throw EspalierError.malformed(
        line: rows.line, "\(quoted(layout.title(column))) is \(quoted(text)); write true or false")
    }
    return traits
  }
}

extension Int {
  /// Reads the number of a level, which may be written as `2`, `2.0`, `..2`, `L2` or `Level 2`.
  init?(level text: String) {
    let whole = text.hasSuffix(".0") && text.first?.isNumber == true ? text.dropLast(2) : text[...]
    guard let number = Int16(whole) ?? Int16(whole.drop { !$0.isNumber }) else { return nil }
    self.init(number)
  }
}
