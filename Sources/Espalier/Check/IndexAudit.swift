import EspalierSQLite

/// Compares the trigrams of indexed trees with their names. A trigram that no name has does no harm.
struct IndexAudit {
  private struct Holders: Equatable {
    var count: Int64 = 0
    var keySum: Int64 = 0
  }

  let connection: Connection
  let faults: FaultList

  func check() throws {
    guard connection.nameIndex.exists else { return }
    let present = try connection.all("SELECT name FROM sqlite_schema") { $0.string(0) }
    let missing = NameIndex.parts.filter { !present.contains($0.name) }
    for part in missing { faults.add("the \(part.kind.lowercased()) \(part.name) is missing") }
    guard missing.isEmpty, try connection.nameIndex.hasTrigrams else { return }
    let expected = try holders()
    do {
      let wrong = try expected.count { trigram, holders in
        try connection.first(
          "SELECT count(*), sum(rowid) FROM name_trigram WHERE name_trigram MATCH ?",
          NameIndex.query(for: trigram)
        ) { Holders(count: $0.int64(0), keySum: $0.int64(1)) } != holders
      }
      if wrong > 0 {
        faults.add("trigrams of the search index that list the wrong nodes: \(wrong)")
      }
    } catch let error as SQLiteError where error.kind != .interrupted {
      faults.add("the search index cannot be read: \(error)")
    }
  }

  private func holders() throws -> [UInt64: Holders] {
    var holders: [UInt64: (all: Holders, last: Int64)] = [:]
    let caseFolder = CaseFolder()
    try connection.each(
      """
      SELECT key, name FROM \(NameIndex.indexedNodes) AND key NOT IN (SELECT key FROM stale_name)
      UNION ALL SELECT key, name FROM stale_name WHERE name NOTNULL
      """
    ) { row in
      let key = row.int64(0)
      func add(to entry: inout (all: Holders, last: Int64)) {
        if entry.last != key {
          entry = (Holders(count: entry.all.count + 1, keySum: entry.all.keySum &+ key), key)
        }
      }
      caseFolder.withFolded(row.bytes(1)) { name in
        NameIndex.forEachTrigram(in: name) { add(to: &holders[$0, default: (Holders(), 0)]) }
      }
    }
    return holders.mapValues(\.all)
  }
}
