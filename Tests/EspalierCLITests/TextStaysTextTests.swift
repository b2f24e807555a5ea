import EspalierBase
import Foundation
import TestSupport
import Testing

/// What users write must not become a command, in a shell or on a terminal.
struct TextStaysTextTests {
  private static let hostile = [
    "Realm$(echo RAN)", "a`echo RAN`", #"it's \' $(echo RAN) '"#, #"say "hi"; echo RAN; ""#,
    #"end\"#, "use `format` $HOME", "two\nlines $(echo RAN)", "a!b*", "(echo RAN)", "~root",
  ]

  @Test(arguments: ["bash", "zsh", "fish"], hostile.filter { !$0.contains("\n") })
  func quotedTextReachesACommandUnchanged(shell name: String, text: String) throws {
    let shell = try Shell()
    try shell.sandbox.write("paste", "printf '%s\\n' \(shellWord(text)) \(quoted(text))")
    #expect(try shell.lines("HOME=$PWD \(name) paste") == [text, text])
  }

  @Test(arguments: hostile + [String(repeating: "long ", count: 30) + "$(echo RAN)"])
  func pastedAdviceNamesTheColumns(header: String) throws {
    let shell = try Shell()
    let cell = "\"\(header.replacing("\"", with: "\"\""))\""
    try shell.sandbox.write("t.csv", "\(cell),Sort,Cost\nA,x,1\nA,y,2\nB,z,3\nB,w,4\nB,w,5\n")
    let refusal = try shell.run("espalier import t.csv")
    let advice = try #require(refusal.errors.firstMatch(of: /--format csv --levels .+/)?.0)
    let words = try shell.run("printf '%s\\0' \(advice)").output.split(separator: "\0")
    #expect(words.dropFirst(3).first == "\(header),Sort,Cost")
  }

  @Test(arguments: ["csv", "tsv", "markdown", "opml", "newick", "svg", "html", "dot", "paths"])
  func anExportToATerminalSpellsOutWhatWouldCommandIt(format: String) throws {
    let shell = try Shell()
    _ = try shell.lines(
      #"espalier init; espalier add $'a\e[31m\xc2\x9bb\rc\xe2\x80\xaed' --id $'\e]0;t\a'"#)
    let shown = try shell.run("script -qec 'espalier export --format \(format)' /dev/null").output
    let rest = shown.replacing("\r\n", with: "").unicodeScalars.filter { $0 != "\t" }
    #expect(shown.contains("31m"))
    #expect(rest.filter(TerminalText.isUnsafe).isEmpty)
  }

  @Test func anExportToAFileStaysExact() throws {
    let shell = try Shell()
    _ = try shell.lines(#"espalier init; espalier add $'a\e\xc2\x9b' --id x"#)
    #expect(try shell.run("espalier export").output.contains("a\u{1B}\u{9B}"))
  }

  @Test(arguments: [
    "show --json", "get x --json", "export --json", "export --format json", "changes --nodes",
  ])
  func jsonEscapesAllThatWouldCommandATerminal(command: String) throws {
    let shell = try Shell()
    _ = try shell.lines(
      #"""
      espalier tree sync on
      espalier add $'n\xc2\x9b\x7f\xe2\x80\xae' --id x --data $'{"k\xc2\x85":"v\xc2\x9b"}'
      """#)
    let output = try shell.lines("espalier \(command)").joined()
    #expect(output.contains(#"n\u009b\u007f\u202e"#))
    #expect(output.contains(#"v\u009b"#))
    #expect(output.unicodeScalars.filter(TerminalText.isUnsafe).isEmpty)
  }

  @Test(arguments: ["json", "jsonl"])
  func escapedJSONImportsAsTheSameTree(format: String) throws {
    let lines = try Shell().lines(
      #"""
      espalier init >/dev/null
      espalier add $'n\xc2\x9b' --id $'x\x7f' --data $'{"k\xc2\x85":["v\xc2\x9b"]}' >/dev/null
      espalier export --format \#(format) | espalier import - --replace
      """#)
    #expect(lines == ["added: 0, removed: 0, changed: 0"])
  }

  @Test(arguments: [
    "gid://shop/zz", "gid://ana@shop/zz", "host=web", "gid://shop/User/password", "postgres:14",
  ])
  func aMissingIDIsNamedThoughItLooksLikeAURL(id: String) throws {
    let errors = try Shell().run("espalier init; espalier get \(id)").errors
    #expect(errors.contains("\"\(id)\""))
  }

  @Test(arguments: [
    ("sum --from a --from b", #"--from is given twice, as "a" and "b""#),
    ("--tree a show --tree b", "--tree is given twice"),
    ("import zoo.csv --name id --name name", "--name is given twice"),
  ])
  func aSecondValueOfAnOptionIsRefused(command: String, message: String) throws {
    let outcome = try Shell().run("espalier \(command)")
    #expect(outcome.status == 2)
    #expect(outcome.errors.contains(message))
  }
}
