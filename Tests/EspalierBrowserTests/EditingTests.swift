import Espalier
import TestSupport
import Testing

@testable import EspalierBrowser

struct EditingTests {
  private static let zoo = "A(b, c), D, E"

  /// The names as `A(b, c)`, and the highlighted one.
  private func result(of driver: Driver) throws -> String {
    var text = try driver.tree.nodes.notation()
    for node in try driver.tree.nodes.descendants(of: nil) where node.id.text != node.name {
      text = text.replacing(node.id.text, with: node.name)
    }
    return "\(text) @\(driver.model.current?.name ?? "")"
  }

  @Test(arguments: [
    ("onew\r", "A(b, c), new, D, E @new"), ("Onew\r", "new, A(b, c), D, E @new"),
    ("inew\r", "A(b, c, new), D, E @new"), ("onew\u{1B}", "A(b, c), D, E @A"),
    ("o \r", "A(b, c), D, E @A"),
    ("oq/\u{1B}[200~x\ry\u{1B}[201~\r", "A(b, c), q/xy, D, E @q/xy"),
    ("jrog\r", "A(b, c), Dog, E @Dog"),
    ("jr\u{15}fx\u{1B}[Do\u{1}\u{1B}[3~F\r", "A(b, c), Fox, E @Fox"),
    ("xy", "D, E @D"), ("xn", "A(b, c), D, E @A"), ("x\r", "A(b, c), D, E @A"),
    ("G\u{1B}[3~y", "A(b, c), D @D"),
    ("J", "D, A(b, c), E @A"), ("JJJ", "D, E, A(b, c) @A"), ("GK", "A(b, c), E, D @E"),
    ("K", "A(b, c), D, E @A"),
    ("j>", "A(b, c, D), E @D"), ("j>>", "A(b, c(D)), E @D"), (">", "A(b, c), D, E @A"),
    ("ll<", "A(c), b, D, E @b"), ("<", "A(b, c), D, E @A"),
    ("GXgllv", "A(b, E, c), D @E"), ("XGV", "D, E(A(b, c)) @A"), ("XllV", "A(b, c), D, E @b"),
    ("X\u{1B}Gv", "A(b, c), D, E @E"),
    ("xyu", "A(b, c), D, E @A"), ("xyuU", "D, E @D"), ("j>ro\rGuu", "A(b, c), D, E @D"),
    ("JuGKU", "A(b, c), E, D @E"), ("u", "A(b, c), D, E @A"), ("fD\rxy", "A(b, c), D, E @D"),
  ])
  func keysEdit(keys: String, tree: String) throws {
    let driver = try Driver(Self.zoo)
    try driver.type(keys)
    #expect(try result(of: driver) == tree)
  }

  @Test func anEmptyOutlineTakesItsFirstNodeUnderItsRoot() throws {
    let driver = try Driver(TreeSource(Self.zoo), root: "D")
    #expect(try driver.lines()[1].text == "There are no nodes in D. o adds one.")
    try driver.type("onew\r<")
    #expect(try result(of: driver) == "A(b, c), D(new), E @new")
  }

  @Test func aPickerChangesNoNode() throws {
    let driver = try Driver(TreeSource(Self.zoo), isPicking: true)
    try driver.type("xyJ")
    #expect(try result(of: driver) == "A(b, c), D, E @A")
  }

  @Test func theQuestionsSayWhatWillHappen() throws {
    let driver = try Driver(Self.zoo)
    try driver.type("x")
    #expect(try driver.lines().last?.text == "Remove A and 2 under it? y/n")
    try driver.type("nr" + String(repeating: "北", count: 50) + "end")
    let status = try #require(driver.lines().last)
    #expect(status.text.contains("北end_"))
    #expect(status.width <= 40)
  }

  @Test func aRefusedNameStaysInItsField() throws {
    let driver = try Driver(Self.zoo)
    try driver.type("jrog")
    try driver.tree.edit { try $0.remove("D") }
    try driver.type("\r")
    #expect(driver.model.editing.answer.text == "Dog")
    #expect(driver.model.editing.question != nil)
    #expect(driver.model.message != nil)
  }

  @Test func anAnswerIsAskedForAgainIfItsRowHasChanged() throws {
    let driver = try Driver(Self.zoo)
    try driver.type("jinew")
    try driver.tree.edit { try $0.remove("D") }
    try driver.model.refresh()
    try driver.type("\r")
    #expect(try result(of: driver) == "A(b, c), E @E")
    #expect(driver.model.message != nil)
    try driver.type("\rx")
    try driver.tree.edit {
      try $0.add("theirs", id: "theirs", at: .under(driver.model.current?.id))
    }
    try driver.type("y")
    #expect(try driver.lines().last?.text == "Remove new and 1 under it? y/n")
    try driver.type("y")
    #expect(try driver.tree.nodes.notation() == "A(b, c), E")
  }

  @Test func anUndoThatOthersHaveOvertakenIsSkipped() throws {
    let driver = try Driver(Self.zoo)
    try driver.type("Jonew\r")
    try driver.sandbox.store().user(named: "bo").tree().edit {
      try $0.add("Theirs", id: "theirs", at: .under(driver.model.current?.id))
    }
    try driver.type("u")
    #expect(driver.model.message?.hasPrefix("that undo is skipped") == true)
    try driver.type("u")
    #expect(try result(of: driver) == "A(b, c), D, new(Theirs), E @A")
  }

  @Test func conflictsAreShownVisitedAndDismissed() throws {
    let driver = try Driver(TreeSource(Self.zoo), columns: 60, lines: 14)
    let elsewhere = try Sandbox()
    let here = try driver.sandbox.store()
    let there = try elsewhere.store { $0.clock = { 1 << 42 } }
    try here.defaultUser.tree().startSyncing()
    try there.defaultUser.tree().join(from: here)
    try driver.type("llr1\rhhGxy")
    try there.defaultUser.tree().edit {
      try $0.rename("b", to: "b2")
      try $0.add("F", id: "F", at: .under("E"))
    }
    try here.defaultUser.sync(with: there)
    try driver.model.refresh()
    try driver.type("g")
    #expect(try driver.lines().last?.text.contains("2 conflicts (c)") == true)
    try driver.type("c")
    let lines = try driver.lines().map(\.text)
    #expect(lines.contains("    [ ] ! b2  lost"))
    #expect(lines.contains(#"! another rename replaced the name "b1""#))
    try driver.type("d")
    #expect(try driver.lines().contains { $0.text.hasPrefix("written by default at 20") })
    try driver.type("cD")
    #expect(driver.model.current?.id == "E")
    #expect(try here.defaultUser.tree().nodes.conflicts().map(\.node) == ["b"])
    withExtendedLifetime(elsewhere) {}
  }
}
