import EspalierMigrations
import Foundation
import TestSupport
import Testing

/// What each released format stored must stay readable. `Scripts/record-fixture` writes a folder.
struct FixtureTests {
  @Test(arguments: 1...Migrations.scripts.count, [false, true])
  func aReleasedStoreAndChangeFileOpenWhole(format: Int, isReadOnly: Bool) throws {
    let folder = Sandbox.projectRoot.appending(path: "Tests/Fixtures/format-\(format)")
    let transcript = try String(
      contentsOf: folder.appending(path: "transcript.txt"), encoding: .utf8)
    let shell = try Shell()
    _ = try shell.lines("cp '\(folder.path)'/* . && chmod a\(isReadOnly ? "-" : "+")w store.sqlite")
    // The commands that write come after the store is copied.
    let steps = ("\n" + transcript).components(separatedBy: "\n$ ").dropFirst().prefix {
      !isReadOnly || !$0.hasPrefix("cp ")
    }
    #expect(steps.count > 10)
    for step in steps {
      let lines = step.split(separator: "\n").map(String.init)
      #if !Hub
        if lines[0].hasPrefix("espalier-hub") { continue }
      #endif
      #expect(
        try shell.lines("\(Shell.unprivileged) \(lines[0])") == Array(lines.dropFirst()),
        "\(lines[0])")
    }
  }

  @Test func onlyTheCommandThatUpgradesAStoreSaysSo() throws {
    let (shell, store) = (
      try Shell(), Sandbox.projectRoot.appending(path: "Tests/Fixtures/format-1/store.sqlite")
    )
    let notes = try shell.lines(
      """
      cp '\(store.path)' espalier.db && chmod u+w espalier.db
      for command in show 'expand nothing' init 'init --db new.db'; do
        espalier $command 2>&1 | grep -c 'upgraded .* to a newer format'
      done; true
      """)
    #expect(notes == ["0", "1", "0", "0"])
  }
}
