#if Hub
  import Foundation
  import TestSupport

  /// A server of one test's own, to stop, restore or replace.
  final class PostgresServer {
    let url: String
    private let shell: Shell

    init(standingBy primary: PostgresServer? = nil) throws {
      shell = try Shell()
      url = try shell.lines(
        "\(Self.command(in: shell)) \(primary.map { "standby-of \($0.shell.sandbox.path("server"))" } ?? "start")"
      )[0]
    }

    deinit {
      _ = try? run("crash")
    }

    var address: String { String(url.split(separator: "@")[1].split(separator: "/")[0]) }
    var command: String { Self.command(in: shell) }
    var folder: String { shell.sandbox.path("server") }

    /// An action of `Scripts/postgres`.
    func run(_ action: String) throws {
      _ = try shell.lines("\(command) \(action)")
    }

    /// Starts PgBouncer before it. The caller ends the process.
    func startPooler(mode: String) throws -> (process: ChildProcess, url: String) {
      let port = try Socket.listening().port
      try shell.sandbox.write(
        "pooler.ini",
        """
        [databases]
        postgres = host=127.0.0.1 port=\(address.split(separator: ":")[1]) user=espalier
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = \(port)
        unix_socket_dir =
        auth_type = any
        pool_mode = \(mode)
        default_pool_size = 10
        """)
      let process = try shell.start(
        "\(command) run pgbouncer --quiet \(shell.sandbox.path("pooler.ini"))")
      try waitUntil { (try? Socket(connectingTo: port)) != nil }
      return (process, "postgresql://espalier@127.0.0.1:\(port)/postgres")
    }

    /// The rows of a query.
    func query(_ statement: String) throws -> [String] {
      try shell.lines("psql -At \(url) -c \"\(statement)\"")
    }

    /// Runs `body` while another session has a transaction open, in which it has run `statement`.
    func holding<Value>(_ statement: String, _ body: () throws -> Value) throws -> Value {
      let session = try shell.start(
        "psql -q \(url)?application_name=holder -c 'BEGIN' -c '\(statement)' -c 'SELECT pg_sleep(120)' 2>/dev/null"
      )
      defer {
        _ = try? query(
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'holder'"
        )
        session.end(with: SIGKILL)
      }
      try waitUntil {
        try sessions(where: "application_name = 'holder' AND wait_event = 'PgSleep'") == 1
      }
      return try body()
    }

    func sessions(where condition: String) throws -> Int {
      try query("SELECT 1 FROM pg_stat_activity WHERE \(condition)").count
    }

    private static func command(in shell: Shell) -> String {
      "'\(Sandbox.projectRoot.path)/Scripts/postgres' \(shell.sandbox.path("server"))"
    }
  }
#endif
