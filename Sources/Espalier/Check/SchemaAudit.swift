import EspalierSQLite

/// Looks for the tables, columns and indexes that some migrations make. A store may have more.
struct SchemaAudit {
  struct Gap {
    let description: String
    /// The statement that makes it again, if it holds nothing but caches.
    let remedy: String?
  }

  private struct Part {
    let kind: String
    let name: String
    let definition: String
    let columns: [String]
  }

  private static let cacheTables: Set<String> = ["block", "tally", "view_node"]

  /// What each list of migrations makes. Running them takes longer than all the rest of a small store's check.
  private static let models: Locked<[[String]: [Part]]> = Locked([:])

  let connection: Connection
  let migrations: [String]

  /// The parts of the schema that are missing, in the order in which they can be made.
  func gaps() throws -> [Gap] {
    let present = Dictionary(try Self.parts(on: connection).map { ($0.name, $0.columns) }) {
      first, _ in first
    }
    return try model().flatMap { part -> [Gap] in
      guard let kept = present[part.name] else {
        let isCache = part.kind == "index" || Self.cacheTables.contains(part.name)
        return [
          Gap(
            description: "the \(part.kind) \(part.name) is missing",
            remedy: isCache ? part.definition : nil)
        ]
      }
      return part.columns.filter { !kept.contains($0) }.map {
        Gap(description: "the table \(part.name) has no column \($0)", remedy: nil)
      }
    }
  }

  func repair() throws {
    for gap in try gaps() {
      guard let remedy = gap.remedy else { throw EspalierError.damaged(gap.description) }
      try connection.execute(script: remedy)
    }
  }

  private func model() throws -> [Part] {
    if let known = Self.models.withLock({ $0[migrations] }) { return known }
    let model = try Connection(path: ":memory:", mode: .create, busyTimeout: .zero)
    for script in migrations { try model.execute(script: script) }
    let parts = try Self.parts(on: model)
    Self.models.withLock { $0[migrations] = parts }
    return parts
  }

  private static func parts(on connection: Connection) throws -> [Part] {
    // A virtual table's columns can't be read without its module.
    try connection.all(
      "SELECT type, name, sql, rootpage > 0 AND type = 'table' FROM sqlite_schema WHERE sql NOTNULL ORDER BY rowid"
    ) { row in
      let name = row.string(1)
      let columns =
        row.bool(3)
        ? try connection.all("SELECT name FROM pragma_table_info(?)", name) { $0.string(0) } : []
      return Part(kind: row.string(0), name: name, definition: row.string(2), columns: columns)
    }
  }
}
