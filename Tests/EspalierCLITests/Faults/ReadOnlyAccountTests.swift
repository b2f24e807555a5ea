import Foundation
import TestSupport
import Testing

/// One account may only read the store, while its owner writes to it.
struct ReadOnlyAccountTests {
  private static let prelude = """
    names() { echo id,parent,name; seq -f "%g,,$1$(printf %02000d 0)" 4000; }
    guest() { \(Shell.unprivileged) espalier "$@"; }
    names old | espalier import - >/dev/null 2>&1 && chmod a-w espalier.db || exit 9

    """

  /// The export has begun, and is held up by its pipe, when the owner writes.
  private func export(during write: String) throws -> (names: [String], outcome: Shell.Outcome) {
    let shell = try Shell()
    let outcome = try shell.run(
      Self.prelude + """
        guest export --format jsonl | {
          read -r _; chmod u+w espalier.db; { \(write); } >/dev/null 2>&1 || echo unwritten
          grep -Eo 'old|new' | sort -u
        }
        """)
    return (outcome.output.split(separator: "\n").map(String.init), outcome)
  }

  @Test func anExportThatIsOvertakenStopsAndSaysWhy() throws {
    let (names, outcome) = try export(during: "names new | espalier import - --replace")
    #expect(names == ["old"], "\(outcome)")
    #expect(outcome.status == 1, "\(outcome)")
    #expect(outcome.errors.contains("changed by another program while it was being read"))
  }

  @Test func aReaderDoesNotKeepTheOwnerFromLeavingOneFile() throws {
    let write = "espalier rename 3999 new && [ ! -e espalier.db-wal ] && cp espalier.db copy.db"
    let (names, outcome) = try export(
      during: write + " && espalier get 3999 --db copy.db | grep new")
    #expect(names == ["old"], "\(outcome)")
  }

  @Test func aBackupThatIsOvertakenLeavesNoCopy() throws {
    let outcome = try Shell().run(
      Self.prelude + """
        chmod u+w espalier.db
        sqlite3 espalier.db 'CREATE TABLE ballast AS SELECT zeroblob(1e6) FROM generate_series(1, 200)'
        chmod a-w espalier.db
        for _ in 1 2 3 4 5; do
          \(Shell.unprivileged) espalier backup copy.db >/dev/null & backup=$!
          until [ -s copy.db.partial-* ] || [ -e copy.db ]; do :; done
          kill -STOP $backup; [ -e copy.db ] || { caught=1; break; }
          kill -CONT $backup; wait $backup; rm copy.db
        done
        [ "$caught" ] || exit 8
        chmod u+w espalier.db; names new | espalier import - --replace >/dev/null 2>&1
        kill -CONT $backup
        if wait $backup; then
          espalier check --db copy.db >/dev/null && [ "$(espalier export --db copy.db | grep -c old)" = 4000 ]
        else
          ! compgen -G 'copy.db*'
        fi
        """)
    #expect(outcome.status == 0, "\(outcome)")
  }

  @Test func commitsThatAreStillInTheLogAreRead() throws {
    let shell = try Shell()
    _ = try shell.lines("espalier import zoo.csv")
    let owner = try shell.sandbox.store()
    try owner.defaultUser.tree().outline().expand(["1"])
    let count = try shell.lines("chmod a-w espalier.db*; \(Shell.unprivileged) espalier count")
    #expect(count == ["4"])
    withExtendedLifetime(owner) {}
  }
}
