import Espalier
import Foundation
import TestSupport

/// An analyst's jobs as whole commands, against the `sqlite3` shell on the same store.
struct AnalysisMeasures {
  private let subject: Subject
  /// A key of the data, and values of it: that of a leaf, and those of its nearest ancestors.
  private let key: String
  private let values: [String]
  private let leaves: [Node]

  /// The needs are set against climbs up a tree, so they mean nothing for a flat one.
  static func run(_ subject: Subject) throws -> [Finding] {
    guard subject.figures.depth > 2 else { return [] }
    let measures = try AnalysisMeasures(subject)
    return try measures.afterOptimizing() + measures.lineages() + measures.sums() + [
      measures.count()
    ] + measures.diff()
  }

  private init(_ subject: Subject) throws {
    let tree = try Store(path: subject.storePath).defaultUser.tree()
    self.subject = subject
    leaves = try tree.nodes.nodes(
      subject.distinctSample(400, where: "children = 0 AND data NOTNULL"))
    let key = leaves[0].data?.withBytes { CompactJSON($0).members.first?.key.text } ?? ""
    let line = try ([leaves[0]] + tree.nodes.ancestors(of: leaves[0].id).reversed()).compactMap {
      $0.value(forKey: key)
    }
    var seen: Set<String> = []
    self.key = key
    values = Array(line.filter { seen.insert($0).inserted }.prefix(7))
  }

  private var value: String { "json_extract(data, '$.\"\(key)\"')" }

  private func afterOptimizing() throws -> [Finding] {
    let path = try subject.scratchPath("optimized.db")
    try Shell.run(subject.command("backup", path))
    try Shell.run([subject.espalier, "optimize", "--db", path])
    let tree = try Store(path: path).defaultUser.tree()
    let names = try zip(leaves, tree.nodes.resolveEach(leaves.map(\.name))).filter {
      (try? $1.get()) != nil
    }.map(\.0.name)
    let words = try names.compactMap { $0.split(separator: " ").last.map(String.init) }.filter {
      try $0.count >= 5 && tree.nodes.nodes(matching: $0, limit: 20).count < 20
    }
    guard !words.isEmpty else { throw BenchmarkError("the tree has no rare words") }
    let times = try Timing.race(
      rounds: 5,
      Timing.Contender(repeats: 40) {
        try Shell.run([subject.espalier, "--db", path, "lineage", "--", names[$0 % names.count]])
      },
      Timing.Contender(repeats: 40) {
        try Shell.run([subject.espalier, "--db", path, "find", "--", words[$0 % words.count]])
      },
      Timing.Contender(repeats: 40) { _ in try Shell.run(["sqlite3", ":memory:", "select 1"]) })
    return [
      Finding(
        "`lineage` of a name, after `optimize` / the shell's `select 1`", times[0], atMost: 5,
        times: times[2]),
      Finding(
        "`find` of a rare word, after `optimize` / the shell's `select 1`", times[1], atMost: 10,
        times: times[2]),
    ]
  }

  private func lineages() throws -> [Finding] {
    let columns = values.map { "max(iif(value = '\($0)', name, NULL))" }.joined(separator: ", ")
    return try race(
      "`lineage` of 100,000 ids, with picked ranks",
      lines: subject.sample(100_000, where: "children = 0").map(\.text),
      words: ["lineage", "-", "--by", key, "--pick", values.joined(separator: ",")], megabytes: 100,
      table: "(id TEXT)",
      query: """
        WITH RECURSIVE up (line, parent, name, value) AS (
          SELECT wanted.rowid, parent, name, \(value) FROM temp.wanted CROSS JOIN node ON node.id = wanted.id
          UNION ALL
          SELECT line, node.parent, node.name, \(value) FROM up CROSS JOIN node ON node.key = up.parent
        )
        SELECT line, \(columns) FROM up GROUP BY line
        """)
  }

  private func sums() throws -> [Finding] {
    let lines = try subject.sample(SyntheticTree.million, where: "children = 0").enumerated().map {
      "\($1)\t\($0 % 1_000)"
    }
    return try race(
      "`sum --from` with a million lines", lines: lines, words: ["sum", "--from", "-"],
      megabytes: 150,
      table: "(id TEXT, number INTEGER)",
      query: """
        WITH RECURSIVE up (key, number) AS (
          SELECT key, number FROM temp.wanted CROSS JOIN node ON node.id = wanted.id
          UNION ALL
          SELECT parent, number FROM up JOIN node USING (key) WHERE parent NOTNULL
        )
        SELECT id, name, total FROM (SELECT key, sum(number) AS total FROM up GROUP BY key) JOIN node USING (key)
        """)
  }

  /// The lines are the command's input, and the shell's table `wanted`.
  private func race(
    _ title: String, lines: [String], words: [String], megabytes: Double, table: String,
    query: String
  )
    throws -> [Finding]
  {
    let list = try subject.scratchPath("lines.txt")
    try lines.map { $0 + "\n" }.joined().write(toFile: list, atomically: false, encoding: .utf8)
    var peak: Double = 0
    let times = try Timing.race(
      rounds: 3,
      Timing.Contender { _ in
        peak = try Shell.peakMegabytes(
          subject.command() + words, input: list, scratch: subject.folder)
      },
      Timing.Contender { _ in
        try Shell.run([
          "sqlite3", subject.storePath, "CREATE TEMP TABLE wanted \(table)", ".mode tabs",
          ".import --schema temp '\(list)' wanted", query,
        ])
      })
    return [
      Finding("\(title) / a recursive CTE in the shell", times[0], atMost: 0.5, times: times[1]),
      Finding("\(title), peak memory", peak, atMost: megabytes, unit: "MB"),
    ]
  }

  private func count() throws -> Finding {
    let top = try Store(path: subject.storePath).defaultUser.tree().nodes.children(of: nil)[0].id
      .text
    let times = try Timing.race(
      rounds: 5,
      Timing.Contender { _ in
        try Shell.run(
          subject.command("descendants", top, "--where", "\(key)=\(values[0])", "--count"))
      },
      Timing.Contender { _ in
        try Shell.run([
          "sqlite3", subject.storePath, "SELECT count(*) FROM node WHERE \(value) = '\(values[0])'",
        ])
      })
    return Finding(
      "`descendants --where --count` / a `json_extract` scan in the shell", times[0], atMost: 1.5,
      times: times[1])
  }

  private func diff() throws -> [Finding] {
    let path = try subject.writeEdition()
    var peaks: (diff: Double, import: Double) = (0, 0)
    let times = try Timing.race(
      rounds: 3,
      Timing.Contender { _ in
        peaks.diff = try Shell.peakMegabytes(subject.command("diff", path), scratch: subject.folder)
      },
      Timing.Contender { _ in
        peaks.import = try Shell.peakMegabytes(
          [subject.espalier, "import", path, "--db", subject.scratchPath("edition.db")],
          scratch: subject.folder)
      })
    return [
      Finding(
        "`diff` of a changed edition / its first import", times[0], atMost: 1, times: times[1]),
      Finding(
        "`diff`, peak memory / that import's", megabytes: peaks.diff, atMost: 1, times: peaks.import
      ),
    ]
  }
}
