import Espalier
import EspalierFormats
import EspalierKit
import Foundation
import Testing

struct TrashList: View {
  let model: OutlineModel

  var body: some View {
    List(model.trash, id: \.self) { item in
      Button("Restore \(item.name)") { model.restore(item.id) }
    }
  }
}

@Suite(.timeLimit(.minutes(3)))
struct HistorySamples {
  let tree: UserTree

  init() throws {
    tree = try Store.temporary().user(named: "ana").tree()
    let orchard = documents.appending(path: "examples/orchard.csv").path
    try tree.import(SourceReader().read(path: orchard).source)
  }

  @Test func theHistory() throws {
    try tree.edit { try $0.rename("pear", to: "Perry pears") }
    var lines: [String] = []
    func print(_ time: Timestamp, _ author: String, _ kind: HistoryEntry.Kind) {
      lines.append("\(author) \(kind)")
    }
    for entry in try tree.nodes.history(of: "pear", limit: 10) {
      print(entry.step.time, entry.step.author ?? "", entry.kind)
    }
    let undone = try tree.undoStep()
    #expect(lines == ["ana renamed", "ana added"])
    #expect(undone.number == 2)
    #expect(try tree.nodes.node("pear")?.name == "Pears")
  }

  @Test func theTrash() throws {
    try tree.edit { try $0.remove("pear", recursively: true) }
    let names = try tree.nodes.trash().map(\.name)  // Pears
    try tree.restore("pear")
    #expect(names == ["Pears"])
    #expect(try tree.nodes.node("comice") != nil)
    try tree.purge("pear")
    #expect(try tree.nodes.history(of: "comice").isEmpty)
  }

  @MainActor @Test func theTrashList() async throws {
    try tree.edit { try $0.remove("quince") }
    let view = TrashList(model: try OutlineModel(tree))
    #expect(view.drawn.map(\.label) == ["Restore Quince"])
    view.drawn.first?.tap?()
    await view.model.settle()
    #expect(view.drawn.isEmpty)
  }
}
