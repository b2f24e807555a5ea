import Espalier
import Foundation

/// The queries as whole commands, against the `sqlite3` shell on the same store.
enum QueryMeasures {
  private static let commands: [(name: String, words: @Sendable (String, String) -> [String])] = [
    ("get", { leaf, _ in ["get", leaf] }), ("ancestors", { leaf, _ in ["ancestors", leaf] }),
    ("common-ancestor", { leaf, branch in ["common-ancestor", leaf, branch] }),
    ("descendants --count", { _, branch in ["descendants", branch, "--count"] }),
    ("stats", { _, _ in ["stats"] }),
  ]

  /// It climbs by key, and leaves the ancestors in the order in which it meets them.
  private static let ancestorsCTE: String = """
    WITH RECURSIVE up (key) AS (
      SELECT node.parent FROM temp.wanted CROSS JOIN node ON node.id = wanted.id
      UNION ALL
      SELECT parent FROM up JOIN node USING (key) WHERE parent NOTNULL
    )
    SELECT id, name FROM up CROSS JOIN node USING (key) WHERE id <> ''
    """

  static func run(_ subject: Subject) throws -> [Finding] {
    let leaves = try subject.sample(100_000, where: "children = 0")
    let branches = try subject.sample(200, where: "children > 0")
    return try commands.map { name, words in
      let times = try Timing.race(
        rounds: 5,
        Timing.Contender(repeats: 40) {
          try Shell.run(subject.command() + words(leaves[$0].text, branches[$0].text))
        },
        Timing.Contender(repeats: 40) { _ in try Shell.run(["sqlite3", ":memory:", "select 1"]) })
      return Finding("`\(name)` / the shell's `select 1`", times[0], atMost: 5, times: times[1])
    } + [bulkAncestors(of: leaves, in: subject), find(in: subject)]
  }

  private static func bulkAncestors(of ids: [NodeID], in subject: Subject) throws -> Finding {
    let list = try subject.scratchPath("ids.txt")
    try ids.map { $0.text + "\n" }.joined().write(toFile: list, atomically: false, encoding: .utf8)
    let times = try Timing.race(
      rounds: 3,
      Timing.Contender { _ in try Shell.run(subject.command("ancestors", "-"), input: list) },
      Timing.Contender { _ in
        try Shell.run([
          "sqlite3", subject.storePath, "CREATE TEMP TABLE wanted (id TEXT)",
          ".import --schema temp '\(list)' wanted", ancestorsCTE,
        ])
      })
    return Finding(
      "`ancestors` of 100,000 ids / a recursive CTE in the shell", times[0], atMost: 1,
      times: times[1])
  }

  private static func find(in subject: Subject) throws -> Finding {
    let words = ["sapiens", "coli", "number 7777"]
    let times = try Timing.race(
      rounds: 5,
      Timing.Contender(repeats: words.count) {
        try Shell.run(subject.command("find", words[$0 % words.count]))
      },
      Timing.Contender(repeats: words.count) {
        try Shell.run([
          "sqlite3", subject.storePath,
          "SELECT id, name FROM node WHERE name LIKE '%\(words[$0 % words.count])%'",
        ])
      })
    return Finding("`find` / a `LIKE` scan in the shell", times[0], atMost: 2, times: times[1])
  }
}
