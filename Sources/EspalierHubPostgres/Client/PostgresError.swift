#if Hub
  import CPostgres
  import EspalierBase

  /// A failure of the database. Unlike an `EspalierError`, it is never the fault of one request.
  struct PostgresError: Error {
    /// The SQLSTATE. A connection that is lost or silent has that of a connection failure.
    let state: String
    let message: String

    init(state: String = "08006", _ message: String) {
      self.state = state
      self.message = message.split(whereSeparator: \.isWhitespace).joined(separator: " ")
    }

    init(connection: OpaquePointer?) {
      self.init(String(cString: PQerrorMessage(connection)))
    }

    init(result: OpaquePointer) {
      func field(_ code: Unicode.Scalar) -> String? {
        PQresultErrorField(result, Int32(code.value)).map { String(cString: $0) }
      }
      self.init(
        state: field("C") ?? "08006", field("M") ?? String(cString: PQresultErrorMessage(result)))
    }

    /// Whether the server is gone, is shutting down, or has become a standby. Another may have taken its place.
    var endsConnection: Bool {
      ["08", "57P", "25006", "25P03"].contains(where: state.hasPrefix)
    }

    var concernsTLS: Bool { says(anyOf: ["certificate", "does not support SSL"]) }

    func translated(for database: PostgresURL) -> EspalierError {
      EspalierError(code, "cannot use \(database): \(message)")
    }

    private var code: EspalierError.Code {
      // Locks, deadlocks and timeouts.
      if ["55P03", "40", "57014"].contains(where: state.hasPrefix) { return .busy }
      // Tables that are missing, as they are during a restore.
      if ["42P01", "3F000"].contains(state) { return .unreachable }
      return endsConnection && !needsOtherSettings ? .unreachable : .storage
    }

    /// Whether a connection was refused for a cause that waiting won't mend. libpq has no code for that,
    /// only words, so a cause that is unknown or in another language counts as an outage.
    private var needsOtherSettings: Bool {
      concernsTLS
        || says(anyOf: [
          "authentication failed", "no password supplied", "pg_hba.conf", "not permitted to log in",
          "permission denied for database", "does not exist", "no such database", "invalid sslmode",
          "invalid integer", "invalid port",
          "definition of service", "statement pooling",
        ])
    }

    private func says(anyOf phrases: [String]) -> Bool {
      phrases.contains { message.contains($0) }
    }
  }
#endif
