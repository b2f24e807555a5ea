import Foundation
import Testing

struct SyncCommandTests {
  let shell: Shell

  init() throws {
    shell = try Shell()
    #expect(
      try shell.run("espalier import zoo.csv && cp espalier.db phone.db && espalier expand 1")
        .status == 0)
  }

  @Test func twoStoresConverge() throws {
    #expect(
      try shell.lines(
        """
        espalier expand 2 --db phone.db >/dev/null; espalier sync phone.db --json; espalier sync ./phone.db
        espalier count; espalier count --db phone.db
        """) == [#"{"sent":1,"received":1}"#, "sent: 0, received: 0", "5", "5"])
  }

  @Test func aFileCarriesChangesSinceACursorToAnyUser() throws {
    #expect(
      try shell.lines(
        #"""
        cursor=$(espalier changes | tail -n 1 | cut -d '"' -f 8); espalier expand 2 >/dev/null
        espalier changes --since "$cursor" | espalier apply - --db phone.db --user ana --json
        espalier count --db phone.db --user ana
        """#) == [#"{"received":1}"#, "3"])
    let misfit = try shell.run("espalier changes --since nonsense | wc -l")
    #expect(misfit.output == "3\n")
    #expect(misfit.errors.contains("everything"))
  }

  @Test func missingNodesArePointedOutButAStampIsNoClock() throws {
    let outcome = try shell.run(
      #"""
      stamp=$(( ($(date +%s) + 3 * 86400 + 60) * 1000 << 19 ))
      espalier changes | sed -E 's/"stamp":"[0-9]+"/"stamp":"'$stamp'"/; s/"node":"1"/"node":"9"/' | espalier apply -
      """#)
    #expect(outcome.output.contains("nodes that this store lacks: 1"))
    #expect(outcome.errors.isEmpty)
  }

  @Test func aFileWithStampsFarAheadNamesTheRepairThatMendsIt() throws {
    _ = try shell.lines(
      """
      far=$((101 * 366 * 86400000 << 19))
      sqlite3 espalier.db "UPDATE mark SET value = value + 2 * $far; UPDATE user SET newest_stamp = newest_stamp + $far"
      """)
    let transfer = "espalier changes | espalier apply - --db phone.db"
    let refused = try shell.run(transfer)
    #expect(refused.status == 1)
    #expect(refused.errors.contains("`espalier check --repair`"))
    #expect(try shell.run("espalier check").output.contains("100 years ahead"))
    _ = try shell.lines("espalier check --repair && \(transfer)")
    #expect(try shell.lines("espalier show") == shell.lines("espalier show --db phone.db"))
  }

  @Test(arguments: [SIGINT, SIGTERM, SIGHUP])
  func aWatchEndsByItsSignalWithEachStoreInOneFile(signal: Int32) throws {
    let watch = try shell.start("espalier sync phone.db --watch > watch.out")
    defer { watch.end(with: SIGKILL) }
    try waitUntil { shell.text(of: "watch.out").contains("sent") }
    #expect(watch.end(with: signal) == signal)
    #expect(try shell.lines("ls *.db*") == ["espalier.db", "phone.db"])
  }

  @Test(arguments: [
    ("espalier sync none.db", "no store at none.db"), ("espalier sync zoo.csv", "not a database"),
    ("espalier sync espalier.db", "itself"),
    ("espalier changes | head -n 1 | espalier apply - --db phone.db", "cut off"),
  ])
  func aRefusalChangesNothing(script: String, cause: String) throws {
    let before = try shell.sandbox.contents()
    let outcome = try shell.run(script)
    #expect(outcome.status == 1)
    #expect(outcome.errors.contains(cause))
    #expect(try shell.sandbox.contents() == before)
  }

  /// A process started from a test inherits a signal mask that only SIGKILL gets through.
  @Test func watchingPassesChangesBothWays() throws {
    #expect(
      try shell.lines(
        """
        espalier sync phone.db --watch >log & trap "kill -9 $!" EXIT
        reaches() { for _ in $(seq 600); do [ "$(espalier count --db "$1")" = "$2" ] && return; sleep 0.1; done; exit 1; }
        reaches phone.db 4; espalier expand 2 --db phone.db >/dev/null
        reaches espalier.db 5; espalier collapse --all >/dev/null
        reaches phone.db 2; head -n 2 log
        """) == ["sent: 1, received: 0", "sent: 0, received: 1"])
  }
}
