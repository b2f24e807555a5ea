import Espalier
import TestSupport
import Testing

struct OutliningTests {
  let sandbox: Sandbox
  let tree: UserTree

  init() throws {
    sandbox = try Sandbox()
    tree = try sandbox.tree(
      TreeSource(
        "A(a, b, c), B, C, D", data: ["b": #"{"done":true,"n":1}"#, "B": #"{"done":true}"#]))
    try tree.defineView("open", as: ViewDefinition(hiding: ["done=true"]))
  }

  /// The names after an edit, which must undo cleanly.
  private func names<Value>(after edit: (inout TreeEditor) throws -> Value) throws -> String {
    let before = try tree.nodes.notation()
    let undo = try tree.undoableEdit(edit).undo
    var text = try tree.nodes.notation()
    for node in try tree.nodes.descendants(of: nil) {
      text = text.replacing(node.id.text, with: node.name)
    }
    #expect(try sandbox.store().check() == [])
    try tree.undo(undo)
    #expect(try tree.nodes.notation() == before)
    return text
  }

  @Test func indentingGoesByTheSiblingsThatAreShown() throws {
    #expect(try names { try $0.indent(["D", "C"]) } == "A(a, b, c), B(C, D)")
    #expect(try names { try $0.indent(["C", "c"], in: "open") } == "A(a(c), b, C), B, D")
    #expect(try names { try $0.indent(["A", "B", "a"]) } == "A(a, b, c), B, C, D")
    #expect(try tree.outline().isExpanded("A"))
  }

  @Test func aViewGoesByTheTransactionsEarlierEdits() throws {
    let result = try names { editor in
      try editor.setData(of: "C", key: "done", to: "true")
      #expect(refusal { try editor.indent(["C"], in: "open") }?.code == .nodeNotFound)
      try editor.indent(["D"], in: "open")
      try editor.indent(["D"], in: "open")
    }
    #expect(result == "A(a, b, c(D)), B, C")
  }

  @Test func outdentingKeepsTheOrderAndStopsAtTheRoot() throws {
    #expect(try names { try $0.outdent(["c", "a", "D"]) } == "A(b), a, c, B, C, D")
    #expect(try tree.edit { try $0.outdent(["a"], within: "A") } == [])
  }

  @Test func siblingsInARowMoveUpAndDownTogether() throws {
    #expect(try names { try $0.moveUp(["C", "D", "a", "b"]) } == "A(a, b, c), C, D, B")
    #expect(try names { try $0.moveDown(["A", "B"]) } == "C, A(a, b, c), B, D")
    #expect(try names { try $0.moveUp(["C"], in: "open") } == "C, A(a, b, c), B, D")
    try tree.defineView("sorted", as: ViewDefinition(sort: .name))
    #expect(refusal { try tree.edit { try $0.moveUp(["C"], in: "sorted") } }?.code == .notAllowed)
    #expect(
      refusal { try tree.edit { try $0.move(["c"], to: .before("a"), in: "sorted") } }?.code
        == .notAllowed)
  }

  @Test func anIndentKeepsToTheAccordion() throws {
    let outline = try tree.outline()
    try outline.updateSettings { $0.expansion = .accordion }
    try outline.expand(["A"])
    try tree.edit { try $0.indent(["C"]) }
    try outline.refresh()
    #expect(try outline.rows(in: 0...).map(\.id) == ["A", "B", "C", "D"])
  }

  @Test func severalNodesMoveInTheirOrder() throws {
    #expect(
      try names { try $0.move(["D", "a", "D", "c"], to: .first(under: "B")) }
        == "A(b), B(a, c, D), C")
    #expect(
      try names { try $0.move(["b", "A", "B"], to: .at(1, under: nil)) } == "C, A(a, b, c), B, D")
    #expect(try names { try $0.move(["a", "C", "D"], to: .after("C")) } == "A(b, c), B, a, C, D")
    let refused = try names { editor in
      #expect(refusal { try editor.move(["a", "D"], to: .under("D")) }?.code == .cycle)
    }
    #expect(refused == "A(a, b, c), B, C, D")
  }

  @Test func aDropAmongTheDraggedRowsGoesByTheOthers() throws {
    let place = try tree.outline().place(forDropAt: 3, level: 2, dragging: ["B", "C"])
    #expect(try names { try $0.move(["B", "C"], to: place) } == "A(a, b, c, B, C), D")
  }

  @Test(arguments: [false, true])
  func aCopyHasNewIDsAndIsOneStep(isSynced: Bool) throws {
    if isSynced { try tree.startSyncing() }
    #expect(try names { try $0.copy("A", to: .under("a")) } == "A(a(A(a, b, c)), b, c), B, C, D")
    let id = try tree.edit { try $0.copy("A", to: .top) }
    #expect(try tree.nodes.children(of: id).map(\.data) == tree.nodes.children(of: "A").map(\.data))
    try tree.undoStep()
    #expect(try tree.nodes.notation() == "A(a, b, c), B, C, D")
  }

  @Test func whatIsNotLoadedCannotBeCopied() throws {
    try tree.edit { try $0.unloadChildren(of: "a") }
    #expect(refusal { try tree.edit { try $0.copy("A", to: .top) } }?.code == .notAllowed)
  }

  @Test(arguments: [
    ("x\n\ty\n\t\tz\n\ty\nw", "x(y(z), y), w"), ("x\r\n    y \r\n\r\n  z\r\n", "x(y, z)"),
    ("    x\n  y\n    z\rw", "x, y(z), w"), ("- id,name\n\u{A0}1. #2\t3", "- id,name(1. #2\t3)"),
    ("x\n\ty\nz\n  w", "x(y), z(w)"),
  ])
  func pastedTextGoesByItsIndentationAlone(text: String, nodes: String) throws {
    #expect(try names { try $0.paste(text, at: .before("C")) } == "A(a, b, c), B, \(nodes), C, D")
  }

  @Test func aPasteThatTakesATabsWidthIsRefusedWhole() throws {
    let result = try names { editor in
      #expect(
        refusal { try editor.paste("x\n\ty\n    z", at: .top) }?.description.hasPrefix("line 3: ")
          == true)
      let tops = try editor.paste(" \n", at: .top)
      #expect(tops == [])
    }
    #expect(result == "A(a, b, c), B, C, D")
  }

  @Test func oneKeyIsSetAndTheOthersStay() throws {
    func data(after json: String?, key: String = "n") throws -> String? {
      try tree.edit { try $0.setData(of: "b", key: key, to: json) }
      return try tree.node("b")?.data
    }
    #expect(try data(after: " [1, 2] ") == #"{"done":true,"n":[1,2]}"#)
    #expect(try data(after: #""é""#, key: #"a"b"#) == #"{"done":true,"n":[1,2],"a\"b":"é"}"#)
    #expect(try data(after: "null") == #"{"done":true,"a\"b":"é"}"#)
    for json in [#"1,"x":2"#, "text", ""] {
      #expect(refusal { try data(after: json) }?.code == .invalidInput)
    }
  }

  @Test func aRowFollowsItsMovedAncestorPastChangesInside() throws {
    let outline = try tree.outline()
    try outline.expandAll()
    try tree.edit { editor in
      try editor.move("A", to: .under("D"))
      try editor.remove("a")
      try editor.add("new", at: .before("c"))
    }
    let changes = try outline.refresh()
    #expect((0..<7).map(changes.newIndex(ofRowAt:)) == [3, nil, 4, 6, 0, 1, 2])
  }
}
