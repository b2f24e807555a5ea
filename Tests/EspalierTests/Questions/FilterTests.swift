import Espalier
import TestSupport
import Testing

struct FilterTests {
  let sandbox: Sandbox
  let tree: UserTree
  let outline: Outline

  init() throws {
    sandbox = try Sandbox()
    tree = try sandbox.tree("A(Box(cat, D(fox, pig)), hen), ox")
    outline = try tree.outline()
  }

  private func ids(_ filter: TreeFilter) throws -> String {
    try outline.rows(in: 0..., filter: filter).map(\.id.text).joined(separator: " ")
  }

  @Test func aFolderOpensToShowAllItsChildrenAndNothingIsStored() throws {
    var filter = try tree.nodes.makeFilter(matching: "ox")
    #expect(try ids(filter) == "A Box D fox ox")
    try outline.expand("Box", filter: &filter)
    try outline.expand("D", filter: &filter)
    #expect(try ids(filter) == "A Box cat D fox pig ox")
    #expect(try outline.index(of: "pig", filter: filter) == 5)

    var renewed = try tree.nodes.makeFilter(matching: "ox")
    try outline.restoreExpansion(of: &renewed, from: filter)
    #expect(try ids(renewed) == ids(filter))
    try outline.collapse("Box", filter: &filter)
    #expect(try ids(filter) == "A Box D fox ox")
    #expect(try outline.ids() == "A ox")
    #expect(refusal { try outline.expand("hen", filter: &filter) }?.code == .nodeNotFound)
  }

  @Test(arguments: [(SelectionMode.cascade, "fox ox"), (.multiple, "Box fox ox")])
  func matchesAreTickedWithoutTheHiddenNodes(mode: SelectionMode, selected: String)
    throws
  {
    try outline.updateSettings { $0.selection = mode }
    let filter = try tree.nodes.makeFilter(matching: "ox")
    try outline.selectMatches(of: filter)
    #expect(try outline.selectedNodes().map(\.name).joined(separator: " ") == selected)
    try outline.select(["hen"])
    try outline.deselectMatches(of: filter, under: "A")
    #expect(try outline.selectedNodes().map(\.id) == ["hen", "ox"])
  }
}
