import Espalier

extension BrowserModel {
  func perform(_ intent: Intent) throws {
    switch intent {
    case .up, .down, .pageUp, .pageDown, .first, .last: viewport.move(by: intent)
    case .tickAll:
      try act { try filter.map { try outline.selectMatches(of: $0) } ?? outline.selectAll() }
      if filter != nil, outline.settings.selection == .cascade {
        message = "ticked the leaves that match; Space ticks a branch, with all that is under it"
      }

    case .untickAll:
      try act { try filter.map { try outline.deselectMatches(of: $0) } ?? outline.deselectAll() }
    case .expandAll: try reshape { try outline.expandAll() }
    case .collapseAll: try reshape { try outline.collapseAll() }
    case .expand(let level): try reshape { try outline.expand(toLevel: level) }
    case .search: beginTyping()
    case .nextMatch, .previousMatch: findMatch(backwards: intent == .previousMatch)
    case .filter: try toggleFilter()
    case .cancel: try cancel()
    case .details: cycleDetails()
    case .policy: try act { try outline.updateSettings { $0.expansion = $0.expansion.next } }
    case .mode: try act { try outline.updateSettings { $0.selection = $0.selection.next } }
    case .help: showHelp()
    case .quit: outcome = .finished
    case .edit(let edit): try perform(edit)
    case .nextConflict: try showNextConflict()
    case .trash: try open(.trash)
    case .treeLog: try open(.treeLog)
    case .nodeLog: if let row = current { try open(.nodeLog(row.id, name: row.name)) }
    case .inward, .outward, .activate, .tick, .expandSubtree, .collapseSubtree, .dismissConflicts:
      if let row = current { try perform(intent, on: row) }
    }
  }

  private func perform(_ intent: Intent, on row: Row) throws {
    switch intent {
    case .tick:
      try act { try row.check == .on ? outline.deselect([row.id]) : outline.select([row.id]) }
    case .activate where row.isLeaf && isPicking:
      outcome = .activated(row.id)
    case .activate where filter != nil:
      try toggleFilter()
    case .activate where row.isLeaf:
      message = "activated \(row.name)"
    case .inward where row.isLeaf:
      break
    case .inward where filter?.showsAllChildren(of: row.id) == false:
      try refilter { try outline.expand(row.id, filter: &$0) }
    case .outward where filter?.showsAllChildren(of: row.id) == true:
      try refilter { try outline.collapse(row.id, filter: &$0) }
    case .inward where row.isExpanded:
      if row.childCount > 0 { viewport.move(to: row.index + 1) }
    case .activate where !row.isExpanded, .inward:
      try open(row)
    case .outward where row.isExpanded && filter == nil, .activate:
      try reshape { try outline.collapse([row.id]) }
    case .outward:
      guard row.level > 1, let parent = row.parent else { return }
      if let index = try filter.map({ try outline.index(of: parent, filter: $0) })
        ?? outline.index(of: parent)
      {
        viewport.move(to: index)
      }
    case .dismissConflicts:
      try dismissConflicts(of: row)
    case .expandSubtree:
      try reshape { try outline.expand([row.id], recursively: true) }
    default:
      try reshape { try outline.collapse([row.id], recursively: true) }
    }
  }

  private func refilter(_ change: (inout TreeFilter) throws -> Void) throws {
    guard var changed = filter else { return }
    try change(&changed)
    filter = changed
    try follow(current?.id)
  }

  private func open(_ row: Row) throws {
    try reshape { try outline.expand([row.id]) }
    guard filter == nil else { return }
    if row.level == 1, outline.settings.expansion == .accordion { try follow(row.id, onLine: 0) }
    if row.loadState != .loaded { message = "not all of its children are in the store yet" }
  }

  /// Runs an action, and finds the highlighted node again, since the changes may include other processes'.
  private func act(_ action: () throws -> RowChanges) throws {
    _ = try action()
    try readConflicts()
    try follow(current?.id)
  }

  private func reshape(_ action: () throws -> RowChanges) throws {
    guard filter == nil else {
      message = "a filter shows its matches whatever is open; f shows all rows again"
      return
    }
    let before = outline.count
    try act(action)
    if outline.count < before { viewport.fill() }
  }
}

extension CaseIterable where Self: Equatable {
  /// The next case. The first follows the last.
  var next: Self {
    Self.allCases.drop { $0 != self }.dropFirst().first ?? Self.allCases.first ?? self
  }
}
