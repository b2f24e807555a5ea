import Espalier

/// The last line: a question, a search that is being typed, a message, or else the figures.
extension Painter {
  var status: Line {
    switch scene.editing.question {
    case .add(let spot):
      let label = scene.current == nil ? "Add" : "Add \(spot)"
      return typing(
        "\(label): ", scene.editing.answer, note: scene.message ?? "Enter adds, Esc cancels")
    case .rename:
      return typing(
        "Name: ", scene.editing.answer, note: scene.message ?? "Enter renames, Esc cancels")
    case .remove(let node):
      return question("Remove ", node.name, under(node.descendantCount))
    case .purge(_, let name, 0):
      return question("Erase removed ", name, " for good")
    case .purge(_, let name, let shownCount):
      return question("Erase shown ", name, under(shownCount - 1) + " for good")
    case .undo(let summary):
      return question("Undo: ", summary.description, "")
    case nil where scene.isTyping:
      let note =
        scene.message ?? scene.matchCount.map { "\(grouped($0)) found" }
        ?? "Enter keeps, Esc cancels, Tab filters"
      return typing("/", scene.searchField, note: scene.isSearching ? searching : note)
    case nil:
      return scene.message.map { line(($0, .accent)) } ?? scene.page.map(keys) ?? figures
    }
  }

  private var searching: String { "searching\(ellipsis)" }

  private func under(_ count: Int) -> String {
    count == 0 ? "" : " and \(grouped(count)) under it"
  }

  /// A question for yes or no, whose subject is cut so that its end stays in sight.
  private func question(_ start: String, _ subject: String, _ end: String) -> Line {
    let rest = end + "? y/n"
    let shown = cells(subject).cut(
      to: max(columns - start.count - rest.count, 4), ellipsis: ellipsis)
    return line((start + shown.text + rest, .accent))
  }

  private var figures: Line {
    let text = scene.searchField.text
    let search =
      scene.isSearching
      ? searching
      : scene.matchCount.map { "filter \"\(text)\": \(grouped($0)) found" }
        ?? (text.isEmpty ? "" : "/\(text)")
    let conflicts = scene.conflicts.count
    let parts = [
      "\(grouped((scene.current?.index ?? -1) + 1)) of \(grouped(scene.count))",
      scene.editing.carried.map { "v or V puts \($0.name)" } ?? "",
      scene.sync.parts.joined(separator: ", "),
      conflicts == 0 ? "" : "\(grouped(conflicts)) conflict\(conflicts == 1 ? "" : "s") (c)",
      "\(grouped(scene.selectedCount)) selected",
      "\(scene.settings.expansion), \(scene.settings.selection)",
      scene.settings.maxLevel.map { "max level \($0)" } ?? "", search,
    ]
    let figures = parts.filter { !$0.isEmpty }.joined(separator: dot)
    let hints =
      (scene.isPicking ? ["Enter: this leaf, q: the selection", "Enter: leaf, q: ticked"] : []) + [
        "? keys"
      ]
    let room = columns - cells(figures).width
    let hint =
      hints.first { $0.count + 2 <= room }.map {
        String(repeating: " ", count: room - $0.count) + $0
      } ?? ""
    return line((figures, .strong), (hint, .faint))
  }

  /// The line of a field, whose cursor stays in sight however long the text is. A refusal gets half of it.
  private func typing(_ label: String, _ field: TextField, note: String) -> Line {
    let room = scene.message == nil ? columns : max(columns / 2, columns - cells(note).width - 2)
    let cursor = cells(field.after.first.map(String.init) ?? "_").cut(to: room, ellipsis: "")
    var line = Line()
    line.add(
      cells(label + field.before.suffix(room)).cut(
        to: room - cursor.width, ellipsis: ellipsis, keepingEnd: true), .strong)
    line.add(cursor, field.after.isEmpty ? .strong : .cursor)
    line.add(
      cells(String(field.after.dropFirst())).cut(to: room - line.width, ellipsis: ellipsis), .strong
    )
    line.add(
      cells("  " + note).cut(to: columns - line.width, ellipsis: ellipsis),
      scene.message == nil ? .faint : .accent)
    return line
  }
}
