import Foundation

/// A second baseline, if `duckdb` is on the `PATH`. It works on a table of its own, with every core.
enum DuckDBMeasures {
  static func run(_ subject: Subject) throws -> [Finding] {
    guard let duckdb = try? Shell.output(of: ["sh", "-c", "command -v duckdb"]) else { return [] }
    let store = subject.folder.appending(path: "import.db").path
    let database = subject.folder.appending(path: "duck.db").path
    let list = try subject.scratchPath("ids.txt")
    let words = ["sapiens", "coli", "number 7777"]
    try subject.sample(100_000, where: "children = 0").map { $0.text + "\n" }.joined()
      .write(toFile: list, atomically: false, encoding: .utf8)
    func race(
      _ title: String, repeats: Int = 1, _ own: @escaping (Int) throws -> [String],
      _ query: @escaping (Int) throws -> String
    ) throws -> Finding {
      let times = try Timing.race(
        rounds: 3,
        Timing.Contender(repeats: repeats) {
          try Shell.run([subject.espalier, "--db", store] + own($0), input: list)
        },
        Timing.Contender(repeats: repeats) {
          try Shell.run([duckdb, "-init", "/dev/null", "-csv", database, "-c", query($0)])
        })
      return Finding(title, times[0], beside: times[1])
    }
    func search(_ title: String) throws -> Finding {
      try race(
        title, repeats: words.count, { ["find", words[$0 % words.count]] },
        { "SELECT id, name FROM node WHERE name ILIKE '%\(words[$0 % words.count])%'" })
    }
    let imports = try race(
      "Import / DuckDB's, with two indexes",
      { _ in
        _ = try subject.scratchPath("import.db")
        return ["import", subject.source]
      },
      { _ in
        _ = try subject.scratchPath("duck.db")
        return """
          CREATE TABLE node AS FROM read_csv('\(subject.source)', delim = '\t', quote = '', header = true, all_varchar = true);
          CREATE UNIQUE INDEX by_id ON node (id); CREATE INDEX by_parent ON node (parent)
          """
      })
    let lineages = try race(
      "`lineage` of 100,000 ids / a recursive CTE in DuckDB", { _ in ["lineage", "-"] },
      { _ in
        """
        WITH RECURSIVE up (start, id, parent, names) AS (
          SELECT id, id, parent, name FROM read_csv('\(list)', columns = {id: 'VARCHAR'}, header = false) JOIN node USING (id)
          UNION ALL
          SELECT start, node.id, node.parent, node.name || ';' || names FROM up JOIN node ON node.id = up.parent
          WHERE up.parent <> up.id
        )
        SELECT start, names FROM up WHERE parent IS NULL OR parent = id
        """
      })
    let scan = try search("`find` / an `ILIKE` scan in DuckDB")
    try Shell.run([subject.espalier, "--db", store, "optimize"])
    return [imports, lineages, scan, try search("`find`, after `optimize` / that scan")]
  }
}
