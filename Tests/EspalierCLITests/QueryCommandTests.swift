import Foundation
import TestSupport
import Testing

struct QueryCommandTests {
  let shell: Shell

  init() throws {
    shell = try Shell()
    try shell.run("espalier import zoo.csv")
  }

  @Test(arguments: [
    ("get Birds 2", ["11\tBirds", "2\tPlants"]),
    (
      "get 11 --json",
      [
        #"{"id":"11","name":"Birds","parent":"1","level":2,"children":1,"descendants":1,"data":{"legs":"2"}}"#
      ]
    ),
    ("children", ["1\tAnimals", "2\tPlants"]),
    ("children Animals", ["11\tBirds", "12\tFish"]),
    ("ancestors - <<< $'Robin\\r\\n21'", ["1\tAnimals", "11\tBirds", "2\tPlants"]),
    ("ancestors --keyed Moss", ["21\t2\tPlants"]),
    ("descendants 1 --leaves", ["111\tRobin", "12\tFish"]),
    ("descendants 1 --depth 1 --count --json", ["2"]),
    ("common-ancestor Robin Birds", ["11\tBirds"]),
    ("find S --under Animals --limit 1", ["11\tBirds"]),
    ("find nothing", []),
    ("export --root Birds", ["id,parent,name,legs", "111,,Robin,2"]),
    ("export --format opml | espalier import - --replace", ["added: 0, removed: 0, changed: 0"]),
    ("select Fish >/dev/null; espalier export --state | grep Fish", ["12,1,Fish,false,true,0"]),
  ])
  func aQueryPrints(command: String, lines: [String]) throws {
    #expect(try shell.lines("espalier \(command)") == lines)
  }

  @Test(arguments: [
    ("common-ancestor Robin Moss", 1), ("get Birds Dodo", 1), ("get", 2),
    ("import zoo.csv --replace --separator ab", 1),
    ("export --format xls", 2),
    ("descendants 1 --depth x", 2), ("import zoo.csv --path a --levels b,c", 2),
  ])
  func aRefusalPrintsNoResult(command: String, status: Int32) throws {
    let outcome = try shell.run("espalier \(command)")
    #expect(outcome.status == status)
    #expect(outcome.output.isEmpty)
    #expect(!outcome.errors.isEmpty)
  }

  /// Each `sql` block of the page is followed by what it prints for the example tree.
  @Test func theCountingPagesTalliesAreTheRealOnes() throws {
    let page = try String(
      contentsOf: Sandbox.projectRoot.appending(path: "docs/counting.md"), encoding: .utf8)
    let shown = page.split(separator: "\n").drop { !$0.hasPrefix("| After | Rows") }.dropFirst(2)
      .prefix { $0.hasPrefix("|") }
      .map { $0.split(separator: "|").map { $0.trimmingCharacters(in: ["`", " "]) } }
    try shell.sandbox.write("ten.txt", "A/B/b1\nA/B/b2\nA/B/b3\nA/C/c1\nA/C/c2\nD/d1\n")
    _ = try shell.lines("rm espalier.db; espalier import ten.txt")
    let tallies = """
      WITH r AS (SELECT s, row_number() OVER (ORDER BY s) n FROM (SELECT value >> 1 s FROM mark))
      SELECT iif(id = '', 'anchor', name), (SELECT n || iif(own & 1, ' on', ' off') FROM r WHERE s = own >> 1),
        (SELECT n || iif(below & 1, ' on', ' off') FROM r WHERE s = below >> 1),
        (SELECT n FROM r WHERE s = inside >> 1), nested, delta
      FROM tally JOIN node ON ifnull(node.parent, 0) = tally.parent AND node.position = tally.position
      ORDER BY node.key
      """
    let actions = shown.filter { !$0[0].isEmpty }
    let real = try actions.flatMap {
      try shell.lines(
        "espalier \($0[0]) >/dev/null; [ $(espalier count) = \($0[1]) ] && sqlite3 espalier.db \"\(tallies)\""
      )
    }
    #expect(actions.count == 4)
    #expect(real == shown.map { $0.dropFirst(2).joined(separator: "|") })
  }

  @Test func theSchemaPagesQueriesPrintWhatItShows() throws {
    let page = try String(
      contentsOf: Sandbox.projectRoot.appending(path: "docs/schema.md"), encoding: .utf8)
    let blocks = page.components(separatedBy: "```")
    let example = Sandbox.projectRoot.appending(path: "docs/examples/orchard.csv").path
    try shell.run(
      "espalier import '\(example)' --replace; espalier expand pome --recursive; espalier collapse apple"
    )
    let queries = blocks.indices.filter { blocks[$0].hasPrefix("sql\n") }
    #expect(queries.count >= 3)
    for index in queries {
      try shell.sandbox.write("query.sql", String(blocks[index].dropFirst(4)))
      let shown = blocks[index + 2].split(separator: "\n").dropFirst().map(String.init)
      #expect(try shell.lines("sqlite3 -bail -readonly espalier.db < query.sql") == shown)
    }
  }
}
