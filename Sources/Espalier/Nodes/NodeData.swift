import EspalierSQLite

/// Checks a node's data with SQLite's JSON parser, which is the one that analysts will query it with.
struct NodeData {
  let connection: Connection

  /// The value of one key without its white space, or nil for null.
  func compact(value json: String) throws -> String? {
    let compact = try connection.first("SELECT json(?1) WHERE json_valid(?1)", json) {
      $0.string(0)
    }
    guard let compact, !json.utf8.contains(0) else {
      throw EspalierError(
        .invalidInput, #"the value is not JSON, such as 5, true or "text" in double quotes"#)
    }
    return compact == "null" ? nil : compact
  }

  /// The object without its white space, or nil for no data or an empty object.
  func compact(_ json: String?) throws -> String? {
    guard let json else { return nil }
    let compact = try connection.first(
      "SELECT json(?1) WHERE CASE WHEN json_valid(?1) THEN json_type(?1) = 'object' END", json
    ) { $0.string(0) }
    // The parser would stop at a NUL, and drop the rest unseen.
    guard let compact, !json.utf8.contains(0) else {
      throw EspalierError(
        .invalidInput,
        #"the data is not a JSON object, such as {"url":"…"}, nested at most \#(Limits.dataDepth) deep"#
      )
    }
    guard let canonical = compact.withBytes(CanonicalJSON.respell) else {
      throw EspalierError(
        .invalidInput,
        "the data holds half of a character, or is nested over \(Limits.dataDepth) deep")
    }
    return compact == "{}" ? nil : String(decoding: canonical, as: UTF8.self)
  }
}
