import TestSupport
import Testing

struct SyncedHistoryCommandTests {
  private let shell: Shell

  /// `espalier.db` has turned sync on, and `q.db` has joined it.
  init() throws {
    shell = try Shell()
    _ = try shell.lines(
      "espalier import zoo.csv && espalier tree sync on && espalier tree join espalier.db --db q.db"
    )
  }

  @Test func anotherDeviceRestoresARemovalAndAPurgeReachesIt() throws {
    _ = try shell.lines("espalier remove 11 --recursive && espalier sync q.db")
    #expect(
      try shell.lines("espalier trash --db q.db | cut -f1-4") == ["11\tBirds\t2 nodes\tdefault"])
    _ = try shell.lines("espalier trash restore 11 --db q.db && espalier sync q.db")
    #expect(try shell.lines("espalier get 111") == ["111\tRobin"])
    _ = try shell.lines("espalier purge 11 && espalier sync q.db")
    #expect(try shell.lines("espalier trash --db q.db") == [])
    #expect(try shell.run("cat q.db* | grep -a Robin").status == 1)
  }

  @Test func aPurgeThatIsRepeatedTakesNoNodeOfThatName() throws {
    _ = try shell.lines("espalier rename 12 21 && espalier purge 21")
    #expect(try shell.refusal("espalier purge 21").contains(#""21""#))
    #expect(try shell.lines("espalier get 12") == ["12\t21"])
  }

  @Test func theLogNamesNoParentThatWasPurged() throws {
    _ = try shell.lines(
      "espalier add Wren --id wren --under 11 && espalier purge 11 --db q.db && espalier sync q.db")
    let lines = try shell.lines("espalier log wren --json")
    #expect(
      lines.last?.hasSuffix(#""change":"added","id":"wren","name":"Wren","nodes":1}"#) == true)
  }

  @Test func aConflictSaysWhoDidWhatAndWhen() throws {
    _ = try shell.lines(
      "espalier rename 111 Wren && espalier rename 111 Lark --db q.db && espalier sync q.db")
    #expect(
      try shell.timeless("espalier conflicts") == [
        "lost\t111\tanother rename replaced the name \"Wren\"\tLark\twritten by default at T, replaced by default at T"
      ])
  }

  @Test func aTreeThatFailsIsRefusedAndTheMarksStillSync() throws {
    _ = try shell.lines(
      #"espalier select 21 && espalier add Oak --db q.db && sqlite3 q.db "UPDATE tree_entry SET body = x'ff'""#
    )
    let outcome = try shell.run("espalier sync q.db --json")
    #expect(outcome.status == 1)
    #expect(outcome.errors.contains(#"the tree "main" was not synced"#))
    #expect(
      outcome.output
        == #"{"sent":2,"received":0,"trees":[{"tree":"main","sent":0,"received":0,"refused":"failed"}]}\#n"#
    )
  }

  @Test func aJoinThatMergesSaysThatValuesWereLost() throws {
    let outcome = try shell.run(
      "sed s/Robin/Wren/ zoo.csv | espalier import - --db r.db; espalier tree join q.db --merge --db r.db"
    )
    #expect(outcome.status == 0)
    #expect(outcome.errors.contains("1 value as lost"))
    #expect(try shell.lines("espalier conflicts --db r.db")[0].contains("Wren"))
  }

  @Test(arguments: [false, true])
  func aChangeFileLacksWhatWasRemoved(isReadOnly: Bool) throws {
    _ = try shell.lines(
      "espalier add Secret --id s && espalier remove s && espalier add Oak --id oak")
    if isReadOnly { _ = try shell.lines("chmod a-w espalier.db") }
    _ = try shell.lines("\(Shell.unprivileged) espalier changes --nodes > file")
    #expect(try shell.run("grep Secret file").status == 1)
    #expect(
      try shell.lines("espalier apply file --db q.db >/dev/null; espalier get oak --db q.db") == [
        "oak\tOak"
      ])
  }

  @Test func aChangeFilesCursorStaysGoodAfterARemoval() throws {
    _ = try shell.lines("espalier remove 12 && espalier changes --nodes > file")
    let outcome = try shell.run(
      #"espalier changes --nodes --since "$(sed -nE '$s/.*"cursor":"([^"]*)".*/\1/p' file)""#)
    #expect(outcome.output.contains(#""count":0"#))
    #expect(outcome.errors == "")
  }
}
