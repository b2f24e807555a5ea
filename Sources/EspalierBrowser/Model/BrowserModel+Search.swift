import Espalier

extension BrowserModel {
  func beginTyping() {
    (search.text, search.isTyping, search.origin) = ("", true, current?.id)
    search.ask(nil)
  }

  func type(_ key: Key) throws {
    switch key {
    case .enter:
      search.isTyping = false
      if search.text.isEmpty { try endSearch() }
    case .escape:
      try endSearch()
      try follow(search.origin)
      viewport.fill()
    case .tab:
      try toggleFilter()
    case .up, .down:
      findMatch(backwards: key == .up)
    case .pageUp, .pageDown:
      viewport.page(by: key == .pageUp ? -1 : 1)
    default:
      if search.edit(with: key) { askAgain() }
    }
  }

  func findMatch(backwards: Bool) {
    guard !search.text.isEmpty else {
      message = "there is no search; / starts one"
      return
    }
    // The filter that is on its way will show them all.
    guard filter != nil || !search.wantsFilter else { return }
    let start: NodeID? = search.last?.shownAs == current?.id ? search.last?.match : current?.id
    search.ask(.match(text: search.text, from: start, isBackwards: backwards, includesStart: false))
  }

  func toggleFilter() throws {
    guard !search.wantsFilter else { return try leaveFilter() }
    search.wantsFilter = true
    if search.text.isEmpty { beginTyping() } else { askAgain() }
  }

  func cancel() throws {
    if isPicking, search.text.isEmpty, !search.wantsFilter { outcome = .cancelled }
    try endSearch()
  }

  /// Takes the result of the request that had this ticket.
  func receive(_ result: Search.Result, ticket: Int) throws {
    guard ticket == search.ticket else { return }
    search.ask(nil)
    try attempt {
      switch result {
      case .failure(let cause):
        message = cause
      case .match(nil):
        message = "no name contains \"\(search.text)\""
      case .match(let id?):
        try show(id)
        search.last = (id, current?.id)
      case .filter(let found):
        let isNew: Bool = filter == nil || search.isTyping
        filter = found
        if isNew { viewport.move(to: 0) }
        try follow(current?.id)
        if isNew { viewport.fill() }
      }
    }
  }

  private func askAgain() {
    guard !search.text.isEmpty else { return search.ask(nil) }
    search.ask(
      search.wantsFilter
        ? .filter(text: search.text)
        : .match(text: search.text, from: search.origin, isBackwards: false, includesStart: true))
  }

  private func endSearch() throws {
    (search.text, search.isTyping, search.last) = ("", false, nil)
    try leaveFilter()
  }

  /// The highlighted node is revealed, so that a filter is a way to get somewhere.
  private func leaveFilter() throws {
    let wasShown: Bool = filter != nil
    (filter, search.wantsFilter) = (nil, false)
    search.ask(nil)
    guard wasShown else { return }
    let id: NodeID? = current?.id
    try follow(id)
    if let id: NodeID = id { try show(id) }
  }

  /// A node that is visible already is left alone, since in an accordion a reveal closes others.
  private func show(_ id: NodeID) throws {
    if filter == nil, try outline.index(of: id) == nil { try outline.reveal(id) }
    try follow(current?.id)
    guard
      let row: Int = try filter.map({ try outline.index(of: id, filter: $0) })
        ?? outline.index(nearest: id)
    else { return }
    viewport.jump(to: row)
    try follow(id)
    if current?.id != id { message = "the match is past the max level, under this row" }
  }
}
