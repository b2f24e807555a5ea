import TestSupport
import Testing

/// Each test with `isSynced` runs on a plain tree and on a synced one.
struct HistoryCommandTests {
  private func zoo(isSynced: Bool) throws -> Shell {
    let shell = try Shell()
    _ = try shell.lines("espalier import zoo.csv" + (isSynced ? " && espalier tree sync on" : ""))
    return shell
  }

  @Test func anUndoSaysIfAnotherRemovalStillCoversTheNode() throws {
    let shell = try zoo(isSynced: true)
    _ = try shell.lines("espalier tree join espalier.db --db other.db")
    _ = try shell.lines("espalier remove 11 --recursive")
    _ = try shell.lines("espalier remove 11 --recursive --db other.db --user bo")
    _ = try shell.lines("espalier sync other.db")
    #expect(try shell.lines("espalier undo 2>&1").contains { $0.contains("not back yet") })
    #expect(try shell.lines("espalier trash restore 11") == ["restored 11: 2 nodes"])
  }

  @Test(arguments: [false, true])
  func aRemovalIsListedAndRestoredByItsIDOrName(isSynced: Bool) throws {
    let shell = try zoo(isSynced: isSynced)
    let before = try shell.lines("espalier export")
    _ = try shell.lines("espalier remove 11 --recursive && espalier remove 2 --recursive")
    #expect(
      try shell.timeless("espalier trash --json") == [
        #"{"id":"2","name":"Plants","parent":null,"nodes":2,"by":"default","time":"T","step":3}"#,
        #"{"id":"11","name":"Birds","parent":"1","nodes":2,"by":"default","time":"T","step":2}"#,
      ])
    #expect(try shell.timeless("espalier trash").first == "2\tPlants\t2 nodes\tdefault\tT")
    #expect(try shell.lines("espalier trash restore Birds") == ["restored 11: 2 nodes"])
    #expect(try shell.lines("espalier trash restore 2 --json") == [#"{"restored":"2","nodes":2}"#])
    #expect(try shell.lines("espalier export") == before)
    #expect(try shell.lines("espalier trash; espalier check") == ["ok"])
  }

  @Test(arguments: [false, true])
  func aRestoreThatCouldMeanSeveralOrNoneIsRefused(isSynced: Bool) throws {
    let shell = try zoo(isSynced: isSynced)
    _ = try shell.lines("espalier rename 21 Fish && espalier remove 21 && espalier remove 12")
    #expect(try shell.refusal("espalier trash restore Fish").contains(#""12", "21""#))
    #expect(try shell.refusal("espalier trash restore Birds").contains("no removal"))
    #expect(try shell.lines("espalier trash").count == 2)
  }

  @Test(arguments: [false, true])
  func anEmptiedTrashHasNothingToRestore(isSynced: Bool) throws {
    let shell = try zoo(isSynced: isSynced)
    _ = try shell.lines("espalier remove 11 --recursive")
    #expect(try shell.lines("espalier trash empty --json") == [#"{"emptied":1,"nodes":2}"#])
    #expect(
      try shell.lines("espalier trash; espalier trash empty") == ["forgot 0 removals: 0 nodes"])
    #expect(try shell.refusal("espalier trash restore 11").contains("no removal"))
    #expect(try !shell.lines("espalier log").joined().contains("Robin"))
  }

  @Test(arguments: [false, true])
  func aPurgeErasesShownAndRemovedNodes(isSynced: Bool) throws {
    let shell = try zoo(isSynced: isSynced)
    _ = try shell.lines("espalier remove 11 --recursive")
    #expect(try shell.lines("espalier purge 11 --json") == [#"{"purged":"11","nodes":2}"#])
    #expect(try shell.lines("espalier purge 2") == ["purged 2: 2 nodes"])
    #expect(try shell.lines("espalier trash; espalier check") == ["ok"])
    #expect(try shell.run("cat espalier.db* | grep -aE 'Robin|Moss'").status == 1)
    #expect(
      try shell.timeless("espalier log --limit 1 --json") == [
        #"{"step":4,"time":"T","by":"default","change":"purged","id":null,"nodes":2}"#
      ])
  }

  @Test(arguments: [false, true])
  func aPurgeSparesAShownNodeWhoseNameMayMeanARemovedOne(isSynced: Bool) throws {
    let shell = try zoo(isSynced: isSynced)
    _ = try shell.lines(
      "espalier remove 11 --recursive && espalier rename 12 11 && espalier rename 21 Birds && espalier rename 2 111"
    )
    #expect(try shell.refusal("espalier purge Birds").contains(#""Birds""#))
    #expect(try shell.lines("espalier purge 111") == ["purged 111: 1 node"])
    #expect(try shell.lines("espalier purge 11") == ["purged 11: 1 node"])
    #expect(try shell.refusal("espalier purge 11").contains(#""11""#))
    #expect(try shell.lines("espalier get 12 21 2") == ["12\t11", "21\tBirds", "2\t111"])
  }

  @Test(arguments: [false, true])
  func theLogHasTheMembersOfADiff(isSynced: Bool) throws {
    let shell = try zoo(isSynced: isSynced)
    _ = try shell.lines(
      """
      espalier rename 12 Cod && espalier move 12 --top && espalier set-data 21 '{"wet":true}' &&
      espalier remove 12 && espalier undo
      """)
    let start = #""time":"T","by":"default","change":"#
    #expect(
      try shell.timeless("espalier log --limit 5 --json") == [
        #"{"step":6,\#(start)"restored","id":"12","name":"Cod","parent":null,"nodes":1,"undoes":5}"#,
        #"{"step":5,\#(start)"removed","id":"12","name":"Cod","parent":null,"nodes":1,"undone":true}"#,
        #"{"step":4,\#(start)"data","id":"21","name":"Moss","from":null,"to":{"wet":true}}"#,
        #"{"step":3,\#(start)"moved","id":"12","name":"Cod","from":"1","to":null}"#,
        #"{"step":2,\#(start)"renamed","id":"12","from":"Fish","to":"Cod"}"#,
      ])
    #expect(
      try shell.timeless("espalier log Cod --limit 2") == [
        "6\tT\tdefault\trestored\t12\tCod\t\t\tundoes step 5",
        "5\tT\tdefault\tremoved\t12\tCod\t\t\tundone",
      ])
  }

  @Test func theLogIsNarrowedByNodeUserAndTime() throws {
    let shell = try zoo(isSynced: false)
    _ = try shell.lines("espalier rename 12 Cod --user bo && espalier remove 12")
    #expect(try shell.lines("espalier log 12 | cut -f4") == ["removed", "renamed", "added"])
    #expect(try shell.lines("espalier log --by bo | cut -f1") == ["2"])
    #expect(try shell.lines("espalier log --since 2020-01-01").count == 8)
    #expect(try shell.lines("espalier log --since 2999-01-01T00:00:00Z") == [])
    #expect(try shell.lines("espalier log --limit 0") == [])
    #expect(try shell.refusal("espalier log nothing").contains(#""nothing""#))
  }

  @Test(arguments: [false, true])
  func undoGoesBackStepByStepAndSaysWhatItUndid(isSynced: Bool) throws {
    let shell = try zoo(isSynced: isSynced)
    let before = try shell.lines("espalier export")
    _ = try shell.lines(
      "espalier rename 12 Cod && grep -v Moss zoo.csv | espalier import - --replace")
    #expect(
      try shell.timeless("espalier undo --json") == [
        #"{"step":3,"time":"T","by":"default","changes":2,"undone":true}"#
      ])
    #expect(
      try shell.lines("espalier undo") == [#"undid step 2 by default: renamed "Fish" to "Cod""#])
    #expect(try shell.lines("espalier export") == before)
    #expect(try shell.refusal("espalier undo 2").contains("already"))
    #expect(try shell.lines("espalier undo 5 >/dev/null && espalier get 12") == ["12\tCod"])
  }

  @Test func anUndoOverridesNobody() throws {
    let shell = try zoo(isSynced: false)
    _ = try shell.lines("espalier rename 12 Cod && espalier rename 12 Eel --user bo")
    #expect(try shell.refusal("espalier undo").contains(#"renamed since, in step 3 by "bo""#))
    #expect(try shell.refusal("espalier undo --user cy").contains("no step"))
    #expect(try shell.lines("espalier get 12") == ["12\tEel"])
  }

  @Test(arguments: [false, true])
  func aTreeThatIsEmptyNowStillHasItsPast(isSynced: Bool) throws {
    let shell = try Shell()
    _ = try shell.lines(
      """
      espalier init && espalier add Other && export ESPALIER_TREE=notes &&
      \(isSynced ? "espalier tree sync on &&" : "") espalier add Oak --id oak && espalier remove oak
      """)
    #expect(
      try shell.lines(
        """
        set -e; export ESPALIER_TREE=notes
        espalier trash | cut -f1; espalier log oak | cut -f4; espalier config keep-days
        espalier trash restore oak; espalier undo | cut -d: -f2; espalier purge oak; espalier trash empty
        """) == [
          "oak", "removed", "added", #"{"keep-days":30}"#, "restored oak: 1 node",
          #" restored "Oak""#, "purged oak: 1 node", "forgot 0 removals: 0 nodes",
        ])
  }

  @Test(arguments: [false, true])
  func keepDaysIsListedOnceItIsSetAndZeroKeepsNothing(isSynced: Bool) throws {
    let shell = try zoo(isSynced: isSynced)
    #expect(try !shell.lines("espalier config")[0].contains("keep-days"))
    #expect(try shell.lines("espalier config keep-days 7") == [#"{"keep-days":7}"#])
    #expect(try shell.lines("espalier config --user bo")[0].hasSuffix(#","keep-days":7}"#))
    _ = try shell.lines("espalier remove 12 && espalier config keep-days 0 && espalier remove 21")
    #expect(try shell.lines("espalier trash; espalier log") == [])
    #expect(try shell.refusal("espalier undo").contains("no step"))
  }

  @Test(arguments: [
    "trash all", "trash restore", "trash empty 1", "purge", "log --since yesterday",
    "log --limit -1", "undo last", "undo 0", "config keep-days -1", "config keep-days 36501",
  ])
  func wrongUsageExitsWith2(line: String) throws {
    #expect(try Shell().run("espalier \(line)").status == 2)
  }

  @Test(arguments: ["trash", "trash empty", "trash restore 1", "purge 1", "log", "undo"])
  func aMissingStoreOrTreeIsRefused(line: String) throws {
    let shell = try zoo(isSynced: false)
    #expect(try shell.refusal("espalier \(line) --tree mian").contains("there is no tree"))
    #expect(try shell.refusal("espalier \(line) --db none.db").contains("there is no store"))
    #expect(try shell.run("ls none.db*").output.isEmpty)
  }

  @Test(arguments: ["trash", "log", "log plum", "config keep-days", "changes --nodes"])
  func aReadLeavesAnOlderStoreAsItIs(line: String) throws {
    let shell = try Shell()
    let store = Sandbox.projectRoot.appending(path: "Tests/Fixtures/format-2/store.sqlite").path
    _ = try shell.lines("cp '\(store)' espalier.db && chmod u+w espalier.db")
    #expect(
      try shell.run("espalier \(line) --tree shared && cmp '\(store)' espalier.db").status == 0)
  }

  @Test(arguments: ["trash", "log", "undo", "trash --json", "log --json", "purge $'\\e[31m'"])
  func usersTextStaysText(line: String) throws {
    let shell = try Shell()
    let output = try shell.run(
      #"""
      export ESPALIER_USER=$'u\xc2\x9b'
      { espalier init; espalier add $'a\e[31m\nb' --id $'\e[31m'; espalier remove $'\e[31m'; } >/dev/null
      espalier \#(line)
      """#
    ).output
    #expect(output.contains("[31m"))
    #expect(!output.unicodeScalars.contains { $0 == "\u{1B}" || $0 == "\u{9B}" })
    #expect(!output.contains("\nb"))
  }

  @Test(arguments: ["", "--dry-run"])
  func anImportNamesTheChangesThatItOverrides(option: String) throws {
    let shell = try zoo(isSynced: false)
    let script =
      "espalier rename 12 Cod --user bo >/dev/null; espalier import zoo.csv --replace \(option)"
    #expect(
      try shell.timeless(script) == [
        "added: 0, removed: 0, changed: 1", #"overrides bo, who renamed "Cod" (12) at T"#,
      ])
    #expect(
      try shell.timeless(script + " --json") == [
        #"{"added":0,"removed":0,"changed":1,"overridden":[{"change":"renamed","id":"12","name":"Cod","by":"bo","time":"T"}]}"#
      ])
  }
}

extension Shell {
  /// The lines that a script prints, with `T` for each time.
  func timeless(_ script: String) throws -> [String] {
    try lines(script).map { $0.replacing(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/, with: "T") }
  }

  /// What a script says on standard error. It must exit with 1.
  func refusal(_ script: String) throws -> String {
    let outcome = try run(script)
    try #require(outcome.status == 1, "\(script)")
    return outcome.errors
  }
}
