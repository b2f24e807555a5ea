import Foundation
import TestSupport
import Testing

struct FullDiskTests {
  private static let canMount =
    (try? Shell().run("unshare -rm mount -t tmpfs disk .").status) == 0

  /// Without a free inode, not even an empty side file can be made.
  @Test(.enabled(if: canMount), arguments: ["cat /dev/zero > ballast", "touch $(seq 99)"])
  func aStoreOnAFullDiskIsReadAndCopiedElsewhere(filling: String) throws {
    let shell = try Shell()
    try shell.sandbox.write(
      "full.sh",
      """
      mount -t tmpfs -o size=1m,nr_inodes=50 disk disk && export ESPALIER_DB=disk/espalier.db
      { espalier import zoo.csv && espalier expand 1; (cd disk; \(filling)); } >/dev/null 2>&1
      espalier count && espalier check && espalier backup copy.db && espalier count --db copy.db
      espalier toggle 1 || (cd disk; rm -f ballast [0-9]*) && espalier toggle 1 >/dev/null && espalier count
      """)
    let outcome = try shell.run("mkdir disk; unshare -rm bash full.sh")
    #expect(outcome.output == "4\nok\ncopied to copy.db\n4\n2\n", "\(outcome)")
    #expect(outcome.errors.contains("no room"))
  }

  @Test func commitsInTheLogAreReadWhenNoFileCanGrow() throws {
    let shell = try Shell()
    _ = try shell.lines(
      """
      espalier import zoo.csv
      sqlite3 espalier.db '.dbconfig no_ckpt_on_close on' "UPDATE node SET name = 'Logged' WHERE id = '2'"
      test -s espalier.db-wal
      """)
    #expect(try shell.lines("(ulimit -f 0; espalier get 2) | cat") == ["2\tLogged"])
  }

  @Test(arguments: [("import long.csv", 200), ("import long.csv", 40), ("init", 8)])
  func aStoreThatCannotBeWrittenWholeIsNotLeftBehind(command: String, kibibytes: Int) throws {
    let shell = try Shell()
    try shell.run("{ echo id,parent,name; seq -f 'n%g,,Node' 9000; } > long.csv")
    let outcome = try shell.run("ulimit -f \(kibibytes); espalier \(command)")
    #expect(outcome.status == 1, "\(outcome)")
    #expect(outcome.errors.contains("espalier.db"), "\(outcome)")
    #expect(!outcome.errors.contains("partial"))
    #expect(try shell.lines("ls") == ["long.csv", "zoo.csv"])
  }

  @Test func aFirstImportThatIgnoresASignalGoesOn() throws {
    let lines = try Shell().lines(
      """
      { echo id,parent,name; seq -f 'n%g,,Node' 100000; } > long.csv
      (trap '' INT; exec espalier import long.csv >/dev/null 2>&1) &
      until compgen -G 'espalier.db*' >/dev/null; do :; done
      sleep 0.05; kill -INT $!; wait $! && espalier count
      """)
    #expect(lines == ["100000"])
  }

  @Test func aStoreMayHaveAVeryLongName() throws {
    let name = String(repeating: "n", count: 240)
    #expect(try Shell().lines("espalier init --db \(name) >/dev/null; ls") == [name, "zoo.csv"])
  }

  @Test func aFirstImportThatIsInterruptedLeavesNothing() throws {
    let shell = try Shell()
    try shell.run("{ echo id,parent,name; seq -f 'n%g,,Node' 100000; } > long.csv")
    let process = try shell.start("espalier import long.csv >/dev/null 2>&1")
    try waitUntil { try shell.run("compgen -G '*-journal' || test -e espalier.db").status == 0 }
    let status = process.end(with: SIGTERM)
    let left = try shell.lines("ls; ! test -e espalier.db || espalier count")
    #expect(left == ["long.csv", "zoo.csv"] || left.last == "100000", "\(status ?? 0) \(left)")
  }

  @Test func theLogOfAStoreThatWasDeletedIsNotReplayed() throws {
    let lines = try Shell().lines(
      """
      espalier import zoo.csv >/dev/null
      sqlite3 espalier.db '.dbconfig no_ckpt_on_close on' 'DELETE FROM node' >/dev/null
      rm espalier.db; espalier import zoo.csv >/dev/null; espalier count; espalier check
      """)
    #expect(lines == ["2", "ok"])
  }

  @Test(.enabled(if: canMount), arguments: ["1m", "17m"])
  func aLargeSourceIsReadWhenItsTemporaryFolderFillsUp(size: String) throws {
    let outcome = try Shell().run(
      """
      set -e; \(LargeSourceTests.table)
      espalier import big.csv 2>/dev/null
      mkdir small
      unshare -rm sh -c 'mount -t tmpfs -o size=\(size) small small && TMPDIR=small espalier diff big.csv'
      """)
    #expect(outcome.status == 0, "\(outcome.errors)")
    #expect(outcome.output == "added: 3000, removed: 0, changed: 0\n", "\(outcome.errors)")
  }
}
