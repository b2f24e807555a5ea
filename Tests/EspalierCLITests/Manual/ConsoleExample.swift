import Foundation

/// A command in the manual, with the lines that are shown under it.
struct ConsoleExample {
  var command: String
  var shown: [String] = []

  var runsInBackground: Bool { command.hasSuffix("&") }

  /// Whether `output` is what is shown. A `…` stands for any text within a line, and on a line of
  /// its own for one or more lines.
  func shows(_ output: String) throws -> Bool {
    let lines: [String] = shown.map { line in
      let pieces = line.components(separatedBy: "…").map(NSRegularExpression.escapedPattern)
      return line == "…" ? "(.*\n)+" : pieces.joined(separator: ".*") + "\n"
    }
    let pattern = try NSRegularExpression(pattern: #"\A"# + lines.joined() + #"\z"#)
    return pattern.firstMatch(in: output, range: NSRange(0..<output.utf16.count)) != nil
  }
}
