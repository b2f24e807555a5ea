import Espalier
import TestSupport
import Testing

struct SelectionAndEditCommandTests {
  let shell: Shell

  init() throws {
    shell = try Shell()
    #expect(try shell.run("espalier import zoo.csv --expanded").status == 0)
  }

  /// What the last command prints.
  func output(after commands: String...) throws -> [String] {
    try shell.lines(commands.map { "espalier \($0)" }.joined(separator: " >/dev/null && "))
  }

  @Test func selectionCascades() throws {
    #expect(
      try output(after: "select 1", "deselect Fish", "show --limit 2") == [
        "▾ [-] Animals (1)", "  ▾ [x] Birds (11)",
      ])
    #expect(try output(after: "select 21", "selected") == ["111\tRobin", "21\tMoss"])
    #expect(try output(after: "selected --count --json") == ["2"])
    #expect(
      try output(after: "selected --top --root 1 --json") == [
        #"{"id":"11","name":"Birds","parent":"1","level":2,"children":1,"descendants":1,"data":{"legs":"2"}}"#
      ])
  }

  @Test func settingsBelongToOneUserAndTree() throws {
    #expect(
      try output(after: "config selection single", "config max-level 2", "config") == [
        #"{"expansion":"remember","selection":"single","max-level":2}"#
      ])
    #expect(try output(after: "count") == ["5"])
    #expect(try output(after: "select 1", "select 2", "selected") == ["2\tPlants"])
    #expect(try output(after: "config selection --user other") == [#"{"selection":"cascade"}"#])
    #expect(try shell.run("espalier select --all").status == 1)
  }

  @Test func editsPrintRowChanges() throws {
    #expect(
      try output(after: #"add Wren --id w --before 111 --lazy --data '{"a":[1]}' --json"#) == [
        #"{"id":"w"}"#
      ])
    #expect(
      try output(after: "show --offset 2 --limit 1 --json").first?.hasSuffix(
        #""children":0,"lazy":true,"data":{"a":[1]}}"#) == true)
    #expect(try output(after: "rename 12 Cod") == ["updated row 4; 7 rows in all"])
    #expect(
      try output(after: "move 11 --top") == [
        "removed rows 1-3; inserted rows 4-6; updated row 0; 7 rows in all"
      ])
    #expect(
      try output(after: "remove 11 --recursive --json") == [
        #"{"removed":[{"start":4,"count":3}],"inserted":[],"updated":[],"count":4}"#
      ])
    #expect(
      try output(after: "set-data 12 null", "show --offset 1 --limit 1 --json").first?.contains(
        "data") == false)
    #expect(try output(after: "add Fungi").first?.count == 32)
  }

  @Test(arguments: [
    ("remove 1", "--recursive"), ("move 1 --under 111", "under itself"),
    ("rename Birds x", "no node with the id"),
    ("set-data 1 '[]'", "JSON object"), ("add x --id 1", "already"),
    ("import zoo.csv --under 2", "line 2"),
    ("tree remove none", "no tree"), ("user remove none", "no user"),
    ("add x --db none.db", "no store"),
  ])
  func aRefusedEditChangesNothing(command: String, cause: String) throws {
    let before = try shell.sandbox.contents()
    let outcome = try shell.run("espalier \(command)")
    #expect(outcome.status == 1)
    #expect(outcome.errors.contains(cause))
    #expect(try shell.sandbox.contents() == before)
  }

  @Test func aReimportReportsWhatDiffers() throws {
    try shell.run("sed -e s/Fish/Cod/ -e /Moss/d zoo.csv >new.csv; echo 3,,Fungi, >>new.csv")
    #expect(
      try output(after: "import new.csv --replace --json") == [
        #"{"added":1,"removed":1,"changed":1}"#
      ])
  }

  @Test func aFilterLeavesTheFlagsAlone() throws {
    #expect(
      try output(after: "collapse --all", "show --filter ROB --offset 1") == [
        "  ▾ [ ] Birds (11)", "      [ ] Robin (111)",
      ])
    #expect(try output(after: "count") == ["2"])
  }

  @Test func treesAndUsersAreListedAndRemoved() throws {
    #expect(
      try output(
        after: "import zoo.csv --tree b", "toggle 1 --user ana", "tree remove main", "tree list")
        == ["b"])
    #expect(try output(after: "user remove default", "user list --json") == [#"{"name":"ana"}"#])
  }

  @Test(.timeLimit(.minutes(2)))
  func anOpenOutlineHearsOfAnotherProcess() async throws {
    let outline = try shell.sandbox.store().defaultUser.tree().outline()
    var signals = outline.refreshSignals().makeAsyncIterator()
    try shell.run("espalier collapse Birds && espalier add Fern --under 2")
    await signals.next()
    let changes = try outline.refresh()
    #expect(changes.removed == [2..<3])
    #expect(changes.inserted == [5..<6])
  }

  @Test func aReimportLeavesALazyNodeLazyUnlessItBringsItsChildren() throws {
    let script = """
      for id in a b; do espalier add Lazy --id $id --under 11 --lazy; done >/dev/null
      { espalier export | cut -d, -f1-3,5-; echo b1,b,Child; } | espalier import - --replace
      espalier show --root 11 && espalier check
      """
    #expect(
      try shell.lines(script) == [
        "added: 1, removed: 0, changed: 0", "  [ ] Robin (111)", "▸ [ ] Lazy … (a)",
        "▸ [ ] Lazy (b)", "ok",
      ])
  }

  @Test(arguments: [
    #"espalier add A --id $'\xff'"#, #"ESPALIER_USER=$'\xff' espalier expand 1"#,
    #"printf '\xff' | espalier expand -"#,
  ])
  func bytesThatAreNotUTF8AreRefused(command: String) throws {
    let outcome = try shell.run(#"espalier add A --id $'\xef\xbf\xbd'; "# + command)
    #expect(outcome.status != 0, "\(outcome)")
    #expect(outcome.errors.contains("not UTF-8"), "\(outcome)")
  }
}
