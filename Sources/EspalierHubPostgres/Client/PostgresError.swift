#if Hub
  import CPostgres
  import EspalierBase

  /// A failure of the database. Unlike an `EspalierError`, it is never the fault of one request.
  struct PostgresError: Error {
    /// The SQLSTATE. A connection that is lost or silent has that of a connection failure.
    let state: String
    let message: String

    init(state: String = "08006", _ message: String) {
      (self.state, self.message) = (
        state, message.split(whereSeparator: \.isWhitespace).joined(separator: " ")
      )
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

    /// The server is gone, is shutting down, or has become a standby. Another may have taken its place.
    var endsConnection: Bool {
      ["08", "57P", "25006", "25P03"].contains(where: state.hasPrefix)
    }

    func translated(for database: PostgresURL) -> EspalierError {
      // Locks, deadlocks and timeouts; then tables that are missing, as they are during a restore.
      let code: EspalierError.Code =
        ["55P03", "40", "57014"].contains(where: state.hasPrefix)
        ? .busy : endsConnection || ["42P01", "3F000"].contains(state) ? .unreachable : .storage
      return EspalierError(code, "cannot use \(database): \(message)")
    }
  }
#endif
