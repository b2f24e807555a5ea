import Foundation

/// DuckDB as a second baseline. It works on a table of its own, with every core.
enum DuckDBMeasures {
  /// Times an import, a sum and a search. It takes no measure unless `duckdb` is on the `PATH`.
  static func run(_ subject: Subject) throws -> [Finding] {
    guard let duckdb = try? Shell.output(of: ["sh", "-c", "command -v duckdb"]) else { return [] }
    let database = subject.folder.appending(path: "duck.db").path
    func runInDuckDB(_ query: String) throws {
      try Shell.run([duckdb, "-init", "/dev/null", "-csv", database, "-c", query])
    }
    let imports = try Timing.race(
      rounds: 5,
      Timing.Contender { _ in try Shell.run(subject.importCommand(for: subject.source)) },
      Timing.Contender { _ in
        _ = try subject.scratchPath("duck.db")
        try runInDuckDB(
          """
          CREATE TABLE node AS FROM read_csv('\(subject.source)', delim = '\t', quote = '', header = true, all_varchar = true);
          CREATE UNIQUE INDEX by_id ON node (id); CREATE INDEX by_parent ON node (parent)
          """)
      })
    let counts = try subject.write(
      AnalysisMeasures.counts(in: subject).joined(separator: "\n"), to: "lines.txt")
    let sums = try Timing.race(
      rounds: 5,
      Timing.Contender { _ in
        try Shell.run([subject.espalier, "--db", subject.importPath, "sum", "--from", counts])
      },
      Timing.Contender { _ in
        try runInDuckDB(
          """
          WITH RECURSIVE up (id, number) AS (
            SELECT id, sum(number)
            FROM read_csv('\(counts)', delim = '\t', header = false, columns = {id: 'TEXT', number: 'BIGINT'})
            GROUP BY id
            UNION ALL
            SELECT parent, sum(number) FROM up JOIN node USING (id) WHERE parent <> id GROUP BY parent
          )
          SELECT id, name, total FROM (SELECT id, sum(number) AS total FROM up GROUP BY id) JOIN node USING (id)
          """)
      })
    let words = LookupMeasures.searchWords
    let searches = try Timing.race(
      rounds: 5,
      Timing.Contender(repeats: words.count) {
        try Shell.run([
          subject.espalier, "--db", subject.importPath, "find", words[$0 % words.count],
        ])
      },
      Timing.Contender(repeats: words.count) {
        try runInDuckDB("SELECT id, name FROM node WHERE name ILIKE '%\(words[$0 % words.count])%'")
      })
    return [
      Finding("Import / DuckDB's, with two indexes", imports[0], atMost: 1.25, times: imports[1]),
      Finding(
        "`sum --from` with a million lines / DuckDB's recursive query", sums[0], atMost: 0.5,
        times: sums[1]),
      Finding("`find` / an `ILIKE` scan in DuckDB", searches[0], atMost: 0.9, times: searches[1]),
    ]
  }
}
