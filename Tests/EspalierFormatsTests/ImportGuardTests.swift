import Espalier
import EspalierFormats
import TestSupport
import Testing

/// The re-imports that need `force`, and the ordinary ones beside them.
struct ImportGuardTests {
  let sandbox: Sandbox
  let tree: UserTree

  init() throws {
    sandbox = try Sandbox()
    tree = try sandbox.store().defaultUser.tree()
  }

  @Test(arguments: [
    ("milk|milk|bread", "milk", "milk|bread"),
    ("milk|bread|milk", "milk", "bread|milk"),
    ("tea|milk|bread", "milk", "milk|tea|milk|bread"),
    ("A|  x|A|  y", "A", "A|  y"),
    ("A|  x|A|  y", #"A\2/y"#, "A|  y"),
    ("A|  x|A|  y", "A", "A|  y|A|  x"),
    ("A|  x", "A", "A|  z|A|  x"),
    ("A|  x|  k|A|  y|  k", "A/k", "A|  y|  k"),
    ("T|  a|  a|  a", #"T/a\2"#, "T|  a|  a"),
  ])
  func aMarkDoesNotPassToANamesake(old: String, ticked: NodeID, new: String) throws {
    try tree.take(outline: old)
    try tree.of("ana").outline().select([ticked])
    let before = try tree.nodes.notation()
    let error = try #require(refusal { try tree.take(outline: new) })
    #expect(error.code == .wouldLose)
    #expect(error.description.contains("from one node to another"))
    #expect(try tree.nodes.notation() == before)
    try tree.import(TreeSource(outline: new), options: .forcing(.replace))
    #expect(try tree.nodes.notation() != before)
  }

  @Test(
    arguments: [
      ("milk|milk|bread", ["bread"], "milk|bread"),
      ("milk|milk|bread", ["milk"], "tea|milk|milk|jam"),
      ("milk|milk", ["milk", #"milk\2"#], "milk"),
      ("milk|milk", [#"milk\2"#], "milk"),
      ("milk|bread|milk", ["milk"], "milk|bread"),
      ("milk|bread", ["milk"], "milk|bread|milk"),
      ("A|  x|A|  y", ["A"], "A|  x|  z"),
      ("A|  x|A|  y", ["A"], "A|  z|A|  y|A|  w"),
      ("A|  x|  k|A|  y", ["A/x"], "A|  y"),
      ("A|A|  y", ["A"], "A"),
    ] as [(String, [NodeID], String)])
  func namesakesMayChangeWhereNoMarkPasses(old: String, ticked: [NodeID], new: String) throws {
    try tree.take(outline: old)
    try tree.outline().select(ticked)
    #expect(try tree.take(outline: new) != ImportSummary(added: 0))
  }

  @Test func aMarkThatWaitsDoesNotPassToANamesakeThatMovesUp() throws {
    try tree.take(outline: "Day|  mon|Day|  tue")
    try tree.outline().select([#"Day\2"#])
    try tree.take(outline: "Day|  mon")
    #expect(refusal { try tree.take(outline: "Day|  sun|Day|  mon") }?.code == .wouldLose)
    try tree.take(outline: "Day|  mon|Day|  tue")
    #expect(try tree.outline().check(of: #"Day\2"#) == .on)
  }

  @Test(arguments: [
    ("1-2", "02-Jan", true), ("MARCH1", "1-Mar", true), ("1.2.3", "01.02.2003", true),
    ("1/2", "1/2/2026", true), ("2026-01-01", "2026-01-02", false), ("1-2", "1-3", false),
  ])
  func anIDThatHasBecomeADateIsRefused(old: String, new: String, isRefused: Bool) throws {
    try tree.take("id,parent,name\nr,,Root\n\(old),r,Part\n", .replace)
    let error = refusal { try tree.take("id,parent,name\nr,,Root\n\(new),r,Part\n", .replace) }
    #expect(error?.code == (isRefused ? .wouldLose : nil))
  }

  @Test func aMarkThatWasClearedIsNoReasonToRefuse() throws {
    try tree.take(outline: "T|  a|  a")
    try tree.outline().select(["T/a"])
    try tree.outline().deselect(["T"])
    #expect(try tree.take(outline: "T|  a").removed == 1)
  }

  @Test func anExceptionUnderATickedBranchCountsAsAMark() throws {
    try tree.take(outline: "T|  a|  a")
    try tree.outline().select(["T"])
    try tree.outline().deselect(["T/a"])
    #expect(refusal { try tree.take(outline: "T|  a") }?.code == .wouldLose)
  }

  @Test func theBoxesOfAListAreReplacedWithIt() throws {
    try tree.take("- [x] milk\n- [ ] milk\n- [ ] bread\n")
    try tree.take("- [ ] milk\n- [ ] bread\n")
    #expect(try tree.selectedIDs() == [])
  }

  @Test func namesakesAreGuardedUnderANodeAndInADryRun() throws {
    try tree.take(outline: "Y")
    try tree.take(outline: "milk|milk", .under("Y"))
    try tree.outline().select(["milk"])
    var options = ImportOptions.with(.replacing(under: "Y"))
    options.isDryRun = true
    let error = refusal { try tree.import(TreeSource(outline: "milk"), options: options) }
    #expect(error?.code == .wouldLose)
  }

  @Test(arguments: [
    ("010", "10", "lost zeros"), ("0010", "010", "lost zeros"), ("1.10", "1.1", "lost zeros"),
    ("00", "0", "lost zeros"), ("4006381333931", "4.00638E+12", "lost digits"),
    ("123456789012345678", "123456789012345000", "lost digits"),
  ])
  func anIDThatASpreadsheetHasDamagedIsRefused(old: String, new: String, cause: String) throws {
    func table(_ id: String) -> String { "id,parent,name\nT,,Top\nk,T,Kept\n\(id),T,Cash\n" }
    try tree.take(table(old))
    let error = try #require(refusal { try tree.take(table(new)) })
    #expect(error.code == .wouldLose)
    #expect(error.description.contains(cause))
    let part = "id,parent,name\nk,,Kept\n\(new),,Cash\n"
    #expect(refusal { try tree.take(part, .replacing(under: "T")) }?.code == .wouldLose)
    #expect(try tree.take(table(new), force: true) == ImportSummary(added: 1, removed: 1))
  }

  @Test(arguments: [
    ("010, 10", "10"), ("010", "010, 10"), ("010", "011"), ("10", "100"), ("10", "010"),
  ])
  func otherChangesOfNumberedIDsGoAhead(old: String, new: String) throws {
    try tree.import(TreeSource(old))
    try tree.import(TreeSource(new), options: .with(.replace))
    #expect(try tree.nodes.notation() == new)
  }

  @Test(arguments: [("10", "10.0"), ("10", "010")])
  func anotherSpellingIsRefusedOnlyForItsMarks(old: NodeID, new: String) throws {
    try tree.import(TreeSource(old.text))
    try tree.of("ana").outline().select([old])
    #expect(
      refusal { try tree.import(TreeSource(new), options: .with(.replace)) }?.code == .wouldLose)
  }

  @Test(arguments: [ImportOptions.Mode.replace, .replacing(under: "A")], ["x, y", ""])
  func aStrangeSourceDoesNotEmptyASyncedTree(mode: ImportOptions.Mode, source: String) throws {
    try tree.import(TreeSource("A(a, b), B"))
    try sandbox.store().defaultUser.tree().startSyncing()
    var options = ImportOptions.with(mode)
    let error = try #require(refusal { try tree.import(TreeSource(source), options: options) })
    #expect(error.code == .wouldLose)
    #expect(error.description.contains("no id in common"))
    #expect(try tree.nodes.notation() == "A(a, b), B")
    options.force = true
    try tree.import(TreeSource(source), options: options)
    #expect(try tree.node("a") == nil)
  }

  @Test func aSyncedTreeTakesAnySourceWhereItHasNoNodes() throws {
    try sandbox.store().defaultUser.tree().startSyncing()
    try tree.import(TreeSource("A, B"), options: .with(.replace))
    try tree.import(TreeSource("a"), options: .with(.replacing(under: "A")))
    try tree.import(TreeSource("a, C"), options: .with(.replace))
    #expect(try tree.nodes.notation() == "a, C")
  }
}
