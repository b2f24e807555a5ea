import TestSupport
import Testing

struct TreeSyncCommandTests {
  private let shell: Shell

  /// `espalier.db` has turned sync on, and `q.db` has joined it.
  init() throws {
    shell = try Shell()
    let origins = try shell.lines(
      "espalier import zoo.csv >/dev/null; espalier tree sync on --json; espalier tree join espalier.db --db q.db --json"
    )
    try #require(origins.count == 2)
    try #require(origins[0] == origins[1])
    try #require(origins[0].hasPrefix(#"{"tree":"main","origin":""#))
  }

  @Test func editsTravelAndConflictsAreListed() throws {
    _ = try shell.lines(
      "espalier rename 111 Wren; espalier remove 2 --recursive; espalier rename 111 Lark --db q.db; espalier add Fern --under 2 --db q.db"
    )
    #expect(
      try shell.lines("espalier sync q.db --json") == [
        #"{"sent":0,"received":0,"trees":[{"tree":"main","sent":2,"received":2}]}"#
      ])
    #expect(
      try shell.timeless(
        "cmp <(espalier export) <(espalier export --db q.db) && espalier check >/dev/null && espalier conflicts --clear --json && espalier conflicts --json"
      ) == [
        #"{"kind":"lost","node":"111","field":"name","value":"Wren","name":"Lark","by":"default","time":"T","replacedBy":"default","replacedAt":"T"}"#,
        #"{"kind":"kept","node":"2","name":"Plants","by":"default","time":"T"}"#,
      ])
  }

  @Test func aTreeWhoseJoinFailedSaysHowToResume() throws {
    let outcome = try shell.run(
      """
      espalier add Oak --db q.db >/dev/null; sqlite3 q.db "UPDATE tree_entry SET body = x'ff'"
      espalier tree join q.db --db r.db 2>/dev/null || espalier show --db r.db
      """)
    #expect(outcome.errors.contains("run that again to resume"))
    #expect(outcome.output == "")
  }

  @Test func aTreeThatOnlyOneStoreSyncsIsSkippedWithANote() throws {
    let outcome = try shell.run(
      "espalier tree sync off --db q.db >/dev/null; espalier sync q.db --json")
    #expect(outcome.status == 0)
    #expect(outcome.output == #"{"sent":0,"received":0}\#n"#)
    #expect(outcome.errors.contains("tree join"))
  }

  @Test func anotherOriginIsRefusedAndTheMarksStillSync() throws {
    let outcome = try shell.run(
      "{ espalier tree sync on --db r.db; espalier select 21; } >/dev/null; espalier sync r.db --json"
    )
    #expect(outcome.status == 1)
    #expect(outcome.errors.contains("tree join"))
    #expect(
      outcome.output
        == #"{"sent":2,"received":0,"trees":[{"tree":"main","sent":0,"received":0,"refused":"origin"}]}\#n"#
    )
  }

  @Test func aJoinThatIsRefusedLeavesNoStore() throws {
    #expect(try shell.run("espalier tree join q.db --db new.db --tree other").status == 1)
    #expect(try shell.run("ls new.db*").output.isEmpty)
  }

  @Test(arguments: ["cat", #"sed 's/$/\r/'"#, "iconv -t UTF-16"])
  func aChangeFileCarriesTheNodes(saving: String) throws {
    _ = try shell.lines(
      #"espalier add 'Oak "x"' --data '{"a":[1]}' --under 2; espalier remove 12; espalier changes --nodes | \#(saving) > file"#
    )
    #expect(
      try shell.lines("espalier apply file --db q.db --json") == [
        #"{"received":0,"trees":[{"tree":"main","sent":0,"received":3}]}"#
      ])
    #expect(try shell.lines("espalier export") == shell.lines("espalier export --db q.db"))
    let plain = try shell.run("espalier import zoo.csv --db r.db; espalier apply file --db r.db")
    #expect(plain.status == 1)
    #expect(plain.errors.contains("tree join"))
  }

  @Test(arguments: [
    "$d", "1d", #"2s/"order":\[[^]]*\]/"order":[]/"#, #"2s/"order":\[/"order":[9007199254740992,/"#,
    #"2s/"place"/"colour"/"#,
    #"2s/"stamp":"[0-9]*"/"stamp":"4611686018427387904"/"#, #"2s/"value":"oak"/"value":"elm"/"#,
    #"2s/"field":"name"/"field":"data"/"#,
  ])
  func aDamagedChangeFileIsRefusedWhole(damage: String) throws {
    _ = try shell.lines(
      "espalier add Oak --id oak; espalier changes --nodes > good; sed '\(damage)' good > bad; ! cmp good bad"
    )
    #expect(try shell.run("espalier apply bad --db q.db").status == 1)
    #expect(try shell.lines("espalier changes --nodes --db q.db").count == 1)
  }
}
