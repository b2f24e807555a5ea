import Foundation
import TestSupport
import Testing

struct RecipeTests {
  @Test func everyRecipePrintsWhatThePageShows() throws {
    let docs = Sandbox.projectRoot.appending(path: "docs")
    let blocks = try String(contentsOf: docs.appending(path: "recipes.md"), encoding: .utf8)
      .components(separatedBy: "```").enumerated().filter { $0.offset % 2 == 1 }.map(\.element)
    let shell = try Shell()
    _ = try shell.lines("cp '\(docs.path)'/examples/{taxa.tsv,accounts.csv} .")
    #expect(blocks.count >= 20 && blocks.count % 2 == 0)
    for index in stride(from: 1, to: blocks.count, by: 2) {
      let (script, shown) = (blocks[index - 1], blocks[index])
      try #require(script.hasPrefix("sh\n") && shown.hasPrefix("text\n"))
      #expect(try shell.run(String(script.dropFirst(3))).output == shown.dropFirst(5), "\(script)")
    }
  }
}
