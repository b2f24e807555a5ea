import Espalier

/// Undo, redo, purges, and the pages of the trash and the log. All rest on the history in the store.
extension BrowserModel {
  func open(_ subject: HistoryPage.Subject) throws {
    var opened = HistoryPage(subject, size: layout.size)
    try opened.read(from: tree.nodes)
    page = opened
  }

  /// Takes a key while a page is open.
  func handleOnPage(_ key: Key) throws {
    if case .wheel(let isDown) = key { page?.viewport.scroll(by: isDown ? 3 : -3) }
    if case .click(_, let line) = key, let shown = page?.viewport.window,
      (0..<shown.count).contains(line - 1)
    {
      page?.viewport.move(to: shown.lowerBound + line - 1)
    }
    guard let intent = Keymap.intent(of: key), page?.viewport.move(by: intent) == false else {
      return
    }
    switch (intent, page?.current) {
    case (.cancel, _), (.quit, _), (.outward, _): page = nil
    case (.help, _), (.trash, _), (.treeLog, _): try perform(intent)
    case (.activate, .removal(let removal)): if mayEdit() { try restore(removal) }
    case (.edit(.purge), .removal(let removal)):
      if mayEdit() { try askToPurge(removal.id, name: removal.name) }
    case (.activate, .entry(let entry)): try showNode(of: entry)
    case (.edit(.undo), .entry(let entry)): if mayEdit() { try reverse(entry.step, as: .undo) }
    default: break
    }
  }

  /// Undoes the user's last step that stands, or redoes the last that they have undone.
  func reverseLastStep(as reversal: Reversal) throws {
    let skipped = editing.skippedSteps
    guard
      let step = try reversal == .undo
        ? tree.stepToUndo(skipping: skipped) : tree.stepToRedo(skipping: skipped)
    else {
      let reason = try tree.nodes.keepDays() == 0 ? ", since keep-days is 0" : ""
      message = "there is nothing to \(reversal)\(reason)"
      return
    }
    try reverse(step, as: reversal)
  }

  /// Reverses a step at once, and says what it was.
  func reverseNow(step number: Int, as reversal: Reversal) throws {
    let step: HistoryStep
    do {
      step = try tree.undoStep(number)
    } catch let error as EspalierError
      where page == nil && ![.busy, .readOnly, .storage, .damaged].contains(error.code)
    {
      // Others' edits have left it no sense, and it would block the steps before it for good.
      editing.skippedSteps.insert(number)
      message = "that \(reversal) is skipped: \(describe(error))"
      return
    }
    let summary = try tree.nodes.summary(ofStep: reversal == .redo ? step.undoes ?? number : number)
    try summary?.first.id.map(showEdited) ?? refresh()
    message =
      "\(reversal == .undo ? "undid" : "redid"): \(summary?.description ?? "step \(number)")"
  }

  func askToPurge(_ id: NodeID, name: String) throws {
    let node = try tree.nodes.node(id)
    try ask(
      .purge(id, name: node?.name ?? name, shownCount: node.map { $0.descendantCount + 1 } ?? 0))
  }

  /// Purges a node, unless more is shown of it than the person was asked about.
  func purge(_ id: NodeID, name: String, shownCount: Int) throws {
    if let node = try tree.nodes.node(id), node.descendantCount >= shownCount {
      return try askToPurge(id, name: name)
    }
    let count = try tree.purge(id)
    try refresh()
    message = "erased \(nodes(count))"
  }

  /// Reverses a step, but asks first about one that is more than a key of the browser could have done.
  private func reverse(_ step: HistoryStep, as reversal: Reversal) throws {
    if reversal == .undo, let summary = try tree.nodes.summary(ofStep: step.number),
      summary.entryCount > 1
        || [.added, .imported].contains(summary.first.kind) && summary.first.nodeCount > 1
    {
      return try ask(.undo(summary))
    }
    try reverseNow(step: step.number, as: reversal)
  }

  private func restore(_ removal: TrashItem) throws {
    let newest = try tree.nodes.trash().first { $0.id == removal.id }
    guard newest == nil || newest?.step.number == removal.step.number else {
      message = "it was removed again later, and only that removal can be restored now"
      return
    }
    let count = try tree.restore(removal.id)
    page = nil
    try showEdited(removal.id)
    message = "restored \(nodes(count))"
  }

  private func showNode(of entry: HistoryEntry) throws {
    guard let id = entry.id, try outline.index(nearest: id) != nil else {
      message = "that node is not in this outline"
      return
    }
    page = nil
    try show(id)
  }
}
