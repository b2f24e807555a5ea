import Espalier
import TestSupport
import Testing

struct InteractionTests {
  final class Log {
    var events: [String] = []
  }

  let sandbox: Sandbox
  let tree: UserTree
  let outline: Outline
  let log = Log()

  init() throws {
    sandbox = try Sandbox()
    tree = try sandbox.tree("A(a1, Sub(s)), B(b1, b2), L")
    outline = try tree.outline()
    outline.willExpand = { [log] in log.events.append("+\($0)") }
    outline.willCollapse = { [log] in log.events.append("-\($0)") }
  }

  @Test func hooksFireOnlyForBranchesThatChange() throws {
    try outline.tap(rowAt: 0)
    try outline.expand(["A", "B", "B", "L"])
    try outline.toggle("B")
    try outline.collapse(["B", "A"])
    try outline.reveal("s")
    #expect(try outline.tap(rowAt: 1).effect == .activated)
    #expect(log.events == ["+A", "+B", "-B", "-A", "+A", "+Sub"])
  }

  @Test func anAccordionAnnouncesWhatItClosesAndSaysWhereToScroll() throws {
    try outline.updateSettings { $0.expansion = .accordion }
    try outline.reveal("s")
    let result = try outline.tap(rowAt: 4)
    #expect(result.id == "B")
    #expect(result.rowToScrollTo == 1)
    #expect(refusal { try outline.expand(["A"], recursively: true) }?.code == .notAllowed)
    #expect(log.events == ["+A", "+Sub", "-A", "+B"])
  }

  @Test func aHookComesBeforeTheChangeAndMayEditTheTree() throws {
    outline.willExpand = { [tree, log, unowned outline] id in
      log.events.append("\(outline.count) rows")
      _ = try? tree.edit { try $0.add("late", id: "late", at: .under(id)) }
    }
    #expect(try outline.toggle("B").changes.inserted == [2..<5])
    #expect(log.events == ["3 rows"])
  }

  @Test func aTapGoesByWhatIsShown() throws {
    try tree.outline().expand(["A"])
    #expect(try outline.tap(rowAt: 0).effect == .expanded)
    #expect(try outline.ids() == "A a1 Sub B L")
    #expect(refusal { try outline.tap(rowAt: 5) }?.code == .nodeNotFound)
  }

  @Test func pathsAddressNodesVisibleOrNot() throws {
    #expect(try outline.id(at: [0, 1, 0]) == "s")
    #expect(try outline.index(at: [0, 1, 0]) == nil)
    try outline.expand(at: [0], recursively: true)
    #expect(try outline.path(ofRowAt: 3) == [0, 1, 0])
    #expect(try outline.isExpanded(at: [0, 1]))
    try outline.collapse(at: [0, 1])
    #expect(try !outline.isExpanded(at: [0, 1]))
    #expect(try outline.index(at: [1]) == 3)
    #expect(try [[], [1], [2]].map(outline.childCount(at:)) == [3, 2, 0])
    for path in [[], [3], [-1], [2, 0]] {
      #expect(refusal { try outline.id(at: path) }?.code == .nodeNotFound)
    }
  }

  @Test func aMaxLevelShowsBranchesAsLeaves() throws {
    try outline.expandAll()
    try outline.updateSettings { $0.maxLevel = 2 }
    let row = try outline.row(at: 2)
    #expect(row.isLeaf)
    #expect(!row.isExpanded)
    #expect(row.childCount == 1)
    #expect(try outline.toggle("Sub").effect == .activated)
    #expect(try outline.index(of: "s") == nil)
    #expect(refusal { try outline.updateSettings { $0.maxLevel = 0 } }?.code == .invalidInput)
    #expect(try tree.outline().settings.maxLevel == 2)
    #expect(try tree.of("other").outline().settings.maxLevel == nil)
  }

  @Test func sectionsFollowTheirHeaders() throws {
    let sections = try SectionedOutline(outline)
    var changes = try sections.update { try $0.tap(rowAt: sections.index(ofSection: 1)).changes }
    #expect(changes.updatedSections == [1])
    #expect(changes.insertedRows.map { [$0.section, $0.rows.count] } == [[1, 2]])
    #expect(try sections.row(at: SectionPath(section: 1, row: 1)).id == "b2")
    #expect(try sections.header(ofSection: 2).id == "L")
    #expect(sections.location(ofRowAt: 3)?.row == 1)
    #expect(sections.location(ofRowAt: 4)?.section == 2)
    try tree.edit { try $0.move("B", to: .top) }
    changes = try sections.update { try $0.refresh() }
    #expect(changes.removedSections == [1])
    #expect(changes.insertedSections == [2])
    #expect(changes.insertedRows == [])
    try outline.collapseAll()
    #expect(try sections.update { try $0.refresh() }.removedSections == [0, 1, 2])
  }

  @Test(arguments: [
    ("B", "A Sub B b1 b2"), ("STRASSE", "L"), ("οδοσ", "A a1"), ("ist", "A Sub s"),
    ("京", "A Sub s"), ("%", ""),
  ])
  func aFilterShowsMatchesWithTheirAncestors(text: String, ids: String) throws {
    try tree.edit {
      try $0.rename("L", to: "Straße")
      try $0.rename("a1", to: "ΟΔΟΣ")
      try $0.rename("s", to: "İST京")
    }
    try outline.refresh()
    let rows = try outline.rows(in: 0..., filter: outline.tree.nodes.makeFilter(matching: text))
    #expect(rows.map(\.id.text).joined(separator: " ") == ids)
    #expect(try outline.ids() == "A B L")
  }

  @Test(arguments: ["another id", "the same id", "another tree", "a rename"])
  func aFilterShowsNoNodeThatHasTakenAMatchsPlace(change: String) throws {
    let sandbox = try Sandbox()
    let store = try sandbox.store()
    let tree = store.defaultUser.tree()
    let other = store.defaultUser.tree(named: "other")
    try other.import(TreeSource("top"))
    try tree.import(TreeSource("A(owl1, wren, owl2)"))
    let filter = try tree.nodes.makeFilter(matching: "owl")
    try tree.edit { try change == "a rename" ? $0.rename("owl2", to: "Jay") : $0.remove("owl2") }
    switch change {
    case "another id": try tree.edit { try $0.add("Night owl", id: "new") }
    case "the same id": try tree.edit { try $0.add("Jay", id: "owl2") }
    case "another tree": try other.edit { try $0.add("owl2", id: "owl2") }
    default: break
    }
    let outline = try tree.outline()
    #expect(try outline.rows(in: 0..., filter: filter).map(\.id) == ["A", "owl1"])
    #expect(try ["new", "owl2"].allSatisfy { try outline.index(of: $0, filter: filter) == nil })
  }
}
