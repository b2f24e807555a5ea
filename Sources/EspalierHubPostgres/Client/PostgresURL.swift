#if Hub
  import CPostgres
  import EspalierBase

  /// A libpq URL. It may hold a password, so no message repeats it or any part that could be one.
  package struct PostgresURL: Sendable, CustomStringConvertible {
    let text: String
    let namesSSLMode: Bool
    /// What the database is called in messages.
    package let description: String

    package init(_ text: String) throws {
      // libpq's own complaint would quote the URL.
      guard ["postgresql://", "postgres://"].contains(where: text.hasPrefix),
        // libpq would take a parameter that holds an @ for a user's name.
        !text.split(separator: "/", maxSplits: 2).dropFirst().prefix(1).joined().drop(while: {
          $0 != "?"
        }).contains("@"),
        let options = PQconninfoParse(text, nil)
      else { throw Self.malformed }
      let settings = [String: String](freeing: options)
      // An @ or a / in a password ends it early, and the rest turns up in one of these.
      let host = settings["host"]
      let port = settings["port"]
      let name = settings["dbname"]
      guard !"\(host?.dropFirst() ?? "")\(name ?? "")".contains("@"),
        port?.allSatisfy({ $0.isNumber || $0 == "," }) ?? true
      else { throw Self.malformed }
      self.text = text
      namesSSLMode = settings["sslmode"]?.isEmpty == false
      description = "the database" + (name.map { " \(quoted($0))" } ?? "")
    }

    private static let malformed: EspalierError = EspalierError(
      .invalidInput,
      "a database's URL starts with postgresql://, followed by USER:PASSWORD@HOST:PORT/NAME and any of libpq's parameters; in a password, write @ as %40, / as %2F, ? as %3F and % as %25"
    )
  }

  extension [String: String] {
    /// The values in a list of libpq's settings, which is then freed.
    init(freeing options: UnsafeMutablePointer<PQconninfoOption>) {
      defer { PQconninfoFree(options) }
      self = [:]
      var option = options
      while let keyword = option.pointee.keyword {
        self[String(cString: keyword)] = option.pointee.val.map { String(cString: $0) }
        option += 1
      }
    }
  }
#endif
