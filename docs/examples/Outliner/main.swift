// An outliner with indent, drag and drop, sort, undo and redo. It prints what a view would show, and
// what a search index would be told.
import Espalier
import EspalierKit

@available(macOS 14, *)
@MainActor final class Outliner {
  let model: OutlineModel
  private var undoStack: [QueuedEdit] = []
  private var redoStack: [QueuedEdit] = []

  init(_ tree: UserTree) throws {
    model = try OutlineModel(tree)
    model.perform { try $0.expandAll() }
  }

  /// Takes any of the model's edits, so that it can be undone.
  func record(_ edit: QueuedEdit) {
    undoStack.append(edit)
    redoStack = []
  }

  func edit(_ edits: @escaping @Sendable (inout TreeEditor) throws -> Void) {
    record(model.edit(edits))
  }

  func undo() {
    if let last = undoStack.popLast() { redoStack.append(model.undo(last)) }
  }

  func redo() {
    if let last = redoStack.popLast() { undoStack.append(model.undo(last)) }
  }

  func show(_ title: String) async {
    await model.settle()
    print("\(title):")
    for row in model.rows { print(String(repeating: "  ", count: row.level) + row.name) }
    if let error = model.error { print("  ! \(error)") }
    model.error = nil
  }
}

if #available(macOS 14, *) {
  let store = try Store.temporary()
  let tree = store.user(named: "ana").tree(named: "plan")
  let outliner = try Outliner(tree)
  for name in ["Prune", "Row 10", "Row 2", "Water"] {
    outliner.edit { try $0.add(name, id: NodeID(name)) }
  }
  await outliner.show("Typed")

  outliner.record(outliner.model.indent(["Row 10"]))
  await outliner.show("Indented")
  outliner.record(outliner.model.drop(["Row 2"], before: 2, level: 2))
  outliner.edit { try $0.sortChildren(of: "Prune") }
  outliner.edit { try $0.move("Water", to: .at(0, under: nil)) }
  await outliner.show("Dropped, sorted and moved")

  var feed = try tree.nodes.nodeFeed().makeAsyncIterator()
  outliner.edit { try $0.remove("Prune", recursively: true) }
  await outliner.show("Removed")
  for change in try await feed.next()?.changes ?? [] {
    print("The index hears: \(change.kind) \(change.id ?? "everything")")
  }

  for _ in 1...3 { outliner.undo() }
  await outliner.show("Undone three times")
  outliner.redo()
  await outliner.show("Redone once")

  try store.user(named: "bo").tree(named: "plan").edit { try $0.remove("Water") }
  outliner.redo()
  await outliner.show("Redone again, after another user's removal")
}
