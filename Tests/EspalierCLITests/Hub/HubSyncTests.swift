#if Hub
  import Espalier
  import EspalierHTTP
  import Foundation
  import TestSupport
  import Testing

  @Suite(.serialized) struct HubSyncTests {
    @Test(arguments: BackEnd.allCases) func devicesMeetAtTheHubAndUsersStayApart(backEnd: BackEnd)
      throws
    {
      let hub = try RunningHub(on: backEnd)
      let lines = try hub.shell.lines(
        """
        for device in p q; do espalier import zoo.csv --db $device.db >/dev/null; done
        espalier expand Animals --db p.db --user ana >/dev/null
        \(hub.syncCommand("p")) --json
        ESPALIER_TOKEN=$(cat ana.token) espalier sync \(hub.url)/ --db q.db --user ana --json
        \(hub.syncCommand("q")) --json
        \(hub.syncCommand("q", user: "bob")) --json
        espalier count --db q.db --user ana; espalier count --db q.db --user bob
        """)
      #expect(
        lines == [
          #"{"sent":1,"received":0}"#, #"{"sent":0,"received":1}"#, #"{"sent":0,"received":0}"#,
          #"{"sent":0,"received":0}"#, "4", "2",
        ])
      #expect(
        try hub.send("POST /v1/sync", body: RunningHub.push([]), token: hub.token("bob")).receive()
          .outcome == "403 wrongUser")
      #expect(
        try hub.send("GET /v1/wait?user=ana&cursor=x", token: hub.token("bob")).receive().outcome
          == "403 wrongUser")
    }

    @Test func badMissingAndRevokedTokensAreRefusedAndNeverKept() throws {
      let hub = try RunningHub()
      _ = try hub.device("p")
      let sync = "espalier sync \(hub.url) --db p.db"
      for (command, advice) in [
        ("\(sync) --user ana", "ESPALIER_TOKEN"),
        ("\(sync) --token-file $(cat ana.token)", "espalier: (a token): cannot read"),
        ("ESPALIER_TOKEN=wrong \(sync) --watch", "a new one; `espalier-hub token create` makes"),
        (
          "\(sync) --token-file ana.token",
          #"act as "ana", or use a token of "default"; --user sets"#
        ),
        (
          "espalier-hub token revoke ana --db hub.db >/dev/null; \(hub.syncCommand("p"))",
          "unknown or revoked"
        ),
      ] {
        let outcome = try hub.shell.run(command)
        #expect(outcome.status == 1)
        #expect(outcome.errors.hasPrefix("espalier: "))
        #expect(outcome.errors.contains(advice))
      }
      #expect(try hub.send("GET /v1/wait", token: "").receive().outcome == "401 noToken")
      #expect(
        try hub.send("GET /\(hub.token("bob"))?\(hub.token("bob"))").receive().outcome
          == "404 notFound")
      #expect(try hub.shell.lines("espalier-hub token list --db hub.db | cut -f1") == ["bob"])
      #expect(hub.stop() == 0)
      #expect(try hub.shell.run("cat hub.db* hub.log | grep -c -F -f bob.token").output == "0\n")
      #expect(
        hub.log.split(separator: "\n").map { $0.split(separator: " ")[4] } == [
          "401", "403", "401", "401", "404",
        ])
    }

    @Test(arguments: BackEnd.allCases) func oneOfAUsersTokensCanBeRevoked(backEnd: BackEnd) throws {
      let hub = try RunningHub(on: backEnd)
      let first = hub.token()
      try hub.createToken(for: "ana")
      _ = try hub.shell.lines(
        "espalier-hub token revoke ana --db '\(hub.database)' --id $(printf %s \(first) | sha256sum | head -c 8)"
      )
      #expect(
        try [first, hub.token()].map {
          try hub.send("GET /v1/wait?cursor=x", token: $0).receive().outcome
        } == ["401 badToken", "200"])
    }

    @Test(arguments: BackEnd.allCases) func watchersFollowEachOtherAcrossARestartAndStopWhenRevoked(
      backEnd: BackEnd
    ) throws {
      let hub = try RunningHub(on: backEnd)
      let outlines = try ["p", "q"].map { try hub.device($0).user(named: "ana").tree().outline() }
      let watchers = try ["p", "q"].map {
        try hub.shell.start("\(hub.syncCommand($0)) --watch >$$.out 2>\($0).err")
      }
      defer { for watcher in watchers { watcher.end(with: SIGKILL) } }
      try outlines[0].expand(["1"])
      try waitUntil { try outlines[1].refresh().count == 4 }

      #expect(hub.stop() == 0)
      try outlines[1].expand(["2"])
      try waitUntil { hub.shell.text(of: "q.err").contains("still watching") }
      try hub.start()
      try waitUntil { try outlines[0].refresh().count == 5 }

      _ = try hub.shell.lines("espalier-hub token revoke ana --db '\(hub.database)'")
      try waitUntil { !watchers.contains(where: \.isRunning) }
      #expect(watchers.map(\.terminationStatus) == [1, 1])
      #expect(hub.shell.text(of: "p.err").contains("revoked"))
    }

    @Test(.timeLimit(.minutes(2))) func theLibrarySignalsAnOutlineAndStopsWhenCancelled()
      async throws
    {
      let hub = try RunningHub()
      let stores = try ["p", "q"].map(hub.device)
      let client = try hub.client()
      let watches = stores.map { store in
        Task { try await store.user(named: "ana").keepInSync(with: client) }
      }
      let outline = try stores[1].user(named: "ana").tree().outline()
      let signals = outline.refreshSignals()
      try stores[0].user(named: "ana").tree().outline().expand(["1"])
      for await _ in signals { break }
      #expect(try outline.refresh().inserted == [1..<3])
      for watch in watches {
        watch.cancel()
        let error =
          switch await watch.result {
          case .failure(let error): error
          }
        #expect(error is CancellationError)
      }
    }

    @Test(arguments: BackEnd.allCases) func nothingThatWasAcknowledgedIsLostToAKill(
      backEnd: BackEnd
    ) throws {
      let hub = try RunningHub("--max-rate 100000", on: backEnd)
      var acknowledged: [String] = []
      for round in 0..<4 {
        let cursor = try hub.end()
        let nodes = (0..<40).map { "n\(round)-\($0)" }
        let sockets = try nodes.map {
          try hub.send("POST /v1/sync", body: RunningHub.push([$0], cursor: cursor))
        }
        let early = sockets[round * 5].receive()
        hub.stop(SIGKILL)
        let responses = sockets.indices.map { $0 == round * 5 ? early : sockets[$0].receive() }
        acknowledged += zip(nodes, responses).filter {
          $1.contains(#""more":false,"restarted":false"#)
        }.map(\.0)
        try hub.start()
      }
      let stored = try hub.send("POST /v1/sync", body: RunningHub.push([])).receive()
      #expect(acknowledged.count >= 4)
      #expect(acknowledged.allSatisfy { stored.contains("\"\($0)\"") })
      #expect(try hub.inspect("espalier check --db hub.db") == ["ok"])
    }

    @Test(arguments: [true, false])
    func devicesRefillAHubThatWasRestoredOrWiped(isRestored: Bool) async throws {
      let hub = try RunningHub()
      let first = try hub.device("p")
      let second = try hub.device("q")
      try first.user(named: "ana").tree().outline().expand(["1"])
      try await first.user(named: "ana").sync(with: hub.client())
      _ = try hub.shell.lines("espalier backup old.db --db hub.db")
      try first.user(named: "ana").tree().outline().expand(["11", "2"])
      try await first.user(named: "ana").sync(with: hub.client())

      hub.stop()
      _ = try hub.shell.lines(isRestored ? "espalier restore old.db --db hub.db" : "rm hub.db*")
      if !isRestored { try hub.createToken(for: "ana") }
      try hub.start()
      for device in [first, second] { try await device.user(named: "ana").sync(with: hub.client()) }
      #expect(try second.user(named: "ana").tree().outline().ids() == "1 11 111 12 2 21")
    }

    @Test(arguments: ["--max-batch 7", "--max-body 1500"])
    func aClientFitsItsBatchesToTheHub(limit: String) async throws {
      let hub = try RunningHub(limit)
      let stores = try ["p", "q"].map { try Store(path: hub.shell.sandbox.path("\($0).db")) }
      var builder = TreeSource.Builder()
      let ids = (0..<60).map { NodeID("\u{FEFF}\"/é\0\n🌳\($0)") }
      for id in ids { try builder.add(id, name: "") }
      let source = try builder.build()
      for store in stores { try store.defaultUser.tree().import(source) }
      try stores[0].user(named: "ana").tree().outline().select(ids)
      #expect(try await stores[0].user(named: "ana").sync(with: hub.client()).sent == 120)
      try await stores[1].user(named: "ana").sync(with: hub.client())
      #expect(try stores[1].user(named: "ana").tree().outline().selectedCount() == 60)
    }

    @Test(arguments: [SIGINT, SIGTERM, SIGHUP])
    func aWatchEndsByItsSignalWithTheStoreInOneFile(signal: Int32) throws {
      let hub = try RunningHub()
      _ = try hub.shell.lines("espalier import zoo.csv --db p.db")
      let watch = try hub.shell.start("\(hub.syncCommand("p")) --watch > watch.out")
      defer { watch.end(with: SIGKILL) }
      try waitUntil { hub.shell.text(of: "watch.out").contains("sent: 0") }
      _ = try hub.shell.lines("espalier expand 1 --db p.db --user ana")
      try waitUntil { hub.shell.text(of: "watch.out").contains("sent: 1") }
      #expect(watch.end(with: signal) == signal)
      #expect(hub.stop(signal) == 0)
      #expect(
        try hub.shell.lines("ls *.db*; espalier count --db p.db --user ana") == [
          "hub.db", "p.db", "4",
        ])
    }

    @Test func aPrivateAuthorityIsTrustedOnlyWhenItIsNamed() throws {
      let hub = try RunningHub()
      _ = try hub.shell.lines(
        """
        espalier import zoo.csv --db p.db
        key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
        for ca in ca other; do openssl req -x509 $key -subj /CN=$ca -keyout $ca.key -out $ca.pem; done
        openssl req -x509 $key -subj /CN=hub -CA ca.pem -CAkey ca.key -keyout hub.key -out hub.pem \\
          -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE
        """)
      let proxy = try hub.shell.start(
        "socat -d -d OPENSSL-LISTEN:0,bind=127.0.0.1,fork,cert=hub.pem,key=hub.key,verify=0 TCP:127.0.0.1:\(hub.port) 2> proxy.log"
      )
      defer { proxy.end(with: SIGKILL) }
      let listening = /listening on .*:(\d+)\n/
      try waitUntil { hub.shell.text(of: "proxy.log").contains(listening) }
      let port = try #require(hub.shell.text(of: "proxy.log").firstMatch(of: listening)).1
      let sync = "espalier sync --db p.db --user ana --token-file ana.token https://"
      for (rest, cause) in [
        ("127.0.0.1:\(port)", "--ca-file"),
        ("127.0.0.1:\(port) --ca-file other.pem", "certificate"),
        (
          "127.0.0.1:\(port) --ca-file ca.key",
          "CERTIFICATE-----; give the authority's own certificate with --ca-file"
        ),
        ("localhost:\(port) --ca-file ca.pem", "localhost"),
      ] {
        let outcome = try hub.shell.run(sync + rest)
        #expect(outcome.status == 1, "\(outcome)")
        #expect(outcome.errors.contains(cause), "\(outcome)")
      }
      #expect(
        try hub.shell.lines(sync + "127.0.0.1:\(port) --ca-file ca.pem") == ["sent: 0, received: 0"]
      )
    }
  }
#endif
