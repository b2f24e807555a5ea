import Foundation
import TestSupport

/// The Markdown of one page.
struct ManualPage {
  struct OutputWithoutCommand: Error { let line: String }

  /// The README and every page in `docs`, from the project's folder.
  static func paths() throws -> [String] {
    let folder = Sandbox.projectRoot.appending(path: "docs")
    let names = try FileManager.default.contentsOfDirectory(atPath: folder.path)
    return ["README.md"] + names.filter { $0.hasSuffix(".md") }.sorted().map { "docs/\($0)" }
  }

  let text: String

  /// The commands of its `console` blocks. Each starts with `$ `, and goes on in lines with `> `.
  func examples() throws -> [ConsoleExample] {
    try sections(fenced: true).filter { $0.hasPrefix("console\n") }.flatMap { block in
      var examples: [ConsoleExample] = []
      for line in block.components(separatedBy: "\n").dropFirst().dropLast() {
        if line.hasPrefix("$ ") {
          examples.append(ConsoleExample(command: String(line.dropFirst(2))))
          continue
        }
        guard let last = examples.indices.last else { throw OutputWithoutCommand(line: line) }
        if line.hasPrefix("> "), examples[last].shown.isEmpty {
          examples[last].command += "\n" + line.dropFirst(2)
        } else {
          examples[last].shown.append(line)
        }
      }
      return examples
    }
  }

  /// What a link may have after `#`, as GitHub makes it of each heading.
  var anchors: [String] {
    prose.components(separatedBy: "\n").filter { $0.hasPrefix("#") }.map { heading in
      heading.drop { $0 == "#" }.dropFirst().lowercased()
        .filter { $0.isLetter || $0.isNumber || " -_".contains($0) }
        .replacing(" ", with: "-")
    }
  }

  /// Its links to headings within the project. The file is empty for the page's own.
  var linksToHeadings: [(file: String, anchor: String)] {
    prose.matches(of: /\]\(([^)#:]*)#([^)]*)\)/).map { (String($0.1), String($0.2)) }
  }

  private var prose: String { sections(fenced: false).joined() }

  private func sections(fenced: Bool) -> [String] {
    text.components(separatedBy: "```").enumerated()
      .filter { $0.offset.isMultiple(of: 2) != fenced }.map(\.element)
  }
}

extension ManualPage {
  init(at file: URL) throws {
    self.init(text: try String(contentsOf: file, encoding: .utf8))
  }
}
