import Testing

@testable import EspalierCLI
@testable import EspalierCommandLine

private let commands = Program.espalier.groups.flatMap(\.commands)

struct UsageTests {
  @Test(arguments: [
    "", "shwo", "show extra", "show --limit", "show --limit=-1", "show --offset x", "show --all",
    "--all show", "show --json=1", "show -x", "toggle", "expand", "expand 1 --all",
    "expand --all --recursive", "expand --to-level 0", "import", "import zoo.csv --format xls",
    "import zoo.csv --orphans drop", "count --db ''", "import zoo.csv --levels a,a",
    "import zoo.csv --encoding nope", "selected --rules --top", "config colour",
    "config expansion sometimes", "config max-level 0", "move 1", "add A --top --under 1", "tree",
    "user remove", "select",
  ])
  func wrongUsageExitsWith2(line: String) throws {
    let outcome = try Shell().run("espalier \(line)")
    #expect(outcome.status == 2)
    #expect(outcome.output.isEmpty)
    #expect(outcome.errors.contains("--help"))
  }

  @Test(arguments: commands.map(\.name))
  func everyCommandHasHelpWithAnExample(name: String) throws {
    let page = try Shell().lines("espalier \(name) --help")
    #expect(page.first?.hasPrefix("Usage: espalier \(name)") == true)
    #expect(page.dropLast().last == "Example:")
    #expect(page.last?.contains("espalier \(name)") == true)
    #expect(Help.overview(of: .espalier).contains("\n  \(name) "))
  }

  @Test func anOptionBeforeItsCommandIsReadAsThatCommandDoes() throws {
    #expect(try Arguments(["--pick", "browse"], commands: commands).command?.name == "browse")
    #expect(
      try Arguments(["--pick", "genus", "lineage", "fig"], commands: commands).operands == ["fig"])
  }

  @Test func optionsStandAnywhereAndEndAtTwoDashes() throws {
    let arguments = try Arguments(
      ["--root=a=b", "expand", "-1", "--json", "--", "--all"], commands: commands)
    #expect(arguments.value(.root) == "a=b")
    #expect(arguments.has(.json))
    #expect(!arguments.has(.all))
    #expect(arguments.operands == ["-1", "--all"])
  }

  @Test func aMistypedWordGetsASuggestion() throws {
    #expect(try Shell().run("espalier exapnd").errors.contains("did you mean expand?"))
  }

  @Test func theVersionIsPrinted() throws {
    #expect(
      try Shell().lines("espalier --version; espalier-hub --version --json") == [
        "espalier \(Program.version)", #"{"version":"\#(Program.version)"}"#,
      ])
  }
}
