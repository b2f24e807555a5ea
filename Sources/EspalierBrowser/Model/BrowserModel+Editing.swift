import Espalier

extension BrowserModel {
  func perform(_ edit: EditIntent) throws {
    guard mayEdit() else { return }
    switch edit {
    case .add(let spot): try ask(.add(spot))
    case .undo: try reverseLastStep(as: .undo)
    case .redo: try reverseLastStep(as: .redo)
    case .purge: if let row = current { try askToPurge(row.id, name: row.name) }
    case .put(let spot): try putCarried(spot)
    case .rename: if let row = current { try ask(.rename(row.id), offering: row.name) }
    case .remove: if let id = current?.id { try ask(.remove(tree.nodes.nodes([id])[0])) }
    case .pickUp: editing.carried = current.map { ($0.id, $0.name) }
    case .raise, .lower, .indent, .outdent: if let row = current { try move(row, by: edit) }
    }
  }

  /// Whether nodes may be changed now. If not, the message says why.
  func mayEdit() -> Bool {
    guard isPicking || filter != nil else { return true }
    message =
      isPicking ? "--pick changes no nodes" : "a filter can't be edited; f shows all rows again"
    return false
  }

  /// Takes a key in answer to a question. A name that is refused stays in the field, so no typing is lost.
  func answer(_ question: Editing.Question, with key: Key) throws {
    let name = editing.answer.text
    let isYes = key == .character("y") || key == .character("Y")
    switch (question, key) {
    case (.purge(let id, let name, let shownCount), _) where isYes:
      editing.question = nil
      return try purge(id, name: name, shownCount: shownCount)
    case (.undo(let summary), _) where isYes:
      editing.question = nil
      try reverseNow(step: summary.first.step.number, as: .undo)
    case (.remove(let node), _) where isYes:
      editing.question = nil
      let now = try tree.nodes.nodes([node.id])[0]
      // The answer was not about what has come under it since.
      guard now.descendantCount <= node.descendantCount else { return try ask(.remove(now)) }
      try edit {
        try $0.remove(node.id, recursively: true)
        return node.id
      }
      message = try "removed \(node.name)" + (tree.nodes.keepDays() > 0 ? "; u brings it back" : "")
    case (.remove, _), (.purge, _), (.undo, _), (_, .escape):
      break
    case (_, .enter) where name.allSatisfy(\.isWhitespace):
      break
    case (.add, .enter) where editing.askedAt != current?.id:
      editing.askedAt = current?.id
      message = "that row is gone; Enter adds at this one"
      return
    case (.add(let spot), .enter):
      let place = place(spot)
      try edit { try $0.add(name, at: place) }
    case (.rename(let id), .enter):
      // Writing the same name again could overrule another's rename.
      guard name != editing.offered else { break }
      try edit {
        try $0.rename(id, to: name)
        return id
      }
    default:
      return editing.answer.edit(with: key)
    }
    editing.question = nil
  }

  func ask(_ question: Editing.Question, offering text: String = "") throws {
    // Someone who may only read hears so before typing.
    try tree.edit { _ in }
    editing.question = question
    editing.answer = TextField(text)
    editing.offered = text
    editing.askedAt = current?.id
  }

  private func place(_ spot: Spot) -> TreeEditor.Place {
    guard let id = current?.id else { return .under(outline.root) }
    return switch spot {
    case .above: .before(id)
    case .below: .after(id)
    case .inside: .under(id)
    }
  }

  private func move(_ row: Row, by edit: EditIntent) throws {
    let moved = try tree.edit { [outline] editor in
      switch edit {
      case .raise: try editor.moveUp([row.id], in: outline.view)
      case .lower: try editor.moveDown([row.id], in: outline.view)
      case .indent: try editor.indent([row.id], in: outline.view)
      default: try editor.outdent([row.id], within: outline.root, in: outline.view)
      }
    }
    guard !moved.isEmpty else {
      message =
        edit == .outdent
        ? "it is at the top level already"
        : "it is the \(edit == .lower ? "last" : "first") of its siblings"
      return
    }
    editing.skippedSteps = []
    try showEdited(row.id)
  }

  private func putCarried(_ spot: Spot) throws {
    guard let id = editing.carried?.id else {
      message = "nothing is picked up; X picks up a row"
      return
    }
    if id != current?.id || spot == .inside { try move(id, to: place(spot)) }
    editing.carried = nil
  }

  private func move(_ id: NodeID, to place: TreeEditor.Place) throws {
    try edit { [outline] in
      try $0.move([id], to: place, in: outline.view)
      return id
    }
  }

  /// Makes an edit, and shows the node that `edits` returns.
  private func edit(_ edits: (inout TreeEditor) throws -> NodeID) throws {
    let id = try tree.edit(edits)
    editing.skippedSteps = []
    try showEdited(id)
  }

  func showEdited(_ id: NodeID) throws {
    try refresh()
    if try outline.index(nearest: id) != nil {
      try show(id)
    } else if outline.view != nil, try tree.node(id) != nil {
      message = "it is stored, and left out by the view"
    }
    viewport.fill()
  }
}
