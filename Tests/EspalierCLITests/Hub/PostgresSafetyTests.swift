#if Hub
  import Foundation
  import TestSupport
  import Testing

  /// What a hub does to its database, and whom it trusts with that.
  @Suite(.serialized, .enabled(if: BackEnd.server != nil)) struct PostgresSafetyTests {
    private let server: PostgresServer
    private let shell: Shell

    init() throws {
      server = try PostgresServer()
      shell = try Shell()
    }

    @Test func aPushThatRacesWithItsUsersRemovalIsRefused() throws {
      let hub = try RunningHub(database: server.url, in: shell)
      _ = try hub.send("POST /v1/sync", body: RunningHub.push(["a"])).receive()
      let body = try RunningHub.push(["b"], cursor: hub.end())
      let (removal, push) = try server.holding("SELECT FROM espalier.account FOR UPDATE") {
        let removal = try shell.start("espalier-hub user remove ana --db \(server.url) >/dev/null")
        try waitUntil { try server.sessions(where: "wait_event_type = 'Lock'") == 1 }
        let push = try hub.send("POST /v1/sync", body: body)
        try waitUntil { try server.sessions(where: "wait_event_type = 'Lock'") == 2 }
        return (removal, push)
      }
      #expect(push.receive().outcome == "401 badToken")
      try waitUntil { !removal.isRunning }
      #expect(try server.query("SELECT count(*) FROM espalier.mark") == ["0"])
    }

    @Test(arguments: [("mark", false), ("account", true), ("token", true)])
    func aLockedTableLeavesNoSessionBehind(table: String, isPooled: Bool) throws {
      let pooler = try isPooled ? server.startPooler(mode: "transaction") : nil
      defer { pooler?.process.end(with: SIGKILL) }
      let hub = try RunningHub(database: pooler?.url ?? server.url, in: shell)
      _ = try hub.send("POST /v1/sync", body: RunningHub.push(["a"])).receive()
      try server.holding("LOCK espalier.\(table)") {
        let pulls = try (0..<8).map { _ in try hub.send("POST /v1/sync", body: RunningHub.push([]))
        }
        #expect(try hub.send("GET /health").receive().outcome == "503 busy")
        for pull in pulls { #expect(pull.receive().outcome == "503 busy") }
        #expect(try server.sessions(where: "wait_event_type = 'Lock'") == 0)
        #expect(try server.sessions(where: "application_name = 'espalier-hub'") <= 8)
      }
      try waitUntil { try hub.send("GET /health").receive().outcome == "200" }
    }

    @Test func aHubThatStartsBeforeItsDatabaseWaitsAndThenMakesTheTables() throws {
      try server.run("stop")
      try shell.sandbox.write("hub.out", "so that no tokens are made")
      let hub = try RunningHub(database: server.url, in: shell)
      for line in ["GET /health", "GET /v1/wait?cursor=x"] {
        #expect(try hub.send(line, token: "any").receive().outcome == "503 unavailable")
      }
      try server.run("start")
      try waitUntil { try hub.send("GET /health").receive().outcome == "200" }
      #expect(try server.query("SELECT count(*) FROM espalier.token") == ["0"])
      #expect(hub.stop() == 0)
    }

    @Test func aHubWhoseSettingsAreWrongExits() throws {
      let pooler = try server.startPooler(mode: "statement")
      defer { pooler.process.end(with: SIGKILL) }
      for url in [
        server.url + "none", server.url.replacing("espalier@", with: "nobody@"),
        server.url + "?sslmode=require", pooler.url,
      ] {
        let outcome = try shell.run(
          "timeout 30 espalier-hub serve --listen 127.0.0.1:0 --db \(url)")
        #expect(outcome.status == 1, "\(url)")
      }
    }

    @Test(arguments: ["", "--notify-db"]) func nothingListensThroughATransactionPooler(
      option: String
    ) throws {
      let pooler = try server.startPooler(mode: "transaction")
      defer { pooler.process.end(with: SIGKILL) }
      let hub = try RunningHub(
        option.isEmpty ? "" : "\(option) \(pooler.url)?application_name=other",
        database: pooler.url, in: shell)
      try waitUntil { hub.log.contains("--notify-db") }
      hub.stop()
      // Each is in a transaction while the others ask, so together they have all of the pool's sessions.
      let channels = try shell.lines(
        "seq 10 | xargs -P 10 -I N psql -qAt \(pooler.url) -c 'SELECT pg_sleep(1); SELECT pg_listening_channels()'"
      )
      #expect(channels == [])
    }

    @Test func aHubListensThroughASessionPooler() throws {
      let pooler = try server.startPooler(mode: "session")
      defer { pooler.process.end(with: SIGKILL) }
      let hub = try RunningHub(database: pooler.url, in: shell)
      try waitUntil { try server.sessions(where: "query = 'LISTEN espalier'") == 1 }
      #expect(!hub.log.contains("--notify-db"))
    }

    /// `127.1` reaches this machine, but is not one of the names that the hub knows for it.
    @Test func aServerElsewhereMustProveWhoItIsUnlessAModeIsChosen() throws {
      let port = server.address.split(separator: ":")[1]
      let elsewhere = server.url.replacing("127.0.0.1", with: "127.1")
      func create(at url: String, environment: String = "") throws -> Shell.Outcome {
        try shell.run("\(environment) espalier-hub token create ana --db '\(url)'")
      }
      try shell.sandbox.write(
        "services", "[plain]\nhost=127.1\n[chosen]\nhost=127.1\nsslmode=disable\n")
      let rest = "postgresql:///postgres?user=espalier&port=\(port)"
      for (url, environment) in [
        (elsewhere, ""), (rest, "PGHOST=127.1"), (rest + "&host=localhost&hostaddr=127.1", ""),
        (rest + "&host=/none,127.1", ""), (rest + "&service=plain", "PGSERVICEFILE=services"),
      ] {
        let outcome = try create(at: url, environment: environment)
        #expect(outcome.errors.contains("sslrootcert=FILE"), "\(url)")
      }
      for (url, environment) in [
        (elsewhere + "?sslmode=prefer", ""), (elsewhere, "PGSSLMODE=prefer"),
        (rest + "&host=localhost", ""), (rest + "&service=chosen", "PGSERVICEFILE=services"),
      ] {
        #expect(try create(at: url, environment: environment).status == 0, "\(url)")
      }

      _ = try shell.lines(
        """
        key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.1'
        openssl req -x509 $key -keyout other.key -out other.pem
        \(server.command) run openssl req -x509 $key -keyout data/server.key -out data/server.crt
        """)
      _ = try server.query("ALTER SYSTEM SET ssl = on")
      try server.run("stop")
      try server.run("start")
      #expect(try create(at: elsewhere).status == 1)
      #expect(try create(at: elsewhere + "?sslrootcert=other.pem").status == 1)
      #expect(
        try create(at: elsewhere + "?sslrootcert=\(server.folder)/data/server.crt").status == 0)
    }

    @Test(arguments: [
      "token list", "user list", "tree list", "token revoke ana", "user remove ana",
    ])
    func onlyACommandThatAddsMakesTheTables(command: String) throws {
      let outcome = try shell.run("espalier-hub \(command) --db \(server.url)")
      #expect(outcome.errors.contains("has no hub in it"))
      #expect(try server.query("SELECT 1 FROM pg_namespace WHERE nspname = 'espalier'") == [])
    }
  }
#endif
