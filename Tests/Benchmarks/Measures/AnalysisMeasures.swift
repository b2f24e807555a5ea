import Espalier
import Foundation

/// An analyst's jobs as whole commands, against the `sqlite3` shell on the same store.
struct AnalysisMeasures {
  private let subject: Subject
  /// Names the first key of a leaf's data, which is its rank in the NCBI Taxonomy.
  private let rankKey: String
  /// Holds up to seven values of that key: the leaf's, and those of its nearest ancestors.
  private let ranks: [String]

  /// Takes every measure of the group, but none on a flat tree: the baselines are climbs up a tree.
  static func run(_ subject: Subject) throws -> [Finding] {
    guard subject.statistics.depth > 2 else { return [] }
    let measures = try AnalysisMeasures(subject)
    let lineages = try measures.lineages()
    let sums = try measures.sums()
    return [lineages, sums.time, sums.memory]
  }

  /// Chooses the ranks that the lineages pick.
  init(_ subject: Subject) throws {
    let leaf = try subject.leavesWithData()[0]
    let key = leaf.data?.withBytes { CompactJSON($0).members.first?.key.text } ?? ""
    let lineage = try [leaf] + subject.tree().nodes.ancestors(of: leaf.id).reversed()
    let values = lineage.compactMap { $0.value(forKey: key) }
    var seen: Set<String> = []
    self.subject = subject
    rankKey = key
    ranks = Array(values.filter { seen.insert($0).inserted }.prefix(7))
  }

  /// Times giving the chosen ranks above each of 100,000 leaves.
  func lineages() throws -> Finding {
    let rank = "json_extract(data, '$.\"\(rankKey)\"')"
    let columns = ranks.map { "max(iif(value = '\($0)', name, NULL))" }.joined(separator: ", ")
    return try race(
      "`lineage` of 100,000 ids, with picked ranks",
      lines: subject.sample(100_000, where: "children = 0").map(\.text),
      arguments: ["lineage", "-", "--by", rankKey, "--pick", ranks.joined(separator: ",")],
      columns: "id TEXT",
      query: """
        WITH RECURSIVE up (line, parent, name, value) AS (
          SELECT wanted.rowid, parent, name, \(rank) FROM temp.wanted CROSS JOIN node ON node.id = wanted.id
          UNION ALL
          SELECT line, node.parent, node.name, \(rank) FROM up CROSS JOIN node ON node.key = up.parent
        )
        SELECT line, \(columns) FROM up GROUP BY line
        """
    ).time
  }

  /// A million lines, each of a leaf's id, a tab and a count.
  static func counts(in subject: Subject) throws -> [String] {
    try subject.sample(SyntheticTree.million, where: "children = 0").enumerated().map {
      "\($1)\t\($0 % 1_000)"
    }
  }

  /// Times adding a million counts up the tree, and finds its peak memory.
  func sums() throws -> (time: Finding, memory: Finding) {
    let title = "`sum --from` with a million lines"
    let result = try race(
      title, lines: Self.counts(in: subject), arguments: ["sum", "--from", "-"],
      columns: "id TEXT, number INTEGER",
      query: """
        WITH RECURSIVE up (key, number) AS (
          SELECT key, number FROM temp.wanted CROSS JOIN node ON node.id = wanted.id
          UNION ALL
          SELECT parent, number FROM up JOIN node USING (key) WHERE parent NOTNULL
        )
        SELECT id, name, total FROM (SELECT key, sum(number) AS total FROM up GROUP BY key) JOIN node USING (key)
        """)
    return (
      result.time, Finding("\(title), peak memory", result.peakMegabytes, atMost: 150, unit: "MB")
    )
  }

  /// Times a command that reads some lines, against a query that has them in the table `wanted`.
  private func race(
    _ title: String, lines: [String], arguments: [String], columns: String, query: String
  ) throws -> (time: Finding, peakMegabytes: Double) {
    let input = try subject.write(lines.map { $0 + "\n" }.joined(), to: "lines.txt")
    var peak: Double = 0
    let times = try Timing.race(
      rounds: 3,
      Timing.Contender { _ in
        peak = try Shell.peakMegabytes(
          subject.command() + arguments, input: input, scratch: subject.folder)
      },
      Timing.Contender { _ in
        try Shell.run([
          "sqlite3", subject.storePath, "CREATE TEMP TABLE wanted (\(columns))", ".mode tabs",
          ".import --schema temp '\(input)' wanted", query,
        ])
      })
    return (
      Finding("\(title) / a recursive CTE in the shell", times[0], atMost: 0.5, times: times[1]),
      peak
    )
  }
}
