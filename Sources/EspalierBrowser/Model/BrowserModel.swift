import Espalier

/// The browser's state, and what keys do to it. It knows no terminal, clock or thread.
final class BrowserModel {
  let tree: UserTree
  let outline: Outline
  let isPicking: Bool
  var viewport: Viewport = Viewport()
  var search: Search = Search()
  var filter: TreeFilter?
  var sums: Sums? { didSet { hasHadSums = true } }
  private(set) var hasHadSums: Bool = false
  var editing: Editing = Editing()
  var sync: SyncFigures = SyncFigures()
  /// The conflicts of the nodes under the outline's root.
  var conflicts: [Conflict] = []
  /// The node of the last conflict that was gone to, and the row that stands for it.
  var shownConflict: (node: NodeID, shownAs: NodeID?)?
  /// The trash or the log, while it is shown in place of the outline.
  var page: HistoryPage?
  /// The status line's text until the next key.
  var message: String?
  var describe: (any Error) -> String = { "\($0)" }
  /// How the browser ends, or nil while it goes on.
  var outcome: BrowserOutcome?
  /// The highlighted row, or nil if there are no rows.
  private(set) var current: Row?
  private(set) var layout: Layout

  private let title: String
  private var helpOffset: Int?
  private var selectedCount: Int = 0
  private var isPasting: Bool = false

  init(tree: UserTree, root: NodeID?, view: String? = nil, size: Size, isPicking: Bool = false)
    throws
  {
    self.tree = tree
    outline = try tree.outline(root: root, view: view)
    self.isPicking = isPicking
    title = try root.flatMap(tree.nodes.node)?.name ?? tree.nodes.title() ?? tree.nodes.name
    layout = Layout(size: size)
    viewport.resize(height: layout.list.count)
    try readConflicts()
    try follow(tree.bookmark(), onLine: layout.list.count / 2)
    viewport.fill()
  }

  func resize(to size: Size) {
    layout.size = size
    page?.resize(to: size)
    viewport.resize(height: layout.list.count)
  }

  /// Takes in what others have changed. The highlighted node stays where it is on the screen.
  func refresh() throws {
    try outline.refresh()
    renewFilter()
    try page?.read(from: tree.nodes)
    try readConflicts()
    try follow(current?.id)
    if viewport.count <= viewport.height { viewport.fill() }
  }

  /// Acts on a key, and returns false if it was refused.
  @discardableResult
  func handle(_ key: Key) throws -> Bool {
    if case .paste(let isStart) = key { isPasting = isStart }
    // Pasted text is no series of commands.
    guard !isPasting || ((search.isTyping || editing.takesText) && key.isCharacter),
      key != .paste(isStart: false),
      !holdsBack(key)
    else { return true }
    message = nil
    return try attempt {
      if let offset = helpOffset {
        let isScrolling =
          layout.size.lines <= Keymap.help.count && [.up, .down].contains(Keymap.intent(of: key))
        helpOffset =
          !isScrolling
          ? nil
          : min(max(offset + (Keymap.intent(of: key) == .up ? -1 : 1), 0), Keymap.help.count - 1)
      } else if let question = editing.question {
        try answer(question, with: key)
      } else if page != nil {
        try handleOnPage(key)
      } else if case .click(let column, let line) = key {
        try click(column: column, line: line)
      } else if case .wheel(let isDown) = key {
        viewport.scroll(by: isDown ? 3 : -3)
      } else if search.isTyping {
        try type(key)
      } else if let intent = Keymap.intent(of: key) {
        try perform(intent)
      }
    }
  }

  func scene() throws -> Scene {
    try recovering {
      Scene(
        layout: layout, title: title, rows: try rows(in: viewport.window), current: current,
        count: viewport.count, path: try current.map { try ancestors(of: $0).map(\.name) } ?? [],
        selectedCount: selectedCount, settings: outline.settings, searchField: search.field,
        isTyping: search.isTyping, isSearching: search.request != nil,
        matchCount: filter?.matchCount, message: message, isPicking: isPicking,
        helpOffset: helpOffset, editing: editing, conflicts: conflicts, sums: sums,
        view: try outline.view.map { ($0, try outline.sums()) }, page: page,
        sync: sync)
    }
  }

  /// Runs `work`. A refusal, such as an accordion's or a busy store's, becomes the message and gives false.
  @discardableResult
  func attempt(_ work: () throws -> Void) throws -> Bool {
    do {
      try recovering {
        try work()
        current = try rows(in: viewport.cursor..<viewport.cursor + 1).first
      }
      return true
    } catch let error as EspalierError where error.code != .damaged {
      try refresh()
      message = describe(error)
      return false
    }
  }

  /// Puts the highlight on a node's row, or on what stands for it, after the rows have changed.
  func follow(_ id: NodeID?, onLine line: Int? = nil) throws {
    let row = try id.flatMap { id in
      try filter.map { try outline.index(of: id, filter: $0) } ?? outline.index(nearest: id)
    }
    viewport.place(
      row ?? viewport.cursor, of: filter?.count ?? outline.count, onLine: line ?? viewport.line)
    current = try rows(in: viewport.cursor..<viewport.cursor + 1).first
    selectedCount = try outline.selectedCount()
  }

  /// A row's ancestors, or none if its node has gone, as one that a filter lists may have.
  func ancestors(of row: Row) throws -> [Node] {
    do {
      return try outline.ancestors(of: row.id)
    } catch let error as EspalierError where error.code == .nodeNotFound {
      return []
    }
  }

  func showHelp() {
    helpOffset = 0
  }

  func cycleDetails() {
    layout.details = layout.details.next
    viewport.resize(height: layout.list.count)
  }

  /// Runs `work`, and again after a refresh if the outline has expired, as it may while suspended.
  private func recovering<Value>(_ work: () throws -> Value) throws -> Value {
    do { return try work() } catch let error as EspalierError where error.code == .outlineExpired {
      try refresh()
      return try work()
    }
  }

  private func rows(in range: Range<Int>) throws -> [Row] {
    try filter.map { try outline.rows(in: range, filter: $0) } ?? outline.rows(in: range)
  }

  private func click(column: Int, line: Int) throws {
    let shown = try rows(in: viewport.window)
    guard layout.list.contains(line),
      let row = shown.first(where: { $0.index == viewport.top + line - layout.list.lowerBound })
    else { return }
    let part = RowGeometry(rows: shown, current: current, columns: layout.size.columns).part(
      of: row, at: column)
    let wasCurrent = row.index == viewport.cursor
    viewport.move(to: row.index)
    current = row
    if part == .check {
      try perform(.tick)
    } else if wasCurrent || (part == .marker && !row.isLeaf) {
      try perform(.activate)
    }
  }
}
