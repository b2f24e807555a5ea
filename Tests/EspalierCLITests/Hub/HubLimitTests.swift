#if Hub
  import EspalierSQLite
  import Foundation
  import TestSupport
  import Testing

  @Suite(.serialized) struct HubLimitTests {
    @Test(arguments: BackEnd.allCases) func eachBadRequestGetsItsStatusAndAJSONError(
      backEnd: BackEnd
    ) throws {
      let hub = try RunningHub("--max-body 2000 --max-batch 3 --max-wait 5", on: backEnd)
      let push = RunningHub.push(["a"])
      let cases = [
        ("GET /health", "", "200"), ("GET /v1/sync", "", "405 wrongMethod"),
        ("PATCH /health", "", "405 wrongMethod"),
        ("POST /v1/sync", "", "400 badRequest"),
        ("POST /v1/sync", String(push.dropLast()), "400 badRequest"),
        ("POST /v1/sync", #"{"\ud800":1,"\x":"\ud800"}"#, "400 badRequest"),
        ("POST /v1/sync", String(repeating: "[", count: 1_900), "400 badRequest"),
        ("POST /v1/sync", push.replacing("open", with: "ajar"), "400 badRequest"),
        (
          "POST /v1/sync", push.replacing("\"7\"", with: "\"4611686018427387903\""),
          "400 badRequest"
        ),
        ("POST /v1/sync", #"{"version":2}"#, "400 unknownVersion"),
        ("POST /v1/sync", RunningHub.push(["a", "b", "c", "d"]), "413 batchTooLarge"),
        (
          "POST /v1/sync", push.padding(toLength: 2_001, withPad: " ", startingAt: 0),
          "413 bodyTooLarge"
        ),
        ("GET /v1/wait?cursor=0-0&timeout=6", "", "400 waitTooLong"),
        ("GET /v1/wait?cursor=%zz", "", "400 badRequest"),
        ("GET /v1/wait?cursor=0-0&timeout=0", "", "200"),
        ("GET /health HTTP/1.1\r\nno colon\r\n", "", "400 badRequest"),
      ]
      for (line, body, outcome) in cases {
        #expect(
          try hub.send(line, body: body).receive().outcome == outcome, "\(line) \(body.prefix(80))")
      }
      #expect(try hub.inspect("espalier changes --db hub.db --user ana").count == 1)
      let largest = RunningHub.push(["a", "b", "c"]).padding(
        toLength: 2_000, withPad: " ", startingAt: 0)
      #expect(try hub.send("POST /v1/sync", body: largest).receive().outcome == "200")
    }

    @Test(arguments: BackEnd.allCases) func quotasRefuseOnlyWhatWouldGrowPastThem(backEnd: BackEnd)
      throws
    {
      let hub = try RunningHub("--max-marks 3 --max-trees 1", on: backEnd)
      let everything = RunningHub.push(["x"]).replacing("\"x\",\"flag", with: "null,\"flag")
        .replacing("self", with: "below").replacing("\"7\"", with: "\"9\"")
      let outcomes = try [
        RunningHub.push(["a"]), RunningHub.push(["a"], tree: "other"), RunningHub.push(["b", "c"]),
        RunningHub.push(["d"]),
        RunningHub.push(["a"]).replacing("\"7\"", with: "\"8\""), everything,
        RunningHub.push(["d"]).replacing("\"7\"", with: "\"10\""),
      ].map { try hub.send("POST /v1/sync", body: $0).receive().outcome }
      #expect(
        outcomes == ["200", "507 quotaExceeded", "200", "507 quotaExceeded", "200", "200", "200"])
    }

    @Test(arguments: BackEnd.allCases) func oneUsersRateLeavesOthersAlone(backEnd: BackEnd) throws {
      let hub = try RunningHub("--max-rate 1", on: backEnd)
      var response = ""
      try waitUntil {
        response = try hub.send("GET /v1/wait?cursor=x").receive()
        return response.outcome != "200"
      }
      #expect(response.outcome == "429 tooManyRequests")
      #expect(response.contains("Retry-After: "))
      #expect(
        try hub.send("GET /v1/wait?cursor=x", token: hub.token("bob")).receive().outcome == "200")
    }

    @Test func slowClientsHoldUpNobodyAndAreSentAway() throws {
      let hub = try RunningHub("--max-idle 2")
      let silent = try Socket(connectingTo: hub.port)
      let slow = try Socket(connectingTo: hub.port)
      slow.send("POST /v1/sync HTTP/1.1\r\nContent-Length: 99\r\n\r\n{")
      let waiting = try hub.send("GET /v1/wait?cursor=0-0")
      #expect(try hub.send("GET /health").receive().outcome == "200")
      #expect(slow.receive().outcome == "408 requestTimeout")
      #expect(silent.receive().isEmpty)
      // A wait is not idle.
      #expect(
        try hub.send("POST /v1/sync", body: RunningHub.push(["a"])).receive().outcome == "200")
      #expect(waiting.receive().contains(#""changed":true"#))
    }

    @Test func aClientThatNeverReadsHoldsUpNobody() throws {
      let hub = try RunningHub()
      let nodes = (0..<500).map { String(repeating: "n", count: 4_000) + "\($0)" }
      #expect(
        try hub.send("POST /v1/sync", body: RunningHub.push(nodes)).receive().outcome == "200")
      let deaf = try (0..<6).map { _ in try hub.send("POST /v1/sync", body: RunningHub.push([])) }
      #expect(
        try hub.send(
          "POST /v1/sync", body: RunningHub.push(["a"], user: "bob"), token: hub.token("bob")
        ).receive().outcome == "200")
      #expect(deaf[0].receive().utf8.count > 2_000_000)
    }

    @Test func whatOneUserLeavesUnreadIsCappedAndFreed() throws {
      let hub = try RunningHub("--max-unread 40000000")
      // Each byte is escaped as six, so that the answer is far more than the sockets can hold.
      let nodes = (0..<250).map { String(repeating: #"\u0001"#, count: 4_000) + "\($0)" }
      func push(_ nodes: [String], as user: String) throws -> Socket {
        try hub.send(
          "POST /v1/sync", body: RunningHub.push(nodes, user: user), token: hub.token(user))
      }
      for user in ["ana", "bob"] { #expect(try push(nodes, as: user).receive().outcome == "200") }
      let deaf = try (0..<6).map { _ in try push([], as: "ana") }
      try waitUntil { hub.log.ranges(of: "/v1/sync").count == 8 }
      #expect(hub.log.ranges(of: " 503 ").count == 4)
      #expect(try push([], as: "bob").receive().outcome == "200")
      for socket in deaf { _ = socket.receive() }
      try waitUntil { try push([], as: "ana").receive().outcome == "200" }
    }

    @Test func connectionsAreLimitedAndFreedWhenAWaitIsAbandoned() throws {
      let hub = try RunningHub("--max-connections 2")
      let waiting = try (0..<2).map { _ in try hub.send("GET /v1/wait?cursor=0-0&timeout=120") }
      #expect(try hub.send("GET /health").receive().outcome == "503 tooManyConnections")
      waiting[0].shutDown()
      try waitUntil { try hub.send("GET /health").receive().outcome == "200" }
      #expect(hub.stop() == 0)
      #expect(waiting[1].receive().outcome == "503 stopping")
      #expect(try hub.shell.lines("ls hub.db*") == ["hub.db"])
    }

    @Test func inputThatNeverMakesARequestIsBounded() throws {
      let hub = try RunningHub("--max-body 2000")
      let chunked = try Socket(connectingTo: hub.port)
      let expecting = try Socket(connectingTo: hub.port)
      chunked.send(
        "POST /v1/sync HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
          + String(repeating: "1", count: 200_000))
      expecting.send(
        "POST /v1/sync HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 9000\r\n\r\n")
      #expect(
        [chunked, expecting].map { $0.receive().outcome } == [
          "413 bodyTooLarge", "413 bodyTooLarge",
        ])
      #expect(
        try hub.send("POST /v1/sync", body: String(repeating: " ", count: 9_000_000)).receive()
          .outcome == "413 bodyTooLarge")
    }

    @Test func aStoreThatIsLockedOrGoneTakesNoPush() throws {
      let hub = try RunningHub()
      let other = try Connection(
        path: hub.shell.sandbox.path("hub.db"), mode: .readWrite, busyTimeout: .seconds(30))
      #expect(
        try other.write {
          try hub.send("POST /v1/sync", body: RunningHub.push(["a"])).receive().outcome
        } == "503 busy")
      _ = try hub.shell.lines("rm hub.db*")
      #expect(
        try hub.send("POST /v1/sync", body: RunningHub.push(["a"])).receive().outcome
          == "500 storeFailed")
      #expect(try hub.send("GET /health").receive().outcome == "500 storeFailed")
    }

    @Test func aHubThatCannotStartSaysWhy() throws {
      let hub = try RunningHub()
      let taken = try hub.shell.run(
        "espalier-hub serve --db new.db --listen 127.0.0.1:\(hub.port) || ls new.db")
      #expect(taken.errors.contains("already in use"))
      #expect(taken.output.isEmpty)
      for options in [
        "--db new.db --listen 7420", "--db new.db --max-rate 0", "--listen 127.0.0.1:0",
      ] {
        #expect(try hub.shell.run("espalier-hub serve \(options)").status == 2)
      }
    }
  }
#endif
