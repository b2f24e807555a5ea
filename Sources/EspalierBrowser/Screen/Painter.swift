import Espalier

/// A line of the screen, in pieces that each have one style.
struct Line: Equatable {
  enum Style { case plain, strong, faint, accent, cursor }

  struct Span: Equatable {
    let text: String
    let style: Style
  }

  private(set) var spans: [Span] = []
  private(set) var width: Int = 0
  /// Whether it is drawn in reverse, from edge to edge.
  var isHighlighted: Bool = false

  var text: String { spans.map(\.text).joined() }

  mutating func add(_ cells: Cells, _ style: Style) {
    spans.append(Span(text: cells.text, style: style))
    width += cells.width
  }
}

/// Turns a scene into lines, of which none is wider than the screen.
struct Painter {
  let scene: Scene
  let isASCII: Bool

  var columns: Int { scene.layout.size.columns }
  var ellipsis: String { isASCII ? "..." : "…" }
  var dot: String { isASCII ? " | " : " · " }

  func lines() -> [Line] {
    let layout = scene.layout
    if let offset = scene.helpOffset { return help(from: offset) }
    if let page = scene.page { return lines(of: page) }
    let geometry = RowGeometry(rows: scene.rows, current: scene.current, columns: columns)
    let sumColumns = SumColumns(
      rows: scene.rows, whole: scene.view?.sums ?? [:], withShare: columns >= 60)
    var list = scene.rows.map {
      line(
        for: $0, geometry: geometry,
        figures: scene.sums?.text(for: $0.id, withShare: columns >= 60) ?? sumColumns.text(for: $0))
    }
    if scene.count == 0 {
      list = [
        line(
          (
            scene.matchCount == nil
              ? "There are no nodes in \(title)." + (scene.isPicking ? "" : " o adds one.")
              : "Nothing matches.", .faint
          ))
      ]
    }
    let all =
      (layout.list.lowerBound > 0 ? [path] : []) + padded(list, to: layout.list.count) + details + [
        status
      ]
    return Array(all.prefix(layout.size.lines))
  }

  private var title: String { scene.title + (scene.view.map { " (\($0.name))" } ?? "") }

  private var path: Line {
    let names = [title] + scene.path.suffix(columns) + [scene.current?.name].compactMap { $0 }
    // The nearest names matter most, and one long name must not push out all the others.
    var shown: [String] = []
    var width = 0
    for name in names.reversed() where width <= columns {
      let part = cells(name).cut(to: max(columns / 2, 8), ellipsis: ellipsis)
      shown.insert(part.text, at: 0)
      width += part.width + 3
    }
    var line = Line()
    line.add(
      cells(shown.joined(separator: isASCII ? " > " : " › ")).cut(
        to: columns, ellipsis: ellipsis, keepingEnd: true), .strong)
    return line
  }

  private func line(for row: Row, geometry: RowGeometry, figures: String) -> Line {
    let level =
      geometry.gutter == 0
      ? ""
      : String(repeating: " ", count: geometry.gutter - 1 - String(row.level).count)
        + "\(row.level) "
    let marker = row.isLeaf ? " " : row.isExpanded ? (isASCII ? "v" : "▾") : (isASCII ? ">" : "▸")
    let hidden =
      row.loadState != .loaded
      ? " \(ellipsis)"
      : row.isExpanded || row.childCount == 0 ? "" : " (\(grouped(row.childCount)))"
    let kinds = Set(conflicts(of: row).map(\.kind.description)).sorted()
    let room = columns - (2 * figures.count <= columns ? figures.count : 0)
    var line = line(
      within: room,
      (level + String(repeating: " ", count: geometry.indent(of: row)), .faint),
      (marker + " ", .plain),
      row.check == .off ? ("[ ] ", .faint) : (row.check == .on ? "[x] " : "[-] ", .accent),
      (kinds.isEmpty ? "" : "! ", .accent), (row.name, .plain), (hidden, .faint),
      (kinds.isEmpty ? "" : "  " + kinds.joined(separator: ", "), .accent))
    if room < columns {
      line.add(cells(String(repeating: " ", count: room - line.width) + figures), .accent)
    }
    line.isHighlighted = row.index == scene.current?.index
    return line
  }

  private func conflicts(of row: Row) -> [Conflict] {
    scene.conflicts.filter { $0.node == row.id }
  }

  private var details: [Line] {
    let height = scene.layout.detailLines
    guard height > 0 else { return [] }
    var fields: [String] = []
    if let row = scene.current {
      let isLarge = scene.layout.details == .large
      fields = conflicts(of: row).flatMap {
        ["! \($0)", isLarge ? $0.attribution : nil].compactMap { $0 }
      }
      fields +=
        ["id: \(row.id)"] + row.sums.map { "sum of \($0): \($1)" }.sorted()
        + (row.data.map(dataFields) ?? [])
      if isLarge { fields.append("name: \(row.name)") }
    }
    // One on each line where they fit, and else run together.
    var text = fields.prefix(height).flatMap { cells($0).wrapped(to: columns) }
    if text.count >= height { text = cells(fields.joined(separator: dot)).wrapped(to: columns) }
    if text.count >= height { text[height - 2] += ellipsis }
    return padded(
      [line((String(repeating: isASCII ? "-" : "─", count: columns), .faint))]
        + text.map { line(($0, .plain)) }, to: height)
  }

  private func help(from offset: Int) -> [Line] {
    let height = scene.layout.size.lines
    let keys = Keymap.help.dropFirst(offset).map {
      line(
        (" " + $0.label + String(repeating: " ", count: 15 - $0.label.count), .accent),
        ($0.help, .plain))
    }
    return padded(keys, to: height - 1) + [
      line(
        (
          height > Keymap.help.count ? "Any key goes back" : "Up and Down scroll; others go back",
          .strong
        ))
    ]
  }

  /// A line of the pieces that fits the room. Later pieces are cut first.
  func line(within room: Int? = nil, _ pieces: (text: String, style: Line.Style)...) -> Line {
    var line = Line()
    let columns = room ?? columns
    for piece in pieces where !piece.text.isEmpty && line.width < columns {
      line.add(cells(piece.text).cut(to: columns - line.width, ellipsis: ellipsis), piece.style)
    }
    return line
  }

  func cells(_ text: String) -> Cells {
    Cells(text, isASCII: isASCII)
  }

  func padded(_ lines: [Line], to height: Int) -> [Line] {
    lines.prefix(height) + [Line](repeating: Line(), count: max(height - lines.count, 0))
  }

  func grouped(_ number: Int) -> String {
    let digits = Array(String(number))
    return digits.indices.map {
      ($0 > 0 && (digits.count - $0) % 3 == 0 ? "," : "") + String(digits[$0])
    }.joined()
  }
}
