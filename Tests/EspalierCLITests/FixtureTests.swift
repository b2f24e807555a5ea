import Foundation
import TestSupport
import Testing

/// What each released format stored must stay readable. `Scripts/record-fixture` writes a folder.
struct FixtureTests {
  /// The formats that have a folder. Add each one when it is released.
  private static let releasedFormats = [1, 2, 3]

  /// Since format 3, a change file names its user or tree, and an export marks lazy nodes.
  ///
  /// A tree's changes have another form too, so they are compared by what they make of the tree's base.
  private static func withoutLaterAdditions(_ command: String) -> String {
    guard !command.hasSuffix("| cmp - nodes.jsonl") else {
      let base = Sandbox.projectRoot.appending(path: "docs/examples/orchard.csv").path
      return command.replacing("| cmp - nodes.jsonl", with: "> today.jsonl") + """
         && for file in nodes today; do
          (export ESPALIER_DB=$file.db ESPALIER_TREE=shared
          espalier import '\(base)' && espalier tree sync on && espalier apply $file.jsonl) >/dev/null || exit
          espalier export --db $file.db --tree shared | cmp - <(espalier export --tree shared) || exit
        done
        """
    }
    let unnamed = #"| sed -E '$s/,"(user|tree)":"[a-z]+"}$/}/' | cmp - "#
    let unmarked = command.hasPrefix("espalier export") ? #" | sed 's/,"lazy":true//'"# : ""
    return command.replacing("| cmp - ", with: unnamed) + unmarked
  }

  @Test(arguments: releasedFormats, [false, true])
  func aReleasedStoreAndChangeFileOpenWhole(format: Int, isReadOnly: Bool) throws {
    let folder = Sandbox.projectRoot.appending(path: "Tests/Fixtures/format-\(format)")
    let transcript = try String(
      contentsOf: folder.appending(path: "transcript.txt"), encoding: .utf8)
    let shell = try Shell()
    _ = try shell.lines(
      "cp -r '\(folder.path)'/* . && chmod a\(isReadOnly ? "-" : "+")w store.sqlite")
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
      let command = format < 3 ? Self.withoutLaterAdditions(lines[0]) : lines[0]
      #expect(
        try shell.lines("\(Shell.unprivileged) \(command)") == Array(lines.dropFirst()),
        "\(lines[0])")
    }
  }

  @Test(arguments: ["expand --all", "add Oak", "config selection single", "tree sync on"])
  func theUpgradeCommitsWithTheFirstWriteThatSucceeds(write: String) throws {
    let shell = try Shell()
    let store = Sandbox.projectRoot.appending(path: "Tests/Fixtures/format-1/store.sqlite")
    _ = try shell.lines("cp '\(store.path)' espalier.db && chmod u+w espalier.db")
    for command in [
      "show", "init", "expand nothing", "rename nothing Oak", "tree remove nothing",
      "import zoo.csv", "sync nothing.db",
    ] {
      #expect(try !shell.run("espalier \(command)").errors.contains("upgraded"))
      #expect(try shell.run("cmp '\(store.path)' espalier.db").status == 0, "\(command)")
    }
    #expect(try shell.run("espalier \(write)").errors.contains("upgraded espalier.db"))
    #expect(try !shell.run("espalier \(write)").errors.contains("upgraded"))
    #expect(try shell.lines("espalier check") == ["ok"])
  }
}
