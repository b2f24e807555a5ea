import Espalier
import EspalierKit
import TestSupport
import Testing

@MainActor @Suite(.timeLimit(.minutes(3)))
final class OutlineModelViewTests {
  let sandbox: Sandbox
  let tree: UserTree
  let model: OutlineModel
  /// The ids that a table shows which is told nothing but the row changes.
  var table: [NodeID]

  var ids: String { table.map(\.text).joined(separator: " ") }

  init() throws {
    sandbox = try Sandbox()
    tree = try sandbox.tree(
      TreeSource("B(b1, b2), A(a1(x), a2), C", data: ["b1": #"{"n":2}"#, "x": #"{"n":3}"#]))
    try tree.outline().expandAll()
    try tree.defineView("mine", as: ViewDefinition(hiding: ["done=true"], sums: ["n"]))
    model = try OutlineModel(tree, view: "mine")
    table = model.rows.map(\.id)
    model.didChangeRows = { [weak self] changes in
      guard let self else { return }
      for range in changes.removed.reversed() { table.removeSubrange(range) }
      for range in changes.inserted {
        table.insert(contentsOf: model.rows[range].map(\.id), at: range.lowerBound)
      }
    }
  }

  @Test func aTableFollowsActionsDefinitionsAndSearches() async throws {
    model.toggle("B")
    model.edit { try $0.setData(of: "a2", key: "done", to: "true") }
    await model.settle()
    #expect(ids == "B A a1 x C")
    #expect(model.sums == ["n": 5])
    model.redefineView(as: ViewDefinition(where: ["n=99"]))
    model.redefineView(as: ViewDefinition(sort: .name))
    await model.settle()
    #expect(ids == "A a1 x a2 B C")
    model.searchText = "1"
    await model.settle()
    #expect(ids == "A a1 B b1")
    model.toggle("a1")
    model.edit { try $0.rename("a2", to: "a11") }
    await model.settle()
    #expect(ids == "A a1 x a2 B b1")
    #expect(model.ancestorRows(ofRowAt: 2).map(\.id) == ["A", "a1"])
    #expect(model.siblingPlace(ofRowAt: 3).map { [$0.index, $0.count] } == [1, 2])
    #expect(model.index(nearest: "b2") == 4)
    model.searchText = ""
    #expect(ids == "A a1 x a2 B C")
    #expect(!model.hasError)
  }

  @Test func editsThatWaitBehindAWriterGoByEachOther() async throws {
    let rival = try sandbox.connection()
    try rival.execute("BEGIN IMMEDIATE")
    let added = model.edit { try $0.add("New", id: "new") }
    model.indent(["new"])
    model.indent(["C"])
    let last = model.indent(["C"])
    model.moveUp(["A"])
    try rival.execute("ROLLBACK")
    #expect(try await added.value == "new")
    #expect(try await last.value == ["C"])
    #expect(model.row(for: "C")?.level == 3)
    await model.settle()
    #expect(try tree.nodes.notation() == "A(a1(x), a2(C(new))), B(b1, b2)")
    #expect(table == model.rows.map(\.id))
  }

  @Test func aDropGoesByTheRowsThatWereShown() async throws {
    model.edit { try $0.add("First", id: "first", at: .first(under: nil)) }
    try await model.drop(["C", "x"], before: 2, level: 2).value
    #expect(try tree.nodes.notation() == "first, B(b1, x, C, b2), A(a1, a2)")
  }

  @Test func aFailureIsThrownToWhoeverAwaitsIt() async throws {
    await #expect(throws: EspalierError.self) {
      try await self.model.edit { try $0.remove("A") }.value
    }
    #expect(model.hasError)
  }

  @Test func itSaysWhereRowsStand() async throws {
    #expect(model.ancestorRows(ofRowAt: 5).map(\.index) == [3, 4])
    #expect(model.siblingPlace(ofRowAt: 3).map { [$0.index, $0.count] } == [1, 3])
    #expect(model.siblingPlace(ofRowAt: 99) == nil)
    model.setBookmark("x")
    model.toggle("A")
    await model.settle()
    #expect(model.bookmark.flatMap(model.index(nearest:)) == 3)
  }

  @Test(arguments: [
    (0.0, 100.0, 0..<13), (2_000, 2_100, 92..<113), (-50, .infinity, 0..<500),
    (1e9, 2e9, 492..<500), (.nan, .nan, 0..<8),
  ])
  func aWindowStandsForAllTheRows(top: Double, bottom: Double, indexes: Range<Int>) throws {
    let wide = try sandbox.store().defaultUser.tree(named: "wide")
    try wide.import(TreeSource(count: 500) { _ in nil })
    let model = try OutlineModel(wide)
    let window = model.rows.window(from: top, to: bottom, rowHeight: 20)
    #expect(window.rows.map(\.id) == indexes.map { "\($0)" })
    #expect(window.above + Double(window.rows.count) * 20 + window.below == 10_000)
  }
}
