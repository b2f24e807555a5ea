import Foundation
import TestSupport
import Testing

/// With no option given, a command neither answers for the wrong tree, nor loses or leaks anything.
struct SafeDefaultTests {
  private let shell: Shell

  init() throws {
    shell = try Shell()
    _ = try shell.lines("espalier import zoo.csv")
  }

  private func expectRefusal(_ command: String, saying message: String) throws {
    let before = try shell.sandbox.contents()
    let outcome = try shell.run(command)
    #expect(outcome.status == 1)
    #expect(outcome.output == "")
    #expect(outcome.errors.contains(message))
    #expect(try shell.sandbox.contents() == before)
  }

  @Test(arguments: [
    "export", "export --json", "show", "count", "stats", "descendants --count", "find a",
    "selected", "diff zoo.csv", "conflicts", "changes", "tree sync off",
  ])
  func aMistypedTreeIsRefused(command: String) throws {
    try expectRefusal("espalier \(command) --tree mian", saying: #"no tree "mian""#)
  }

  @Test func aTreeThatWasRemovedIsNotExportedAsAnEmptyFile() throws {
    _ = try shell.lines("espalier add Secret --tree diary; espalier tree remove diary")
    try expectRefusal("espalier export --tree diary", saying: #"no tree "diary""#)
  }

  @Test(arguments: [("chmod 600 zoo.csv", "zoo.csv", "600"), (":", "<(cat zoo.csv)", "644")])
  func anImportedStoreIsNoMoreOpenThanItsSource(setUp: String, source: String, copy: String) throws
  {
    _ = try shell.lines("umask 022; \(setUp); espalier import \(source) --db q.db")
    #expect(try shell.lines("stat -c %a q.db") == [copy])
  }

  @Test func aSyncedTreeRefusesDataThatItWouldKeepOnlyInPart() throws {
    _ = try shell.lines("espalier tree sync on")
    try expectRefusal(#"espalier set-data 2 '{"a":1,"a":2}'"#, saying: #"the key "a" twice"#)
  }

  @Test func aSyncOfAMistypedTreeIsRefused() throws {
    _ = try shell.lines("espalier init --db q.db; espalier expand 1; espalier sort --tree mian")
    try expectRefusal("espalier sync q.db --tree mian", saying: #"no tree "mian""#)
  }

  @Test(arguments: ["tree remove main", "tree sync off", "user remove default"])
  func unsentEditsGoOnlyWithForce(command: String) throws {
    _ = try shell.lines(
      "espalier tree sync on --db q.db; espalier tree join q.db --replace; espalier add Oak")
    try expectRefusal("espalier \(command)", saying: #"1 change to "main" not yet sent to /"#)
    _ = try shell.lines("espalier \(command) --force")
  }

  @Test func aChangeFileGoesToAnotherUserOnlyOnRequest() throws {
    _ = try shell.lines("espalier select 21 --user u1; espalier changes --user u1 > marks")
    try expectRefusal("espalier apply marks", saying: "pass --user u1")
    try expectRefusal("ESPALIER_USER=u2 espalier apply marks", saying: "pass --user u1")
    _ = try shell.lines("ESPALIER_USER=u1 espalier apply marks; espalier apply marks --user u2")
    #expect(try shell.lines("espalier selected --user u2 --top") == ["2\tPlants"])
  }

  @Test func aChangeFileGoesToAnotherTreeOnlyOnRequest() throws {
    _ = try shell.lines(
      """
      espalier tree sync on --tree diary; espalier add Secret --id s --tree diary
      espalier changes --nodes --tree diary > nodes; espalier tree sync on --db q.db
      """)
    try expectRefusal("espalier apply nodes --db q.db", saying: "pass --tree diary")
    _ = try shell.lines("espalier apply nodes --db q.db --tree main")
    #expect(try shell.lines("espalier children --db q.db") == ["s\tSecret"])
  }

  @Test func aChangeFileOfOneTreeHoldsNoOtherTreesMarks() throws {
    _ = try shell.lines(
      "espalier add Secret --id secret --tree diary; espalier select secret --tree diary; espalier expand 1"
    )
    #expect(try shell.run("espalier changes").output.contains("secret"))
    let lines = try shell.lines("espalier changes --tree main")
    #expect(lines.count == 2)
    #expect(!lines.joined().contains("secret"))
  }

  @Test(arguments: [
    ("600", "", "600"), ("640", "espalier init --db q.db;", "640"), ("644", "", "644"),
  ])
  func aJoinedStoreIsNoMoreOpenThanItsSource(source: String, setUp: String, copy: String) throws {
    _ = try shell.lines(
      "umask 022; espalier tree sync on; chmod \(source) espalier.db; \(setUp) espalier tree join espalier.db --db q.db"
    )
    #expect(try shell.lines("stat -c %a q.db") == [copy])
  }

  @Test(.enabled(if: getuid() == 0), arguments: ["backup q.db", "tree join espalier.db --db q.db"])
  func aCopyIsNotOpenedToAnotherGroup(command: String) throws {
    _ = try shell.lines(
      "espalier tree sync on; chgrp 1 espalier.db; chmod 640 espalier.db; espalier \(command)")
    #expect(try shell.lines("stat -c %a q.db") == ["600"])
  }

  @Test func aSecondUserOfAStoreStillTurnsItsTreeOn() throws {
    _ = try shell.lines("espalier tree sync on --user ana; espalier tree sync on --user bo")
    _ = try shell.lines("espalier user remove ana; espalier user remove bo")
    try expectRefusal("espalier tree sync on --user cy", saying: "a user who has been removed")
    _ = try shell.lines("espalier tree sync on --user cy --force")
  }
}
