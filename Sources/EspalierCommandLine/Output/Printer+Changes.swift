import Espalier

/// Prints changes to nodes: those that an import would make or has made, and those of the past.
extension Printer {
  package func difference(_ difference: NodeDifference) throws {
    let change = ChangeLine(
      kind: difference.kind.description, id: difference.id, name: difference.name,
      old: difference.old, new: difference.new)
    try line(change.cells, json: change.addMembers)
  }

  package func entry(_ entry: HistoryEntry) throws {
    let step = entry.step
    let change = ChangeLine(
      kind: entry.kind.description, id: entry.id, name: entry.name, old: entry.old, new: entry.new)
    let start = ["\(step.number)", "\(step.time)", step.author ?? ""]
    try line(start + change.cells + [Self.remarks(on: entry)]) { object in
      object.add(step)
      change.addMembers(to: &object)
      if [.added, .removed, .restored, .imported, .purged].contains(entry.kind) {
        object.add("nodes", entry.nodeCount)
      }
      if let sender = step.sender { object.add("sentBy", sender) }
      if let number = step.undoes { object.add("undoes", number) }
      if step.isUndone { object.add("undone", json: "true") }
    }
  }

  package func undo(of step: HistoryStep, summary: StepSummary?) throws {
    let author = step.author.map { " by \($0)" } ?? ""
    try line(["undid step \(step.number)\(author)" + (summary.map { ": \($0)" } ?? "")]) {
      $0.add(step)
      $0.add("changes", summary?.entryCount ?? 0)
      $0.add("undone", json: "true")
    }
  }

  package func trashItem(_ item: TrashItem) throws {
    let step = item.step
    let size = counted(item.nodeCount, "node")
    try line([item.id.text, item.name, size, step.author ?? "", "\(step.time)"]) { object in
      object.add("id", item.id.text)
      object.add("name", item.name)
      object.add("parent", item.parent?.text)
      object.add("nodes", item.nodeCount)
      object.add("by", step.author)
      object.add("time", "\(step.time)")
      object.add("step", step.number)
      if let sender = step.sender { object.add("sentBy", sender) }
    }
  }

  /// Prints that a node was restored or purged, with how many nodes that was.
  package func outcome(_ verb: String, of id: NodeID, nodeCount: Int) throws {
    try line(["\(verb) \(id): \(counted(nodeCount, "node"))"]) { object in
      object.add(verb, id.text)
      object.add("nodes", nodeCount)
    }
  }

  package func summary(_ summary: ImportSummary) throws {
    try line(["added: \(summary.added), removed: \(summary.removed), changed: \(summary.changed)"])
    {
      $0.add("added", summary.added)
      $0.add("removed", summary.removed)
      $0.add("changed", summary.changed)
      guard !summary.overridden.isEmpty else { return }
      $0.add("overridden", objects: summary.overridden.map(JSONObject.init))
    }
    for change in usesJSON ? [] : summary.overridden {
      let verb = change.kind == .data ? "changed the data of" : "\(change.kind)"
      try cells([
        "overrides \(change.author), who \(verb) \(quoted(change.name)) (\(change.id)) at \(change.time)"
      ])
    }
  }

  /// Prints a conflict. One whose authors are unknown has neither the node's name nor any times.
  package func conflict(_ conflict: Conflict) throws {
    let people = conflict.attribution.map { [conflict.name ?? "", $0] } ?? []
    try line(["\(conflict.kind)", conflict.node.text, conflict.description] + people) { object in
      object.add("kind", conflict.kind.description)
      object.add("node", conflict.node.text)
      if let field = conflict.field {
        object.add("field", field)
        if field == "name" || field == "place" {
          object.add("value", conflict.value)
        } else {
          object.add("value", json: conflict.value)
        }
      }
      if !people.isEmpty { object.add("name", conflict.name) }
      if let edit = conflict.edit {
        object.add("by", edit.author)
        object.add("time", "\(edit.time)")
      }
      if let winner = conflict.winner {
        object.add("replacedBy", winner.author)
        object.add("replacedAt", "\(winner.time)")
      }
    }
  }

  private static func remarks(on entry: HistoryEntry) -> String {
    let remarks = [
      entry.nodeCount > 1 ? counted(entry.nodeCount, "node") : nil,
      entry.step.sender.map { "sent by \($0)" }, entry.step.undoes.map { "undoes step \($0)" },
      entry.step.isUndone ? "undone" : nil,
    ]
    return remarks.compactMap { $0 }.joined(separator: ", ")
  }
}

/// One change to one node, as both `diff` and `log` print it.
private struct ChangeLine {
  let kind: String
  let id: NodeID?
  let name: String
  let old: String?
  let new: String?

  var cells: [String] { [kind, id?.text ?? "", name, old ?? "", new ?? ""] }

  func addMembers(to object: inout JSONObject) {
    object.add("change", kind)
    object.add("id", id?.text)
    if id != nil, kind != "renamed" { object.add("name", name) }
    switch kind {
    case "added", "removed", "restored":
      // A parent that has been purged has left no id.
      if (old ?? new) != "" { object.add("parent", old ?? new) }
    case "renamed", "moved":
      object.add("from", old)
      object.add("to", new)
    case "data":
      object.add("from", json: old)
      object.add("to", json: new)
    default: break
    }
  }
}

extension JSONObject {
  fileprivate init(_ change: OverriddenChange) {
    self.init()
    add("change", change.kind.description)
    add("id", change.id.text)
    add("name", change.name)
    add("by", change.author)
    add("time", "\(change.time)")
  }

  fileprivate mutating func add(_ step: HistoryStep) {
    add("step", step.number)
    add("time", "\(step.time)")
    add("by", step.author)
  }
}
