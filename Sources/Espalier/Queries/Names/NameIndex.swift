import EspalierSQLite

/// The indexes of the trees that have been optimized: one on names, and the trigrams of folded names
/// for search.
///
/// Triggers only note which nodes the trigrams are stale for, in plain SQL. So any program can write
/// the store, even with an SQLite that lacks FTS5, and a search tests those nodes one by one.
struct NameIndex {
  /// The kind and name of each part, in the order of their making.
  static let parts: [(kind: String, name: String, definition: String)] = [
    ("TABLE", "indexed_tree", "(tree INTEGER PRIMARY KEY)"),
    ("INDEX", "node_by_name", "ON node (name)"),
    // With the name that the trigrams have for it, if any.
    ("TABLE", "stale_name", "(key INTEGER PRIMARY KEY, name TEXT)"),
    trigger("name_added", after: "INSERT", row: "new", name: "NULL"),
    trigger(
      "name_changed", after: "UPDATE OF name", row: "old", name: "old.name",
      if: "old.name <> new.name"),
    trigger("name_removed", after: "DELETE", row: "old", name: "old.name"),
  ]

  /// The nodes whose names belong in the trigrams.
  static let indexedNodes: SQL = "node WHERE +tree IN (SELECT tree FROM indexed_tree)"

  /// The most nodes that may stay stale. Any more are indexed at the end of a write.
  private static let staleLimit: Int = 500
  /// The most trigrams in a query. More would narrow a search by less than they cost.
  private static let trigramLimit: Int = 12

  let connection: Connection

  var exists: Bool { connection.hasTable("indexed_tree") }
  /// Whether there are trigrams that this SQLite can read.
  var hasTrigrams: Bool { get throws { try connection.hasTable("name_trigram") && hasFTS5 } }

  private var hasFTS5: Bool {
    get throws { try connection.all("PRAGMA module_list") { $0.string(0) }.contains("fts5") }
  }

  func covers(tree: Int64) throws -> Bool {
    try exists && connection.integer("SELECT count(*) FROM indexed_tree WHERE tree = ?", tree) > 0
  }

  /// Adds a tree, or takes one out.
  func set(_ isIndexed: Bool, tree: Int64, progress: (Double) throws -> Void) throws {
    guard try covers(tree: tree) != isIndexed else {
      if isIndexed, try !hasTrigrams, try hasFTS5 { try rebuild() }
      return try catchUp(past: 0)
    }
    try rebuild(
      for: isIndexed ? trees() + [tree] : trees().filter { $0 != tree }, progress: progress)
  }

  func rebuild() throws {
    if exists { try rebuild(for: trees()) { _ in } }
  }

  func catchUp(past limit: Int = staleLimit) throws {
    guard exists, try connection.integer("SELECT count(*) FROM stale_name") > limit else { return }
    guard try hasTrigrams else {
      // Another SQLite may have made them, and will need the list.
      if !connection.hasTable("name_trigram") { try connection.execute("DELETE FROM stale_name") }
      return
    }
    try write(
      "INSERT INTO name_trigram (name_trigram, rowid, name) VALUES ('delete', ?, ?)",
      for: "SELECT key, name FROM stale_name WHERE name NOTNULL")
    try add("SELECT key, name FROM \(Self.indexedNodes) AND key IN (SELECT key FROM stale_name)")
    try connection.execute("DELETE FROM stale_name")
  }

  /// Leaves nothing of the names of nodes that have gone.
  func forgetOldNames() throws {
    try catchUp(past: 0)
    guard try hasTrigrams else { return }
    try connection.execute("INSERT INTO name_trigram (name_trigram) VALUES ('optimize')")
  }

  /// An FTS5 query that every matching name passes, or nil if the index is no help.
  func query(for matcher: NameMatcher, tree: Int64) throws -> String? {
    guard !matcher.isLiteral, try hasTrigrams, try covers(tree: tree) else { return nil }
    var trigrams: [UInt64] = []
    matcher.wanted.withUnsafeBufferPointer { Self.forEachTrigram(in: $0) { trigrams.append($0) } }
    guard !trigrams.isEmpty else { return nil }
    let step = 1 + trigrams.count / Self.trigramLimit
    return stride(from: 0, to: trigrams.count, by: step).map { Self.query(for: trigrams[$0]) }
      .joined(separator: " ")
  }

  /// Visits the trigrams of a folded text, each as three code points of 21 bits.
  static func forEachTrigram(in folded: Bytes, _ body: (UInt64) -> Void) {
    var trigram: UInt64 = 0
    for (index, scalar) in folded.text.unicodeScalars.enumerated() {
      trigram = (trigram << 21 | UInt64(standIn(for: scalar).value)) & (1 << 63 - 1)
      if index >= 2 { body(trigram) }
    }
  }

  static func query(for trigram: UInt64) -> String {
    let scalars = [42, 21, 0].compactMap { Unicode.Scalar(UInt32(trigram >> $0 & 0x1F_FFFF)) }
    return "\"" + scalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined() + "\""
  }

  /// The code point that is indexed for one. FTS5 would stop at a NUL, and takes U+FFFE and U+FFFF for U+FFFD.
  private static func standIn(for scalar: Unicode.Scalar) -> Unicode.Scalar {
    scalar == "\0" || scalar == "\u{FFFE}" || scalar == "\u{FFFF}" ? "\u{FFFD}" : scalar
  }

  private func trees() throws -> [Int64] {
    try exists ? connection.all("SELECT tree FROM indexed_tree") { $0.int64(0) } : []
  }

  private func rebuild(for trees: [Int64], progress: (Double) throws -> Void) throws {
    let drops = Self.parts.reversed().map { "DROP \($0.kind) IF EXISTS \($0.name);" }
    try connection.execute(script: drops.joined())
    try dropTrigrams()
    guard !trees.isEmpty else { return }
    try connection.execute(script: Self.parts.map { "CREATE \($0) \($1) \($2);" }.joined())
    for tree in trees { try connection.execute("INSERT INTO indexed_tree (tree) VALUES (?)", tree) }
    guard try hasFTS5 else { return }
    // Every candidate is tested again, so the index needs neither the text nor places in it.
    try connection.execute(
      script: """
        CREATE VIRTUAL TABLE name_trigram USING fts5 (
          name, content = '', detail = none, columnsize = 0, tokenize = 'trigram case_sensitive 1')
        """)
    let lastKey = Double(try connection.nodes.lastKey())
    try add("SELECT key, name FROM \(Self.indexedNodes)") {
      if $0 % 16_384 == 0 { try progress(Double($0) / lastKey) }
    }
    try connection.execute("INSERT INTO name_trigram (name_trigram) VALUES ('optimize')")
  }

  /// Drops the table of trigrams. SQLite drops a virtual table only through its module. Without that, the
  /// table's entry is struck from the schema, which leaves the tables that hold its contents as ordinary
  /// ones.
  private func dropTrigrams() throws {
    guard connection.hasTable("name_trigram") else { return }
    guard try !hasFTS5 else { return try connection.execute(script: "DROP TABLE name_trigram") }
    try connection.execute(script: "PRAGMA writable_schema = ON")
    let deletion = Result {
      try connection.execute(script: "DELETE FROM sqlite_schema WHERE name = 'name_trigram'")
    }
    try connection.execute(script: "PRAGMA writable_schema = RESET")
    try deletion.get()
    for part in ["data", "idx", "config"] {
      try connection.execute(script: "DROP TABLE IF EXISTS name_trigram_\(part)")
    }
  }

  private func add(_ names: SQL, didAdd: (Int64) throws -> Void = { _ in }) throws {
    try write("INSERT INTO name_trigram (rowid, name) VALUES (?, ?)", for: names, didWrite: didAdd)
  }

  private func write(_ statement: SQL, for names: SQL, didWrite: (Int64) throws -> Void = { _ in })
    throws
  {
    let caseFolder = CaseFolder()
    try connection.each("\(names) ORDER BY key") { row in
      var text = caseFolder.withFolded(row.bytes(1), \.text)
      if text.utf8.contains(0) {
        text = String(String.UnicodeScalarView(text.unicodeScalars.map(Self.standIn)))
      }
      try connection.execute(statement, row.int64(0), text)
      try didWrite(row.int64(0))
    }
  }

  private static func trigger(
    _ title: String, after event: String, row: String, name: String, if condition: String = "true"
  )
    -> (String, String, String)
  {
    (
      "TRIGGER", title,
      """
      AFTER \(event) ON node WHEN \(condition) AND \(row).tree IN (SELECT tree FROM indexed_tree) BEGIN
        INSERT INTO stale_name (key, name) VALUES (\(row).key, \(name)) ON CONFLICT DO NOTHING;
      END
      """
    )
  }
}

extension RepositoryProvider {
  var nameIndex: NameIndex { NameIndex(connection: connection) }
}
