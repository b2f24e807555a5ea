#if Hub
  import CPostgres
  import EspalierBase
  import EspalierSystem

  /// What libpq is told for one connection: a URL, and the hub's defaults for what that leaves open.
  struct ConnectionSettings {
    private typealias Setting = (name: String, value: String)
    private typealias Texts = UnsafePointer<UnsafePointer<CChar>?>?

    private static let defaults: [Setting] = [
      ("fallback_application_name", "espalier-hub"), ("connect_timeout", "5"),
      ("keepalives_idle", "5"), ("keepalives_interval", "2"), ("keepalives_count", "3"),
    ]

    /// Whether `sslmode=verify-full` is set here, because a server lies on another machine and no mode
    /// was chosen. libpq's own default, `prefer`, gives the password to whoever answers.
    private let imposesVerification: Bool
    private let settings: [Setting]

    init(url: PostgresURL, isReadOnly: Bool) {
      let resolved = Self.resolve(url)
      let hasChosenMode =
        url.namesSSLMode || getenv("PGSSLMODE").map { $0.pointee != 0 } ?? false
        || resolved["sslmode", default: "prefer"] != "prefer"
      imposesVerification = !hasChosenMode && Self.leavesMachine(resolved)
      var settings = Self.defaults
      if !isReadOnly { settings.append(("target_session_attrs", "read-write")) }
      if imposesVerification { settings.append(("sslmode", "verify-full")) }
      // Of two values for one setting, libpq takes the later.
      self.settings = settings + [("dbname", url.text), ("client_encoding", "UTF8")]
    }

    /// Opens a connection that doesn't block, which the caller must finish.
    func connect() throws -> OpaquePointer {
      let connection = Self.call(PQconnectdbParams, with: settings)
      if let connection, PQstatus(connection) == CONNECTION_OK, PQsetnonblocking(connection, 1) == 0
      {
        return connection
      }
      defer { PQfinish(connection) }
      let error = PostgresError(connection: connection)
      guard imposesVerification, error.concernsTLS else { throw error }
      throw PostgresError(
        "a server on another machine must prove who it is; add sslrootcert=FILE to the URL to name the authority that signed its certificate, or sslmode=prefer to do without on a network that you trust. libpq says: \(error.message)"
      )
    }

    /// A URL's settings, with what libpq adds from the environment and from a service file. Only a
    /// connection tells them, so this starts one that is refused before it reaches any server.
    private static func resolve(_ url: PostgresURL) -> [String: String] {
      let connection = call(
        PQconnectStartParams, with: [("dbname", url.text), ("target_session_attrs", "invalid")])
      defer { PQfinish(connection) }
      return PQconninfo(connection).map { [String: String](freeing: $0) } ?? [:]
    }

    /// Whether any of the servers is reached by more than a Unix socket or loopback.
    private static func leavesMachine(_ settings: [String: String]) -> Bool {
      func list(_ name: String) -> [String] {
        settings[name]?.split(separator: ",", omittingEmptySubsequences: false).map(String.init)
          ?? []
      }
      let addresses = list("hostaddr")
      // Where a server has both, libpq connects to its address.
      let hosts = list("host").enumerated().filter { index, _ in
        index >= addresses.count || addresses[index].isEmpty
      }
      return (addresses + hosts.map(\.element)).contains {
        !($0.isEmpty || $0.hasPrefix("/") || $0.hasPrefix("@") || isLoopback($0))
      }
    }

    private static func call(
      _ connect: (Texts, Texts, Int32) -> OpaquePointer?, with settings: [Setting]
    ) -> OpaquePointer? {
      let names = settings.map { UnsafePointer(strdup($0.name)) } + [nil]
      let values = settings.map { UnsafePointer(strdup($0.value)) } + [nil]
      defer {
        for text in names + values { free(UnsafeMutablePointer(mutating: text)) }
      }
      return connect(names, values, 1)
    }
  }
#endif
