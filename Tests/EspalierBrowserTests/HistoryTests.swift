import Espalier
import TestSupport
import Testing

@testable import EspalierBrowser

struct HistoryTests {
  private func zoo(isSynced: Bool = false, isPicking: Bool = false) throws -> Driver {
    let driver = try Driver(TreeSource("A(b, c), D, E"), columns: 60, isPicking: isPicking)
    if isSynced { try driver.tree.startSyncing() }
    return driver
  }

  @Test(
    arguments: [
      ("xyt\r", "A(b, c), D, E"), ("xyxytj\r", "A(b, c), E"), ("xytq", "D, E"),
      ("t\rP", "A(b, c), D, E"),
      ("Pn", "A(b, c), D, E"), ("Py", "D, E"), ("xytPyqt\r", "D, E"), ("xytPn\r", "A(b, c), D, E"),
      ("JGxyLju", "A(b, c), D"), ("Lxy", "A(b, c), D, E"),
      ("xyxyuuUU", "E"), ("xyuUuU", "D, E"), ("xyuUU", "D, E"), ("un", "A(b, c), D, E"), ("uy", ""),
      ("uyU", "A(b, c), D, E"),
    ], [false, true])
  func keysGoBack(test: (keys: String, tree: String), isSynced: Bool) throws {
    let driver = try zoo(isSynced: isSynced)
    try driver.type(test.keys)
    #expect(try driver.tree.nodes.notation() == test.tree)
  }

  @Test(arguments: [false, true])
  func undoAndRedoGoOnInTheNextSession(isSynced: Bool) throws {
    let driver = try zoo(isSynced: isSynced)
    try driver.type("xy")
    for (key, tree, message) in [("u", "A(b, c), D, E", "undid"), ("U", "D, E", "redid")] {
      let next = try BrowserModel(
        tree: driver.sandbox.store().defaultUser.tree(), root: nil,
        size: Size(columns: 60, lines: 8))
      try next.handle(.character(#require(key.unicodeScalars.first)))
      #expect(try driver.tree.nodes.notation() == tree)
      #expect(next.message == #"\#(message): removed "A" (3 nodes)"#)
    }
  }

  @Test(arguments: [
    ("P", "Erase shown A and 2 under it for good? y/n"), ("xytP", "Erase removed A for good? y/n"),
    ("u", #"Undo: added "A" and 4 more changes? y/n"#),
  ])
  func theQuestionsSayWhatWillHappen(keys: String, question: String) throws {
    let driver = try zoo()
    try driver.type(keys)
    #expect(try driver.lines().last?.text == question)
  }

  @Test func aPurgeIsAskedAboutAgainIfItsNodesAreBack() throws {
    let driver = try zoo()
    try driver.type("xytP")
    try driver.tree.restore("A")
    try driver.type("y")
    #expect(try driver.lines().last?.text == "Erase shown A and 2 under it for good? y/n")
    #expect(try driver.tree.nodes.notation() == "A(b, c), D, E")
  }

  @Test func theTrashFollowsOthersAndKeepsItsHighlight() throws {
    let driver = try zoo()
    try driver.type("t")
    #expect(try driver.lines()[1].text == "The trash is empty.")
    try driver.type("qxyt")
    try driver.sandbox.store().user(named: "bo").tree().edit { try $0.remove("E") }
    try driver.model.refresh()
    let lines = try driver.lines()
    #expect(lines[1].text.hasPrefix("E (1 node)  bo 20"))
    #expect(lines[2].text.hasPrefix("A (3 nodes)  default 20"))
    #expect(lines[2].isHighlighted)
  }

  @Test func aLogListsTheTreeOrOneRowAndLeadsToItsNode() throws {
    let driver = try zoo()
    try driver.type("jrog\rGxygH")
    #expect(try driver.lines()[0].text == "Log of A")
    #expect(driver.model.page?.items.count == 1)
    try driver.type("L")
    #expect(try driver.lines()[1].text.hasPrefix(#"3 removed "E"  default"#))
    try driver.type("\r")
    #expect(driver.model.message == "that node is not in this outline")
    try driver.type("j\r")
    #expect(driver.model.page == nil)
    #expect(driver.model.current?.name == "Dog")
  }

  @Test func aPickerOnlyLooks() throws {
    let driver = try zoo(isPicking: true)
    try driver.tree.edit { try $0.remove("E") }
    try driver.type("t\rPyLu")
    #expect(try driver.tree.nodes.trash().map(\.id) == ["E"])
    #expect(driver.model.outcome == nil)
  }

  @Test(arguments: [(1, 1), (5, 2), (9, 3), (80, 30)])
  func aPageFitsAnyScreen(columns: Int, lines: Int) throws {
    let driver = try zoo()
    try driver.type("LG")
    driver.model.resize(to: Size(columns: columns, lines: lines))
    #expect(try driver.lines().count == lines)
    #expect(try driver.lines().allSatisfy { $0.width <= columns })
  }
}
