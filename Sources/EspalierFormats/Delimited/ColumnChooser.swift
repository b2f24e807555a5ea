import Espalier

/// Tells a table's id, parent and name columns by their names, and checks that by their values.
struct ColumnChooser {
  private struct Pair {
    let id: Int
    let parent: Int
    /// The share of the parents that are ids.
    let fit: Double
    let rank: Int
  }

  private let header: [String]
  private let fields: [FieldName]
  private let rows: [TableSample.Record]
  private let options: SourceReader
  private let width: Int

  init(header: [String], rows: [TableSample.Record], options: SourceReader) {
    self.header = header
    self.rows = rows
    self.options = options
    fields = header.map(FieldName.init)
    width = header.isEmpty ? rows.lazy.map(\.cells.count).max() ?? 0 : header.count
  }

  static func column(named name: String, in header: [String]) -> Int? {
    let key: String = FieldName(name).key
    return header.firstIndex(of: name)
      ?? header.firstIndex { !key.isEmpty && FieldName($0).key == key }
  }

  func layout(separator: UInt8, headerLine: Int) throws -> TableLayout {
    let pair: Pair = try idAndParent()
    var layout: TableLayout = TableLayout(
      separator: separator, headerLine: headerLine, header: header, width: width, id: pair.id,
      parent: pair.parent)
    layout.hasDecimalParents = rows.hasDecimalParents(in: pair.parent, forIDsIn: pair.id)
    layout.expanded = flagColumn(\.isExpanded)
    layout.selected = flagColumn(\.isSelected)
    layout.name = try stated(options.nameColumn) ?? nameColumn(in: layout)
    return layout
  }

  /// Nil unless the first column holds ids, exactly one other holds their parents, and the first
  /// row is tied to the rest, as a header would not be.
  func headerlessLayout(separator: UInt8) throws -> TableLayout? {
    let named: [String?] = [options.idColumn, options.parentColumn, options.nameColumn]
    guard named.allSatisfy({ $0.map { Int($0) != nil } ?? true }),
      let first: TableSample.Record = rows.first
    else { return nil }
    let id: Int = try stated(options.idColumn) ?? 0
    let parents: [Int] =
      try stated(options.parentColumn).map { [$0] }
      ?? (0..<width).filter { $0 != id && rows.shareOfParents(in: $0, foundIn: id) ?? 0 >= 0.5 }
    guard parents.count == 1, let parent: Int = parents.first else { return nil }
    let isTied: Bool =
      first[parent].isEmpty || TreeSource.isPlaceholder(parent: first[parent])
      || first[parent] == first[id]
      || rows.dropFirst().contains {
        $0[parent] == first[id] || [$0[id], $0[parent]].contains(first[parent])
      }
    guard isTied else { return nil }
    var layout: TableLayout = TableLayout(
      separator: separator, headerLine: nil, header: [], width: width, id: id, parent: parent)
    layout.hasDecimalParents = rows.hasDecimalParents(in: parent, forIDsIn: id)
    layout.name =
      try stated(options.nameColumn) ?? layout.dataColumns.map(\.column).first(where: holdsWords)
    return layout
  }

  private func idAndParent() throws -> Pair {
    let statedID: Int? = try stated(options.idColumn)
    let named: [Int] = fields.indices.filter { fields[$0].isParent && $0 != statedID }
    // Beside PPID, PID is the id.
    let parents: [Int] =
      try stated(options.parentColumn).map { [$0] }
      ?? named.filter { column in !named.contains { fields[$0].key == "p" + fields[column].key } }
    guard !parents.isEmpty else {
      throw unsure("which column holds the parent", option: "--parent")
    }
    let ids: [Int] = statedID.map { [$0] } ?? Array(fields.indices)
    let pairs: [Pair] = parents.prefix(8).flatMap { parent in
      ids.filter { $0 != parent && (ids.count == 1 || !parents.contains($0)) }.map { id in
        Pair(
          id: id, parent: parent, fit: rows.shareOfParents(in: parent, foundIn: id) ?? 0,
          rank: fields[id].idRank(parent: fields[parent]))
      }
    }
    // A column that repeats itself is the id only if it is called so.
    let plausible: [Pair] = pairs.filter {
      $0.rank > 0 || ids.count == 1 || width == 2 || rows.isUnique($0.id) || $0.fit > 0.9
    }
    let ranked: [Pair] = try credible(plausible).sorted { ($0.rank, $0.fit) > ($1.rank, $1.fit) }
    guard let best: Pair = ranked.first else {
      throw unsure("which column holds the id", option: "--id")
    }
    for rival in ranked.dropFirst() where (rival.rank, rival.fit) == (best.rank, best.fit) {
      guard
        rows.contains(where: { $0[rival.id] != $0[best.id] || $0[rival.parent] != $0[best.parent] })
      else { continue }
      throw rival.id == best.id
        ? unsure("which column holds the parent", option: "--parent")
        : unsure("which column holds the id", option: "--id")
    }
    return best
  }

  /// The pairs whose values fit. But numbers can fit a column of row numbers by chance, so they
  /// don't overrule a well-named id, which may just lack some parents, or have them further down.
  private func credible(_ pairs: [Pair]) throws -> [Pair] {
    guard let named: Pair = pairs.max(by: { ($0.rank, $0.fit) < ($1.rank, $1.fit) }),
      let bestFit: Double = pairs.lazy.map(\.fit).max()
    else { return [] }
    let fitting: [Pair] = pairs.filter { $0.fit >= bestFit / 2 }
    guard named.rank > 0, named.fit < bestFit / 2, holdsNumbers(named.id),
      holdsNumbers(named.parent)
    else { return fitting }
    let rivalRank: Int = fitting.lazy.map(\.rank).max() ?? 0
    if rivalRank == 0, named.rank > 1 { return [named] }
    guard rivalRank > 1, rows.count < LayoutDetector.sampleSize / 2 else {
      throw unsure("which column holds the id", option: "--id")
    }
    return fitting
  }

  private func holdsNumbers(_ column: Int) -> Bool {
    rows.allSatisfy {
      $0[column].isEmpty || Double($0[column]) != nil
        || TreeSource.isPlaceholder(parent: $0[column])
    }
  }

  private func nameColumn(in layout: TableLayout) throws -> Int? {
    let others: [Int] = layout.dataColumns.map(\.column)
    let bestRank: Int = (others + [layout.id]).lazy.map { fields[$0].nameRank }.max() ?? 0
    guard bestRank > 0 else {
      let wordy: [Int] = others.filter(holdsWords)
      return wordy.count == 1 && !holdsWords(layout.id) ? wordy[0] : nil
    }
    let best: [Int] = others.filter { fields[$0].nameRank == bestRank }
    guard best.count <= 1 else { throw unsure("which column holds the name", option: "--name") }
    return best.first
  }

  private func flagColumn(_ isFlag: (FieldName) -> Bool) -> Int? {
    fields.indices.first { column in
      isFlag(fields[column])
        && rows.count { FieldName.truth($0[column]) == nil } * 2
          <= rows.count { !$0[column].isEmpty }
    }
  }

  /// Whether most rows have two letters together there, unlike numbers and codes.
  private func holdsWords(_ column: Int) -> Bool {
    rows.count { row in
      zip(row[column], row[column].dropFirst()).contains { $0.isLetter && $1.isLetter }
    }
      * 2 > rows.count
  }

  /// The column that an option gives by name, or by number from 1.
  private func stated(_ name: String?) throws -> Int? {
    guard let name: String = name else { return nil }
    if let column: Int = Self.column(named: name, in: header) { return column }
    if let number: Int = Int(name), number >= 1, number <= width { return number - 1 }
    throw EspalierError(.invalidInput, "there is no column \(quoted(name)); \(columnList)")
  }

  private func unsure(_ question: String, option: String) -> EspalierError {
    EspalierError(
      .invalidInput,
      "cannot tell \(question); give its name or number with \(option) (\(columnList))")
  }

  private var columnList: String {
    guard !header.isEmpty else { return "the table has \(width) columns" }
    return "the columns are " + header.prefix(30).map { quoted($0) }.joined(separator: ", ")
  }
}
