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
  }

  private static let cacheTables: Set<String> = ["block", "tally"]

  let connection: Connection
  let migrations: [String]

  /// The parts of the schema that are missing, in the order in which they can be made.
  func gaps() throws -> [Gap] {
    let model = try Connection(path: ":memory:", mode: .create, busyTimeout: .zero)
    for script in migrations { try model.execute(script: script) }
    let present = Set(try Self.parts(on: connection).map(\.name))
    return try Self.parts(on: model).flatMap { part -> [Gap] in
      guard present.contains(part.name) else {
        let isCache = part.kind == "index" || Self.cacheTables.contains(part.name)
        return [
          Gap(
            description: "the \(part.kind) \(part.name) is missing",
            remedy: isCache ? part.definition : nil)
        ]
      }
      let kept = try Self.columns(of: part.name, on: connection)
      return try Self.columns(of: part.name, on: model).filter { !kept.contains($0) }.map {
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

  private static func parts(on connection: Connection) throws -> [Part] {
    try connection.all("SELECT type, name, sql FROM sqlite_schema WHERE sql NOTNULL ORDER BY rowid")
    { Part(kind: $0.string(0), name: $0.string(1), definition: $0.string(2)) }
  }

  private static func columns(of table: String, on connection: Connection) throws -> [String] {
    try connection.all("SELECT name FROM pragma_table_info(?)", table) { $0.string(0) }
  }
}
