import Espalier
import TestSupport
import Testing

/// Faults that users have reported in other tree software.
struct CaseTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
  }

  @Test func aCollapseOutlastsTheDefaultInAReimportedFile() throws {
    var builder = TreeSource.Builder()
    try builder.add("A", name: "A", isExpanded: true)
    try builder.add("a", under: "A", name: "a")
    let source = try builder.build()
    let tree = try sandbox.tree(source)
    #expect(try tree.outline().collapse(["A"]).removed == [1..<2])
    try tree.import(source, options: .with(.replace))
    #expect(try tree.outline().ids() == "A")
  }

  @Test func aMovedBranchStaysOpenUnderOneThatWasClosedLater() throws {
    let tree = try sandbox.tree("A(B(c)), D(d)")
    let outline = try tree.outline()
    try outline.expand(["A"], recursively: true)
    try outline.collapse(["D"], recursively: true)
    try outline.expand(["D"])
    try tree.edit {
      try $0.rename("A", to: "Renamed")
      try $0.move("A", to: .under("D"))
    }
    try outline.refresh()
    #expect(try outline.ids() == "D d A B c")
  }

  @Test func aTickSurvivesACollapseAndAReopening() throws {
    do {
      let outline = try sandbox.tree("A(a), B").outline()
      try outline.expand(["A"])
      try outline.select(["a"])
      try outline.collapse(["A"])
      #expect(try outline.check(of: "a") == .on)
    }
    let outline = try sandbox.store().defaultUser.tree().outline()
    try outline.expand(["A"])
    #expect(try outline.rows(in: 0...).map(\.check) == [.on, .on, .off])
  }

  @Test func theLateChildrenOfATickedBranchArriveTicked() throws {
    let tree = try sandbox.store().defaultUser.tree()
    try tree.edit { try $0.add("A", id: "A", isLazy: true) }
    let outline = try tree.outline()
    try outline.select(["A"])
    try tree.import(TreeSource("a1, a2"), options: .with(.under("A")))
    try outline.refresh()
    #expect(try outline.selectedNodes().map(\.id) == ["a1", "a2"])
    try outline.deselect(["a1"])
    #expect(try outline.check(of: "A") == .mixed)
  }

  @Test func aClosedBranchStaysMixedWhenAnotherOpens() throws {
    let outline = try sandbox.tree("A(a1, a2), B(b)").outline()
    try outline.select(["a1"])
    try outline.expand(["B"])
    #expect(try outline.row(at: 0).check == .mixed)
  }

  @Test func aBranchThatLosesItsUntickedChildIsOff() throws {
    let tree = try sandbox.tree("A(a)")
    try tree.outline().select(["A"])
    try tree.outline().deselect(["a"])
    try tree.edit { try $0.remove("a") }
    #expect(try tree.outline().row(at: 0).check == .off)
  }

  @Test func halfAMillionTicksAreAFewMarks() throws {
    let source = try TreeSource(count: 501_001) {
      $0 == 0 ? nil : $0 <= 1_000 ? 0 : 1 + ($0 - 1_001) / 500
    }
    let outline = try sandbox.tree(source).outline()
    try outline.expandAll()
    try outline.select(["0"])
    try outline.deselect(["300000"])
    #expect(outline.count == 501_001)
    #expect(try outline.selectedCount() == 499_999)
    #expect(try sandbox.connection().integer("SELECT count(*) FROM change_log") < 10)
  }

  @Test func aWideBranchOpensAsOneRange() throws {
    let tree = try sandbox.tree(TreeSource(count: 200_002) { $0 == 0 || $0 == 200_001 ? nil : 0 })
    let outline = try tree.outline()
    #expect(try outline.expand(["0"]).inserted == [1..<200_001])
    #expect(try outline.index(of: "200001") == 200_001)
    #expect(try outline.rows(in: 199_999...).map(\.id) == ["199999", "200000", "200001"])
  }

  @Test func theDeepestTreeWorks() throws {
    let tree = try sandbox.tree(TreeSource(count: Limits.depth) { $0 == 0 ? nil : $0 - 1 })
    let outline = try tree.outline()
    #expect(try outline.reveal("9999").inserted == [1..<10_000])
    #expect(try outline.rows(in: 9_998...).map(\.level) == [9_999, 10_000])
    #expect(try outline.rows(in: 0...).last?.parent == "9998")
    #expect(try tree.node("9999")?.level == 10_000)
    try outline.select(["9999"])
    #expect(try outline.row(at: 0).check == .on)
    #expect(try outline.deselect(["9999"]).updated == [0..<10_000])
    #expect(try sandbox.store().check() == [])
    #expect(
      refusal { try tree.edit { try $0.add("Deeper", at: .under("9999")) } }?.code == .limitExceeded
    )
    #expect(
      refusal { try tree.import(TreeSource("x"), options: .with(.under("9999"))) }?.code
        == .limitExceeded)
    let shelf = try tree.edit { try $0.add("Shelf") }
    #expect(
      refusal { try tree.edit { try $0.move("0", to: .under(shelf)) } }?.code == .limitExceeded)
    try tree.edit { try $0.remove("0", recursively: true) }
    #expect(try outline.refresh().removed == [0..<10_000])
    #expect(try sandbox.store().check() == [])
  }

  @Test func aDuplicateIDIsRefusedWithBothLines() {
    let error = refusal { try TreeSource("A(x), B(x)") }
    #expect(error?.description.hasPrefix(#"line 4: the id "x" is already used on line 2"#) == true)
  }

  @Test(arguments: ["A", "C"] as [NodeID])
  func aMoveIntoItsOwnSubtreeIsRefused(parent: NodeID) throws {
    let tree = try sandbox.tree("A(B(C))")
    let outline = try tree.outline()
    #expect(refusal { try tree.edit { try $0.move("A", to: .under(parent)) } }?.code == .cycle)
    #expect(try outline.refresh().isEmpty)
    #expect(try tree.node("C")?.level == 3)
  }

  @Test func aNodeThatIsItsOwnParentIsAtTheTopAndACycleIsRefused() throws {
    #expect(try TreeSource(count: 2) { _ in 0 }.statistics.topNodeCount == 1)
    let error = refusal { try TreeSource(count: 2) { 1 - $0 } }
    #expect(error?.code == .cycle)
    #expect(error?.description.contains(#""0" (line 1) → "1" (line 2)"#) == true)
  }

  @Test func anAccordionSwitchesInOneChange() throws {
    let outline = try sandbox.tree("A(a1, a2), B(b1, b2), L").outline()
    try outline.updateSettings { $0.expansion = .accordion }
    try outline.expand(["A"])
    let changes = try outline.expand(["B"])
    #expect(changes.removed == [1..<3])
    #expect(changes.inserted == [2..<4])
  }
}
