import Espalier
import TestSupport
import Testing

struct EditTests {
  let sandbox: Sandbox
  let tree: UserTree
  let outline: Outline

  init() throws {
    sandbox = try Sandbox()
    tree = try sandbox.tree("A(a1, a2), B(b), C")
    outline = try tree.outline()
    try outline.expandAll()
  }

  @Test func eachEditGivesItsOwnRowsAndNoMore() throws {
    try tree.edit { try $0.add("n", id: "n", at: .after("a1")) }
    var changes = try outline.refresh()
    #expect(changes.removed == [])
    #expect(changes.inserted == [2..<3])
    #expect(changes.updated == [0..<1])
    try tree.edit { try $0.move("B", to: .first(under: nil)) }
    changes = try outline.refresh()
    #expect(changes.removed == [4..<6])
    #expect(changes.inserted == [0..<2])
    try tree.edit { try $0.setData(of: "C", to: #"{ "k": 1 }"#) }
    #expect(try outline.refresh().updated == [6..<7])
    #expect(try outline.row(at: 6).data == #"{"k":1}"#)
    try tree.edit { try $0.move("B", to: .before("A")) }
    #expect(try outline.refresh().isEmpty)
  }

  @Test func aTransactionThatThrowsChangesNothing() throws {
    let error = refusal {
      try tree.edit {
        try $0.remove("C")
        try $0.remove("A")
      }
    }
    #expect(error?.code == .hasChildren)
    #expect(try outline.refresh().isEmpty)
  }

  @Test func editsMayGoOnAfterARefusal() throws {
    try tree.edit { editor in
      let codes = [
        refusal { try editor.add("x", id: "A") },
        refusal { try editor.add("x", at: .under("none")) },
        refusal { try editor.add("x", id: "") }, refusal { try editor.setData(of: "A", to: "[]") },
        refusal { try editor.rename("A", to: String(repeating: "x", count: Limits.nameBytes + 1)) },
      ].map(\.?.code)
      #expect(
        codes == [.duplicateID, .nodeNotFound, .limitExceeded, .invalidInput, .limitExceeded])
      try editor.remove("C")
    }
    #expect(try outline.refresh().removed == [5..<6])
  }

  @Test func aSwallowedFailureInTheMiddleOfAnEditLosesTheTransaction() throws {
    try sandbox.connection().execute(
      script: "CREATE TRIGGER fault BEFORE UPDATE ON node BEGIN SELECT raise(ABORT, 'fault'); END")
    #expect(
      refusal { try tree.edit { editor in _ = try? editor.add("x", id: "x") } }?.code == .storage
    )
    #expect(try tree.node("x") == nil)
  }

  @Test func aWriteInsideAnEditIsRefusedAtOnce() throws {
    #expect(refusal { try tree.edit { _ in try outline.toggle("A") } }?.code == .notAllowed)
    #expect(
      refusal { try tree.edit { _ in try tree.edit { try $0.add("x") } } }?.code == .notAllowed)
    #expect(try tree.edit { _ in try outline.tap(rowAt: 1) }.effect == .activated)
  }

  @Test func aWriteInsideAChangeOfSettingsIsRefusedAtOnce() throws {
    var code: EspalierError.Code?
    try outline.updateSettings { _ in code = refusal { try tree.edit { try $0.add("x") } }?.code }
    #expect(code == .notAllowed)
  }

  @Test func everyQueryTellsALazyNodeFromALeaf() throws {
    try tree.edit { try $0.add("Later", id: "later", at: .under("B"), isLazy: true) }
    try outline.select(["later"])
    let lazy = Node(id: "later", name: "Later", parent: "B", level: 2, isLazy: true)
    #expect(try tree.node("later") == lazy)
    #expect(try tree.nodes.nodes(matching: "Later") == [lazy])
    #expect(try tree.nodes.descendants(of: nil).filter(\.isLazy) == [lazy])
    #expect(try outline.selectedNodes().filter(\.isLazy) == [lazy])
  }

  @Test func anotherUserGetsThePlainRuleAfterAMove() throws {
    for user in ["mover", "other"] { try tree.of(user).outline().select(["B"]) }
    try tree.of("mover").edit { try $0.move("a1", to: .under("B")) }
    #expect(try tree.of("mover").outline().check(of: "a1") == .off)
    #expect(try tree.of("other").outline().check(of: "a1") == .on)
  }

  @Test(arguments: [
    ("A(a1, a2), B(b), C", [0, 0, 0]), ("A(new, a1, a2), B(b), C", [1, 0, 0]),
    ("C, A(a1, a2), B(b)", [0, 0, 1]),
    ("A(a1), C(b)", [0, 2, 1]), ("a1(A(a2)), B(b), C", [0, 0, 2]),
  ])
  func aReimportCountsWhatDiffers(notation: String, counts: [Int]) throws {
    var options = ImportOptions.with(.replace)
    options.isDryRun = true
    let preview = try tree.import(TreeSource(notation), options: options)
    #expect(try outline.refresh().isEmpty)
    #expect(try tree.import(TreeSource(notation), options: .with(.replace)) == preview)
    let reported: [Int] = [preview.added, preview.removed, preview.changed]
    #expect(reported == counts)
    try outline.refresh()
    #expect(try outline.ids() == notation.split { "(), ".contains($0) }.joined(separator: " "))
  }

  @Test func anEditThroughAnOutlineActsAsItsUser() throws {
    try tree.import(TreeSource("A(B(b)), C"), options: .with(.replace))
    let outline = try tree.of("ana").outline()
    try outline.expand(["A"], recursively: true)
    try outline.tree.edit { try $0.move("B", to: .top) }
    try outline.refresh()
    #expect(try outline.ids() == "A C B b")
  }

  @Test func anUnloadIsNotUndoneOnceTheTreeIsSynced() throws {
    let undo = try tree.undoableEdit { try $0.unloadChildren(of: "A") }.undo
    try tree.startSyncing()
    #expect(refusal { try tree.undo(undo) }?.code == .treeIsSynced)
    #expect(try tree.nodes.notation() == "A…, B(b), C")
  }

  @Test func anUnchangedReimportWritesNothing() throws {
    var options = ImportOptions.with(.replace)
    options.expandsAll = true
    try tree.of("ana").import(TreeSource("A(a), B"), options: options)
    let observer = try sandbox.connection()
    let version = try observer.integer("PRAGMA data_version")
    try tree.of("ana").import(TreeSource("A(a), B"), options: options)
    #expect(try observer.integer("PRAGMA data_version") == version)
    options.expandsAll = false
    try tree.of("ana").import(TreeSource("A(a), B"), options: options)
    #expect(try tree.of("ana").outline().ids() == "A B")
  }

  @Test func anImportUnderANodeRefusesAnIDThatIsTaken() throws {
    let error = refusal { try tree.import(TreeSource("x, b"), options: .with(.under("C"))) }
    #expect(error?.code == .duplicateID)
    #expect(error?.description.hasPrefix("line 2") == true)
  }

  @Test func aLargeImportUnderANodeIsOneRangeAfterItsChildren() throws {
    try tree.import(TreeSource(count: 3_000) { _ in nil }, options: .with(.under("A")))
    let changes = try outline.refresh()
    #expect(changes.removed == [])
    #expect(changes.inserted == [3..<3_003])
    #expect(try sandbox.store().check() == [])
  }

  @Test func marksOutliveARemovedTreeButNotARemovedUser() throws {
    let store = try sandbox.store()
    try store.removeTree(named: "main")
    #expect(try outline.refresh().count == 0)
    #expect(try store.treeNames() == [])
    #expect(try store.check() == [])
    try tree.import(TreeSource("A(a)"))
    #expect(try outline.refresh().count == 2)
    #expect(try store.userNames() == ["default"])
    try store.removeUser(named: "default")
    #expect(try outline.refresh().count == 1)
    #expect(try store.userNames() == [])
    #expect(try store.check() == [])
    #expect(refusal { try store.removeUser(named: "default") }?.code == .nameNotFound)
  }

  @Test func anOutlineThatIsFarBehindReplacesEveryRow() throws {
    try tree.edit { editor in
      for round in 0..<1_200 { try editor.rename("C", to: "\(round)") }
    }
    let changes = try outline.refresh()
    #expect(changes.removed == [0..<6])
    #expect(changes.inserted == [0..<6])
    #expect(try sandbox.connection().integer("SELECT count(*) FROM journal") == 1_000)
    try sandbox.store().defaultUser.tree(named: "other").edit { editor in
      for _ in 0..<1_200 { try editor.add("x") }
    }
    #expect(try outline.refresh().isEmpty)
  }
}
