import EspalierSQLite

/// The chunks of the base, as they arrive and as a hub keeps them.
extension StoredTreeLog {
  package func manifest() throws -> BaseManifest {
    BaseManifest(
      hashes: try connection.all("SELECT hash FROM base_chunk WHERE log = ? ORDER BY number", key) {
        $0.string(0)
      }, bytes: baseBytes)
  }

  package func chunk(_ number: Int) throws -> String? {
    try connection.first("SELECT text FROM base_chunk WHERE log = ? AND number = ?", key, number) {
      $0.string(0)
    }
  }

  /// The first chunk that has yet to arrive.
  package func missingChunk() throws -> Int? {
    try connection.first(
      "SELECT number FROM base_chunk WHERE log = ? AND typeof(text) = 'null' ORDER BY number", key
    ) { $0.int(0) }
  }

  /// Refuses a chunk that the manifest does not list with that number.
  package func add(chunk text: String, number: Int) throws {
    let hash = try connection.first(
      "SELECT hash FROM base_chunk WHERE log = ? AND number = ?", key, number
    ) { $0.string(0) }
    try BaseManifest.check(chunk: text, hash: hash ?? "")
    try connection.execute(
      "UPDATE base_chunk SET text = ? WHERE log = ? AND number = ?", text, key, number)
    try connection.execute(
      "UPDATE tree_log SET arrived_bytes = arrived_bytes + ? WHERE key = ?", text.utf8.count, key)
    // A quota goes by the size that the manifest states.
    guard
      try connection.integer("SELECT arrived_bytes FROM tree_log WHERE key = ?", key) <= baseBytes
    else { throw EspalierError(.invalidInput, "the base is larger than its manifest says") }
  }
}
