import Foundation
import TestSupport
import Testing

struct ManualTests {
  #if Hub
    @Test(arguments: try ManualPage.paths())
    func everyConsoleExamplePrintsWhatItsPageShows(path: String) throws {
      let page = try ManualPage(at: Sandbox.projectRoot.appending(path: path))
      let server = try page.text.contains(ConsoleSession.databaseHost) ? PostgresServer() : nil
      defer { withExtendedLifetime(server) {} }
      let session = try ConsoleSession(page, databaseAddress: server?.address)
      for fault in try session.faults() { Issue.record("\(path): \(fault)") }
    }
  #endif

  @Test(arguments: try ManualPage.paths())
  func everyLinkToAHeadingFindsIt(path: String) throws {
    let file = Sandbox.projectRoot.appending(path: path)
    for link in try ManualPage(at: file).linksToHeadings {
      let target =
        link.file.isEmpty ? file : file.deletingLastPathComponent().appending(path: link.file)
      let isFound = try ManualPage(at: target).anchors.contains(link.anchor)
      #expect(isFound, "\(path): \(link.file)#\(link.anchor)")
    }
  }

  @Test func headingsAndLinksAreReadOutsideCode() {
    let page = ManualPage(
      text: "## What's `--new`?\n[a](#one) [b](b.md#two) [c](c.md)\n```sh\n# no [d](#three)\n```\n")
    #expect(page.anchors == ["whats---new"])
    #expect(page.linksToHeadings.map(\.file) == ["", "b.md"])
    #expect(page.linksToHeadings.map(\.anchor) == ["one", "two"])
  }

  @Test(arguments: [
    "$ true", "$ echo abc\na…", "$ seq 4\n1\n…\n4", "$ false\n$ echo $?\n1",
    "$ word=a\n$ echo $word \\\n> b\na b", "$ (sleep 0.1; echo late; exec sleep 600) &\nlate",
  ])
  func aTrueExamplePasses(block: String) throws {
    #expect(try faults(in: block) == [])
  }

  @Test(arguments: [
    "$ echo a", "$ echo a >&2", "$ echo a\nb", "$ echo a\n.", "$ true\n…", "$ seq 2\n1…", "$ false",
    "$ exit", "$ true &\nlistening",
  ])
  func aFalseExampleFails(block: String) throws {
    #expect(try faults(in: block).count == 1)
  }

  private func faults(in block: String) throws -> [String] {
    try ConsoleSession(ManualPage(text: "```console\n\(block)\n```\n")).faults()
  }
}
