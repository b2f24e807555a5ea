import Espalier

/// How the screen's lines are shared out: the path, the list, the details and the status.
struct Layout {
  enum Details: CaseIterable { case small, large, hidden }

  var size: Size
  var details: Details = .small

  /// The height of the details, with the rule above them.
  var detailLines: Int {
    switch details {
    case .small: size.lines >= 14 ? 4 : 0
    case .large: size.lines >= 8 ? size.lines * 2 / 3 - 2 : 0
    case .hidden: 0
    }
  }

  var list: Range<Int> { size.lines < 3 ? 0..<1 : 1..<size.lines - 1 - detailLines }
}

/// All that is drawn.
struct Scene {
  let layout: Layout
  /// The name of the outline's root, or else of the tree.
  let title: String
  let rows: [Row]
  let current: Row?
  let count: Int
  /// The names of the highlighted row's ancestors.
  let path: [String]
  let selectedCount: Int
  let settings: OutlineSettings
  let searchField: TextField
  let isTyping: Bool
  let isSearching: Bool
  /// The number of matches, or nil unless the rows are a filter's.
  let matchCount: Int?
  let message: String?
  let isPicking: Bool
  /// How far the help page is scrolled, or nil unless it is shown.
  let helpOffset: Int?
  let editing: Editing
  let conflicts: [Conflict]
  let sums: Sums?
  /// The view that is shown, with the sums of the whole outline.
  let view: (name: String, sums: [String: Amount])?
  let page: HistoryPage?
  let sync: SyncFigures
}

/// Where the parts of the rows on the screen stand.
struct RowGeometry {
  enum Part { case marker, check, other }

  /// The columns for a row's level, which is stated where indentation can't show it.
  let gutter: Int
  private let hiddenLevels: Int
  private let deepestIndent: Int

  /// Lays out the rows. Indentation gets at most half of the width, and past that all rows shift left together.
  init(rows: [Row], current: Row?, columns: Int) {
    let levels = rows.map(\.level)
    let least = levels.min() ?? 1
    let most = levels.max() ?? 1
    deepestIndent = max(columns / 4 - 2, 1)
    let fits = most - 1 <= deepestIndent
    gutter = fits ? 0 : String(most).count + 1
    hiddenLevels = fits ? 0 : max(least - 1, (current?.level ?? 0) - deepestIndent, 0)
  }

  func indent(of row: Row) -> Int {
    2 * min(max(row.level - 1 - hiddenLevels, 0), deepestIndent)
  }

  func part(of row: Row, at column: Int) -> Part {
    switch column - gutter - indent(of: row) {
    case 0...1: .marker
    case 2...4: .check
    default: .other
    }
  }
}
