import Foundation
import TestSupport
import Testing

struct SampleTests {
  private func files(in folders: [String], endingIn suffix: String) throws -> [(
    path: String, text: String
  )] {
    try folders.flatMap { folder in
      try FileManager.default.subpathsOfDirectory(
        atPath: Sandbox.projectRoot.appending(path: folder).path
      )
      .filter { $0.hasSuffix(suffix) }.map { try read("\(folder)/\($0)") }
    }
  }

  private func read(_ path: String) throws -> (path: String, text: String) {
    (path, try String(contentsOf: Sandbox.projectRoot.appending(path: path), encoding: .utf8))
  }

  private var pages: [(path: String, text: String)] {
    get throws { try files(in: ["docs", "Sources"], endingIn: ".md") + [read("README.md")] }
  }

  @Test func everySwiftSampleIsCodeThatIsCompiled() throws {
    func squeezed(_ text: String) -> String { text.filter { !$0.isWhitespace } }
    let compiled = try files(in: ["Tests/GuideTests", "docs/examples"], endingIn: ".swift").map {
      squeezed($0.text)
    }
    let docComments = try files(in: ["Sources"], endingIn: ".swift").map {
      $0.text.replacingOccurrences(of: "///", with: "")
    }
    #expect(docComments.joined().components(separatedBy: "```swift").count > 10)
    let blocks = try (pages.map(\.text) + docComments).flatMap {
      $0.components(separatedBy: "```swift").dropFirst().map {
        $0.components(separatedBy: "```")[0]
      }
    }
    #expect(blocks.count > 15)
    for block in blocks { #expect(compiled.contains { $0.contains(squeezed(block)) }, "\(block)") }
  }

  @Test func everyLinkBetweenPagesLeadsToAFile() throws {
    for (path, text) in try pages {
      for link in text.matches(of: /\]\(([^)#:]+)(#[^)]*)?\)/).map(\.1) {
        let target = Sandbox.projectRoot.appending(path: path).deletingLastPathComponent()
          .appending(path: link)
        #expect(FileManager.default.fileExists(atPath: target.path), "\(path): \(link)")
      }
    }
  }
}
