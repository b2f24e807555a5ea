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

  func countBaseNodes() throws -> Int {
    Int(try connection.integer("SELECT max(end_rank) FROM base_chunk WHERE log = ?", key))
  }

  /// The first chunk that has yet to arrive.
  package func missingChunk() throws -> Int? {
    try connection.first(
      "SELECT number FROM base_chunk WHERE log = ? AND typeof(text) = 'null' ORDER BY number", key
    ) { $0.int(0) }
  }

  /// Stores a chunk, and refuses one that the manifest does not list with that number.
  package func add(chunk text: String, number: Int) throws {
    let slot = try connection.first(
      "SELECT hash, typeof(text) = 'null' FROM base_chunk WHERE log = ? AND number = ?", key, number
    ) { (hash: $0.string(0), isMissing: $0.bool(1)) }
    try BaseManifest.check(chunk: text, hash: slot?.hash ?? "")
    // One that is sent again must not count twice.
    guard slot?.isMissing == true else { return }
    try connection.execute(
      "UPDATE base_chunk SET text = ? WHERE log = ? AND number = ?", text, key, number)
    try connection.execute(
      "UPDATE tree_log SET arrived_bytes = arrived_bytes + ? WHERE key = ?", text.utf8.count, key)
    try BaseManifest.check(
      arrived: connection.integer("SELECT arrived_bytes FROM tree_log WHERE key = ?", key),
      stated: baseBytes)
  }
}
