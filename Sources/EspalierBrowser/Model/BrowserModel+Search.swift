import Espalier

extension BrowserModel {
  func beginTyping() {
    search.field = TextField()
    search.isTyping = true
    search.origin = current?.id
    search.ask(nil)
  }

  /// Holds a key back for the search's result, and says if it did. One that moves the highlight ends the search.
  func holdsBack(_ key: Key) -> Bool {
    guard search.request != nil, !search.renewal.isRunning, !search.isTyping,
      editing.question == nil
    else { return false }
    let intent = Keymap.intent(of: key)
    let actsOnRow =
      switch intent {
      case .activate, .tick, .inward, .outward, .expandSubtree, .collapseSubtree, .nextMatch,
        .previousMatch, .edit, .nextConflict, .dismissConflicts, .nodeLog:
        true
      default: false
      }
    guard intent == .cancel || !(actsOnRow || !search.heldKeys.isEmpty) else {
      search.heldKeys.append(key)
      return true
    }
    search.heldKeys = []
    if search.request != .filter(text: search.text),
      [.up, .down, .pageUp, .pageDown, .first, .last].contains(intent)
    {
      search.ask(nil)
    }
    return false
  }

  /// Asks for the filter afresh. A running scan may finish first, or a store that keeps changing would starve it.
  func renewFilter() {
    guard filter != nil, !search.text.isEmpty else { return }
    guard search.request == nil else {
      search.renewal.isDue = true
      return
    }
    search.ask(.filter(text: search.text))
    search.renewal.isRunning = true
  }

  func type(_ key: Key) throws {
    switch key {
    case .enter:
      search.isTyping = false
      if search.text.isEmpty { try endSearch() }
    case .escape:
      try endSearch()
      if let origin = search.origin { try show(origin) }
      viewport.fill()
    case .tab:
      try toggleFilter()
    case .up, .down:
      findMatch(backwards: key == .up)
    case .pageUp, .pageDown:
      viewport.page(by: key == .pageUp ? -1 : 1)
    default:
      if search.edit(with: key) { try askAgain() }
    }
  }

  func findMatch(backwards: Bool) {
    guard !search.text.isEmpty else {
      message = "there is no search; / starts one"
      return
    }
    // The filter that is on its way will show them all.
    guard filter != nil || !search.wantsFilter else { return }
    let start = search.last?.shownAs == current?.id ? search.last?.match : current?.id
    search.ask(.match(text: search.text, from: start, isBackwards: backwards))
  }

  func toggleFilter() throws {
    guard !search.wantsFilter else { return try leaveFilter() }
    search.wantsFilter = true
    if search.text.isEmpty { beginTyping() } else { try askAgain() }
  }

  func cancel() throws {
    editing.carried = nil
    if isPicking, search.text.isEmpty, !search.wantsFilter { outcome = .cancelled }
    try endSearch()
  }

  /// Takes the result of the request that had this ticket.
  func receive(_ result: Search.Result, ticket: Int) throws {
    guard ticket == search.ticket else { return }
    let renewal = search.renewal
    let heldKeys = search.heldKeys
    search.ask(nil)
    search.heldKeys = []
    var isFound = false
    try attempt {
      switch result {
      case .failure(let cause):
        message = cause
      case .match(nil):
        message = "no name contains \"\(search.text)\""
      case .match(let id?):
        try show(id)
        search.last = (id, current?.id)
        isFound = current?.id == id
      case .filter(var found):
        if renewal.isRunning, let filter { try outline.restoreExpansion(of: &found, from: filter) }
        filter = found
        isFound = true
        if renewal.isRunning { return try follow(current?.id) }
        viewport.place(found.firstMatchIndex ?? 0, of: found.count, onLine: viewport.height - 1)
      }
    }
    if renewal.isDue { renewFilter() }
    // What was meant for the match must not hit another row.
    for key in isFound ? heldKeys : [] where outcome == nil { try handle(key) }
  }

  private func askAgain() throws {
    guard !search.text.isEmpty else {
      search.ask(nil)
      filter = nil
      return try follow(search.origin)
    }
    search.ask(
      search.wantsFilter
        ? .filter(text: search.text)
        : .best(text: search.text))
  }

  private func endSearch() throws {
    search.field = TextField()
    search.isTyping = false
    search.last = nil
    try leaveFilter()
  }

  /// Shows all rows again, and reveals the highlighted node, so that a filter is a way to get somewhere.
  private func leaveFilter() throws {
    let wasShown = filter != nil
    filter = nil
    search.wantsFilter = false
    search.ask(nil)
    guard wasShown else { return }
    let id = current?.id
    try follow(id)
    if let id { try show(id) }
    viewport.fill()
  }

  /// Highlights a node. It is revealed only if it is hidden, since in an accordion a reveal closes others.
  func show(_ id: NodeID) throws {
    var obstacle = "past the max level"
    do {
      if filter == nil, try outline.index(of: id) == nil { try outline.reveal(id) }
    } catch let error as EspalierError where error.code == .readOnly {
      obstacle = "hidden in a read-only store"
    } catch let error as EspalierError where error.code == .nodeNotFound && outline.view != nil {
      obstacle = "left out by the view"
    }
    try follow(current?.id)
    guard
      let row = try filter.map({ try outline.index(of: id, filter: $0) })
        ?? outline.index(nearest: id)
    else { return }
    viewport.jump(to: row)
    try follow(id)
    if current?.id != id { message = "it is under this row, \(obstacle)" }
  }
}
