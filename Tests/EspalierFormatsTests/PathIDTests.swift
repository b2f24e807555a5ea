import Espalier
import EspalierFormats
import TestSupport
import Testing

/// Sources without ids, imported under a node.
struct PathIDTests {
  let sandbox: Sandbox
  let tree: UserTree

  init() throws {
    sandbox = try Sandbox()
    tree = try sandbox.tree("X, Y")
  }

  @Test(arguments: [ImportOptions.Mode.under("Y"), .replacing(under: "Y")])
  func anIDFromANameTakesNoNodeFromElsewhere(mode: ImportOptions.Mode) throws {
    try tree.take(outline: "Notes|  diary", .under("X"))
    try tree.outline().select(["Notes"])
    #expect(try tree.take(outline: "Notes|  shopping", mode) == ImportSummary(added: 2))
    #expect(try tree.nodes.notation() == "X(Notes(Notes/diary)), Y(Y/Notes(Y/Notes/shopping))")
    #expect(try tree.outline().check(of: "Y") == .off)
  }

  @Test(arguments: [
    "Notes/a\nNotes/b\n", #"{"Notes":["a","b"]}"#, "name,parent\nNotes,\na,Notes\nb,Notes\n",
    "Level 1,Level 2\nNotes,a\nNotes,b\n", "employee,manager\nNotes,\na,Notes\nb,Notes\n",
    "category,parent_category\nNotes,\na,Notes\nb,Notes\n",
  ])
  func theSameSourceGoesUnderTwoNodes(text: String) throws {
    try tree.take(text, .replacing(under: "X"))
    #expect(try tree.take(text, .replacing(under: "Y")) == ImportSummary(added: 3))
    #expect(try tree.take(text, .replacing(under: "X")) == ImportSummary(added: 0))
    #expect(try tree.take(text, .replacing(under: "Y")) == ImportSummary(added: 0))
    #expect(refusal { try tree.take(text, .under("Y")) }?.code == .duplicateID)
  }

  @Test func theLongerIDStaysOnceTheOtherNodeHasGone() throws {
    try tree.take(outline: "Notes|  diary", .under("X"))
    try tree.take(outline: "Notes|  shopping", .under("Y"))
    try tree.edit { try $0.remove("X", recursively: true) }
    let summary = try tree.take(outline: "Notes|  shopping", .replacing(under: "Y"))
    #expect(summary == ImportSummary(added: 0))
  }

  @Test func aNodeThatWasMovedAwayStaysThere() throws {
    try tree.take(outline: "Notes|  diary", .under("X"))
    try tree.edit { try $0.move("Notes/diary", to: .under("Y")) }
    try tree.take(outline: "Notes|  diary", .replacing(under: "X"))
    #expect(try tree.nodes.notation() == "X(Notes(X/Notes/diary)), Y(Notes/diary)")
  }

  @Test func aPartOfAnOutlineIsReloadedWithItsIDs() throws {
    try tree.take(outline: "Home|  Notes|    diary|  Bills")
    let summary = try tree.take(outline: "Notes|  diary|  poems|Bills", .replacing(under: "Home"))
    #expect(summary == ImportSummary(added: 1))
    #expect(try tree.node("Home/Notes/diary") != nil)
  }

  @Test func marksWaitForTheNodeInItsOwnPlace() throws {
    try tree.take(outline: "Notes|  diary", .under("X"))
    try tree.outline().select(["Notes/diary"])
    try tree.edit { try $0.remove("Notes", recursively: true) }
    try tree.take(outline: "Notes|  diary", .under("Y"))
    #expect(try tree.selectedIDs() == [])
    try tree.take(outline: "Notes|  diary", .under("X"))
    #expect(try tree.selectedIDs() == ["X"])
  }

  @Test func marksFromADeviceThatTookTheLongerIDApply() throws {
    try tree.take(outline: "Notes|  diary", .under("X"))
    try tree.take(outline: "Notes|  shopping|  ideas", .under("Y"))
    try tree.outline().select(["Y/Notes/ideas"])
    let phone = try Sandbox()
    let copy = try phone.tree("X, Y")
    _ = try phone.store().defaultUser.sync(with: sandbox.store())
    try copy.take(outline: "Notes|  shopping|  ideas", .under("Y"))
    #expect(try copy.selectedIDs() == ["Y/Notes/ideas"])
  }

  @Test func twoDevicesOfASyncedTreeMakeNoIDTwice() throws {
    let phone = try Sandbox()
    let copy = try phone.tree("X, Y")
    for disk in [sandbox, phone] { try disk.store().defaultUser.tree().startSyncing() }
    try tree.take(outline: "Notes|  diary", .under("X"))
    try copy.take(outline: "Notes|  shopping", .under("Y"))
    _ = try phone.store().defaultUser.sync(with: sandbox.store())
    #expect(try notation(tree.nodes.descendants(of: nil)) == "X(Notes(diary)), Y(Notes(shopping))")
  }

  @Test func aDiffAgreesWithTheImport() throws {
    try tree.take(outline: "Notes|  diary", .under("X"))
    var differences: [String] = []
    try tree.nodes.forEachDifference(from: TreeSource(outline: "Notes"), under: "Y") {
      differences.append("\($0.kind) \($0.id)")
    }
    #expect(differences == ["added Y/Notes"])
  }

  @Test func aStatedIDStillMovesItsNode() throws {
    try tree.take(#"[{"id":"n","name":"Notes"}]"#, .under("X"))
    try tree.take(#"[{"id":"n","name":"Notes"}]"#, .replacing(under: "Y"))
    #expect(try tree.nodes.notation() == "X, Y(n)")
  }
}
