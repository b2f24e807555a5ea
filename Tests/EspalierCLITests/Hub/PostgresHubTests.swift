#if Hub
  import Espalier
  import EspalierHTTP
  import Foundation
  import TestSupport
  import Testing

  /// Several hubs on one database, and what can happen to that.
  @Suite(.serialized, .enabled(if: BackEnd.server != nil)) struct PostgresHubTests {
    private struct Balancer: SyncTransport {
      let hubs: [HubClient]
      let restarts = Locked(0)

      func response(to request: SyncRequest) async throws -> SyncResponse {
        let response = try await hubs[.random(in: hubs.indices)].response(to: request)
        if response.restarted { restarts.withLock { $0 += 1 } }
        return response
      }
    }

    private func push(_ node: String, to hub: RunningHub) throws -> String {
      try hub.send("POST /v1/sync", body: RunningHub.push([node], cursor: hub.end())).receive()
        .outcome
    }

    /// It returns once the hub holds the wait, so that only news can end it.
    private func wait(on hub: RunningHub) throws -> Socket {
      let socket = try hub.send("GET /v1/wait?timeout=120&cursor=\(hub.end())")
      for _ in 0..<2 { _ = try hub.end() }
      return socket
    }

    @Test func hubsThatStartTogetherMakeTheTablesOnce() throws {
      let shell = try Shell()
      let url = try BackEnd.postgres.newLocation(in: shell.sandbox)
      #expect(
        try shell.lines(
          """
          seq 8 | xargs -P 8 -n 1 espalier-hub --db \(url) token create >/dev/null && espalier-hub token list --db \(url) | wc -l
          psql -q \(url) -c 'INSERT INTO espalier.migration (number) VALUES (99)'
          espalier-hub token list --db \(url) 2>&1 | grep -c 'version 99.*upgrade' || true
          """) == ["8", "1"])
    }

    @Test func pushesThatRaceOnTwoHubsSkipNothing() async throws {
      let first = try RunningHub("--max-rate 100000", on: .postgres)
      let second = try first.twin("--max-rate 100000")
      let balancer = Balancer(hubs: try [first.client(), second.client()])
      let stores = try (0..<4).map { try Store(path: first.shell.sandbox.path("\($0).db")) }
      try await withThrowingTaskGroup(of: Void.self) { group in
        for (number, store) in stores.enumerated() {
          group.addTask {
            for turn in 0..<25 {
              try store.user(named: "ana").tree(named: "\(number)-\(turn)").outline().expandAll()
              try await store.user(named: "ana").sync(through: balancer, peer: "hub")
            }
          }
        }
        try await group.waitForAll()
      }
      for store in stores {
        try await store.user(named: "ana").sync(through: balancer, peer: "hub")
      }
      #expect(
        try first.shell.lines(
          "for n in 0 1 2 3; do espalier changes --db $n.db --user ana | grep -c mark; done") == [
            "100", "100", "100", "100",
          ])
      #expect(balancer.restarts.withLock { $0 } == 0)
      withExtendedLifetime(second) {}
    }

    @Test func aWaitEndsOnAnotherHubsPushWithoutAskingMeanwhile() throws {
      let first = try RunningHub(on: .postgres)
      let second = try first.twin()
      let waiting = try wait(on: second)
      let newest =
        "psql -At \(first.database) -c \"SELECT max(query_start) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'espalier-hub'\""
      try waitUntil { try Set(first.shell.lines("\(newest); sleep 1.5; \(newest)")).count == 1 }
      #expect(try push("a", to: first) == "200")
      #expect(waiting.receive().contains(#""changed":true"#))
      let revoked = try wait(on: second)
      _ = try first.shell.lines("espalier-hub token revoke ana --db \(first.database)")
      #expect(revoked.receive().outcome == "401 badToken")
    }

    @Test func aTreesMembersHearOfEditsAndRolesAcrossHubs() async throws {
      let first = try RunningHub(on: .postgres)
      let second = try first.twin()
      func asAna(_ script: String) throws {
        _ = try first.shell.lines(
          "export ESPALIER_DB=ana.db ESPALIER_USER=ana ESPALIER_TOKEN=\(first.token()); \(script)")
      }
      try asAna(
        "espalier import zoo.csv; espalier tree sync on; espalier sync \(first.url); espalier share \(first.url) bob reader"
      )
      let store = try first.shell.sandbox.store()
      let client = try second.client("bob")
      let tree = store.user(named: "bob").tree(named: "ana/main")
      try await tree.join(from: client)
      let link = Task { try await store.user(named: "bob").keepInSync(with: client) }
      defer { link.cancel() }
      try asAna("espalier rename 21 Fern; espalier sync \(first.url)")
      try await eventually { try tree.nodes.node("21")?.name == "Fern" }
      try asAna("espalier share \(first.url) bob writer")
      try await eventually { try tree.role() == .writer }
      withExtendedLifetime(second) {}
    }

    @Test func hubsAnswer503WhileTheDatabaseIsDownAndThenRecover() throws {
      let server = try PostgresServer()
      let first = try RunningHub(database: server.url.replacing("@", with: ":s3cret@"), in: Shell())
      let second = try first.twin()
      #expect(try push("a", to: first) == "200")
      let cursor = try first.end()
      let waiting = try wait(on: second)
      try server.run("crash")
      for line in ["GET /health", "POST /v1/sync", "GET /v1/wait?cursor=x", "POST /v1/trees/sync"] {
        let response = try first.send(line, body: RunningHub.push(["b"])).receive()
        #expect(response.outcome == "503 unavailable")
        #expect(response.contains("Retry-After: "))
      }
      try server.run("start")
      try waitUntil { try first.send("GET /health").receive().outcome == "200" }
      #expect(try first.end() == cursor)
      #expect(try push("c", to: first) == "200")
      #expect(waiting.receive().contains(#""changed":true"#))
      #expect(first.log.contains("fault="))
      #expect(!(first.log + second.log).contains("s3cret"))
    }

    /// `lose` takes the database back to before the first device's last sync. The log then grows past that
    /// device's cursor again, through the same hub.
    private func expectRefill(of hub: RunningHub, keep: () throws -> Void, lose: () throws -> Void)
      throws
    {
      func act(_ device: String, _ command: String) throws {
        _ = try hub.shell.lines(
          "espalier \(command) --db \(device).db --user ana; \(hub.syncCommand(device))")
      }
      for device in ["p", "q"] { try act(device, "import zoo.csv") }
      try act("p", "expand 1")
      try keep()
      try act("p", "expand 11")
      try lose()
      try waitUntil { try hub.send("GET /health").receive().outcome == "200" }
      for command in ["expand 2", "select 21"] { try act("q", command) }
      for device in ["p", "q"] { try act(device, "count") }
      #expect(
        try hub.shell.lines("for d in p q; do espalier count --db $d.db --user ana; done") == [
          "6", "6",
        ])
    }

    @Test func devicesNoticeARestoreUnderAHubThatStaysConnected() throws {
      let hub = try RunningHub(on: .postgres)
      try expectRefill(of: hub) {
        _ = try hub.shell.lines(
          "pg_dump --schema espalier --format custom --file dump \(hub.database)")
      } lose: {
        _ = try hub.shell.lines(
          "pg_restore --clean --if-exists --single-transaction --dbname \(hub.database) dump")
      }
    }

    @Test func devicesNoticeAFailoverToAStandbyThatLagged() throws {
      let primary = try PostgresServer()
      let standby = try PostgresServer(standingBy: primary)
      let hub = try RunningHub(
        database: "postgresql://espalier@\(standby.address),\(primary.address)/postgres",
        in: Shell())
      try expectRefill(of: hub) {
        try waitUntil {
          try hub.shell.run("psql -At \(standby.url) -c 'SELECT count(*) FROM espalier.mark'")
            .output == "1\n"
        }
        try standby.run("stop")
      } lose: {
        try primary.run("crash")
        try standby.run("start")
        #expect(try hub.send("GET /health").receive().outcome == "503 unavailable")
        try standby.run("promote")
      }
      let second = try hub.twin()
      let waiting = try wait(on: hub)
      #expect(try push("z", to: second) == "200")
      #expect(waiting.receive().contains(#""changed":true"#))
    }

    /// A commit that fails may have been made all the same, and then lost.
    @Test func aRunEndsWithACommitThatFailed() throws {
      let hub = try RunningHub(on: .postgres)
      func alter(_ change: String) throws {
        _ = try hub.shell.lines("psql -q \(hub.database) -c 'ALTER TABLE espalier.mark \(change)'")
      }
      func run() throws -> Substring { try hub.end().prefix { $0 != "-" } }
      #expect(try push("a", to: hub) == "200")
      let first = try run()
      #expect(try push("b", to: hub) == "200")
      #expect(try run() == first)
      try alter("ADD CONSTRAINT refusal CHECK (false) NOT VALID")
      #expect(try push("c", to: hub) == "500 storeFailed")
      try alter("DROP CONSTRAINT refusal")
      #expect(try push("c", to: hub) == "200")
      #expect(try run() != first)
    }

    @Test func aStrangersRequestLeavesNoRowAndADeafHubStillLooks() throws {
      let hub = try RunningHub(on: .postgres)
      let body =
        #"{"version":1,"id":"x","action":"share","user":"ana","tree":"nobody/x","member":"bob","role":"reader"}"#
      #expect(try hub.send("POST /v1/trees/share", body: body).receive().outcome == "404 noAccess")
      #expect(
        try hub.shell.lines("psql -At \(hub.database) -c 'SELECT count(*) FROM espalier.account'")
          == ["0"])
      let deaf = try hub.twin("--notify-db \(hub.database)none")
      let waiting = try wait(on: deaf)
      #expect(try push("a", to: hub) == "200")
      #expect(waiting.receive().contains(#""changed":true"#))
      #expect(deaf.log.contains("cannot hear"))
    }

    @Test func hubsWorkBehindATransactionPooler() throws {
      let server = try PostgresServer()
      let pooler = try server.startPooler(mode: "transaction")
      defer { pooler.process.end(with: SIGKILL) }
      let told = try RunningHub("--notify-db \(server.url)", database: pooler.url, in: Shell())
      let untold = try told.twin()
      try waitUntil { untold.log.contains("--notify-db") }
      for (node, waiter, pusher) in [("a", told, untold), ("b", untold, told)] {
        let waiting = try wait(on: waiter)
        #expect(try push(node, to: pusher) == "200")
        #expect(waiting.receive().contains(#""changed":true"#))
      }
      #expect(!told.log.contains("--notify-db"))
    }

    @Test(arguments: [
      "espalier-hub serve --listen 127.0.0.1:0 --db postgresql://ana:s3cret@SERVER/none",
      "espalier-hub token list --db postgresql://SERVER/none?password=s3cret",
      "espalier-hub token list --db postgresql://ana:x@s3cret@SERVER/none",
      "espalier-hub token list --db postgresql://ana:s3cret/x@SERVER/none",
      "espalier-hub token list --db postgresql://ana:s3cret%zz@SERVER/none",
      "espalier-hub token list --db postgresql://ana:s3cret",
      "espalier-hub token create ana --db 'host=127.0.0.1 password=s3cret'",
      "espalier-hub token create ana --db POSTGRESQL://ana:s3cret@SERVER/x",
      "espalier-hub serve 'postgresql://ana:a s3cret@SERVER/none'",
      "espalier-hub serve --db x --listen=postgres://ana:s3cret@SERVER/x",
      "espalier-hub copy --from jdbc:postgresql://SERVER/x?password=s3cret --to x",
      "ESPALIER_DB=postgresql://ana:s3cret@SERVER/x espalier import zoo.csv",
      "espalier-hub token list --db pgsql://ana:s3cret@SERVER/x",
      "espalier-hub token create ana --db 'Host=127.0.0.1;Password = s3cret'",
      "espalier-hub token list --db 'postgresql://SERVER?password=x@/s3cret'",
      "espalier-hub token create ana --db 'host=127.0.0.1 dbname=x'",
      "espalier sync postgresql://ana:s3cret@SERVER/x",
    ])
    func noMessageShowsAPassword(command: String) throws {
      let shell = try Shell()
      let server = try #require(BackEnd.server?.firstMatch(of: /@(.*)\//)).1
      let outcome = try shell.run(command.replacing("SERVER", with: server))
      #expect(outcome.status != 0)
      #expect(!outcome.errors.isEmpty)
      #expect(!(outcome.output + outcome.errors).contains("s3cret"))
      #expect(try shell.lines("ls") == ["zoo.csv"])
    }
  }
#endif
