import Foundation
import TestSupport
import Testing

/// What the commands say about a store that can't be written to, or is damaged.
struct BadFileTests {
  private static let writes = [
    "toggle 1", "add New", "import zoo.csv --tree other", "config max-level 2", "check --repair",
    "user remove default", "apply changes.jsonl",
  ]
  let shell: Shell

  init() throws {
    shell = try Shell()
    _ = try shell.lines(
      "espalier import zoo.csv && espalier expand 1 && espalier changes > changes.jsonl")
  }

  @Test(arguments: ["espalier.db", "."])
  func aReadOnlyFileOrFolderIsReadButNotWritten(path: String) throws {
    let before = try shell.sandbox.contents()
    let prefix = "\(Shell.unprivileged) espalier"
    try shell.run("chmod a-w \(path)")
    #expect(try shell.lines("\(prefix) count && \(prefix) check") == ["4", "ok"])
    for command in Self.writes {
      let outcome = try shell.run("\(prefix) \(command)")
      #expect(outcome.status == 1, "\(command)")
      #expect(outcome.errors.contains("espalier.db is read-only"), "\(command)")
    }
    try shell.run("chmod u+w \(path)")
    #expect(try shell.sandbox.contents() == before)
  }

  @Test(arguments: ["import long.csv --replace", "import long.csv --under 1", "backup copy.db"])
  func aFileThatCannotGrowIsReported(command: String) throws {
    try shell.run("{ echo id,parent,name; seq -f 'n%g,,Node' 3000; } > long.csv")
    let before = try shell.sandbox.contents()
    let outcome = try shell.run("ulimit -f 40; espalier \(command)")
    #expect(outcome.status == 1, "\(outcome)")
    #expect(outcome.errors.contains("free space"), "\(outcome)")
    #expect(try shell.lines("espalier check") == ["ok"])
    #expect(try shell.sandbox.contents() == before)
  }

  @Test func aBackupSparesAFileThatAppearsMeanwhile() throws {
    let outcome = try shell.run(
      """
      sqlite3 espalier.db 'CREATE TABLE ballast AS SELECT zeroblob(1e6) FROM generate_series(1, 200)'
      espalier backup copy.db & backup=$!
      until compgen -G 'copy.db*' >/dev/null || ! kill -0 $backup; do :; done
      (set -o noclobber; echo precious > copy.db) 2>/dev/null && expected=1 || expected=0
      wait $backup; [ $? = $expected ] && { [ $expected = 0 ] || grep -qx precious copy.db; } && ls copy.db*
      """)
    #expect(outcome.status == 0, "\(outcome)")
    #expect(outcome.output == "copy.db\n", "\(outcome)")
  }

  @Test func repairListsWhatItCannotMend() throws {
    try shell.run(
      #"sqlite3 espalier.db "UPDATE node SET parent = (SELECT key FROM node WHERE id = '11') WHERE id = '1'""#
    )
    let outcome = try shell.run("espalier check --repair")
    #expect(outcome.status == 1, "\(outcome)")
    #expect(outcome.output.contains("cannot be reached"), "\(outcome)")
    #expect(outcome.errors.contains("backup"))
    #expect(!outcome.errors.contains("--repair"))
  }

  @Test func eachDamagedPageIsFoundAndNoCommandTraps() throws {
    // A free page holds nothing that could be damaged.
    _ = try shell.lines("sqlite3 espalier.db VACUUM")
    let sound = try #require(try shell.sandbox.contents()["espalier.db"])
    let commands = "show 'find i' export changes 'toggle 11' 'move 12 --top'"
    var random = SeededRandom(seed: 1)
    for start in stride(from: 0, to: sound.count, by: 4_096) {
      var damaged = sound
      for index in max(start, 100)..<start + 4_096 { damaged[index] = UInt8(random.below(256)) }
      try damaged.write(to: URL(filePath: shell.sandbox.storePath))
      let check = try shell.run("espalier check")
      #expect(check.status == 1, "at \(start): \(check)")
      #expect(check.errors.contains("backup"), "at \(start): \(check)")
      #expect(try shell.run("espalier backup copy.db").status == 1, "at \(start)")
      let outcome = try shell.run("for c in \(commands); do espalier $c >/dev/null; echo $?; done")
      let statuses = outcome.output.split(separator: "\n")
      #expect(Set(statuses).isSubset(of: ["0", "1"]), "at \(start): \(outcome)")
      #expect(
        outcome.errors.ranges(of: "is damaged").count == statuses.count { $0 == "1" },
        "at \(start): \(outcome)")
    }
  }

  @Test(arguments: [50, 4_096, 30_000])
  func aCutOffStoreIsRefusedUntouched(size: Int) throws {
    try shell.run("truncate -s \(size) espalier.db")
    let before = try shell.sandbox.contents()
    for command in Self.writes + ["show", "check"] {
      let outcome = try shell.run("espalier \(command)")
      #expect(outcome.status == 1, "\(outcome)")
      #expect(outcome.errors.contains("espalier.db is damaged"), "\(outcome)")
    }
    #expect(try shell.sandbox.contents() == before)
  }
}
