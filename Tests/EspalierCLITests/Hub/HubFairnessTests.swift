#if Hub
  import Foundation
  import TestSupport
  import Testing

  /// What one user can take of a hub, and what is left for the others.
  @Suite(.serialized) struct HubFairnessTests {
    private func push(as user: String, to hub: RunningHub) throws -> String {
      try hub.send("POST /v1/sync", body: RunningHub.push([], user: user), token: hub.token(user))
        .receive().outcome
    }

    private func waitForTrees(padding: Int = 0) -> String {
      #"{"version":1,"id":"x","user":"ana","action":"wait","cursor":"0-0","digest":"0-0"}"#
        + String(repeating: " ", count: padding)
    }

    @Test(arguments: BackEnd.allCases, [false, true]) func oneUsersWaitsTakeAQuarter(
      backEnd: BackEnd, waitsForTrees: Bool
    ) throws {
      let hub = try RunningHub("--max-connections 40", on: backEnd)
      let waits = try (0..<40).map { _ in
        try waitsForTrees
          ? hub.send("POST /v1/trees/wait", body: waitForTrees())
          : hub.send("GET /v1/wait?cursor=0-0&timeout=120")
      }
      try waitUntil { hub.log.ranges(of: " 429 ").count == 30 }
      #expect(try push(as: "bob", to: hub) == "200")
      #expect(
        try hub.send("POST /v1/sync", body: RunningHub.push(["a"])).receive().outcome == "200")
      let outcomes = waits.map { $0.receive().outcome }
      #expect(outcomes.count { $0 == "200" } == 10)
      #expect(outcomes.count { $0 == "429 tooManyConnections" } == 30)
    }

    @Test func oneUsersIdleConnectionsTakeAQuarterAndAreGivenBack() throws {
      let hub = try RunningHub("--max-connections 40")
      var kept: [Socket] = []
      let all = try (0..<40).map { _ in
        let socket = try hub.send("POST /v1/sync", body: RunningHub.push([]))
        let response = socket.receive()
        #expect(response.outcome == "200")
        if response.contains("Connection: keep-alive") { kept.append(socket) }
        return socket
      }
      #expect(kept.count == 10)
      #expect(try push(as: "bob", to: hub) == "200")
      for socket in all { socket.shutDown() }
      try waitUntil { try hub.send("GET /v1/wait?cursor=x").receive().outcome == "200" }
    }

    @Test func oneUsersWaitsHoldAQuarterOfTheRoomForRequests() throws {
      let hub = try RunningHub()
      let body = waitForTrees(padding: 8_000_000)
      let waits = try (0..<10).map { _ in try hub.send("POST /v1/trees/wait", body: body) }
      try waitUntil { hub.log.contains(" 429 ") }
      hub.stop()
      #expect(waits.count { $0.receive().outcome == "429 tooManyRequests" } == 1)
    }

    /// The log has the answers in their order.
    @Test func anothersWaitIsAnsweredAmidOneUsersMany() throws {
      let hub = try RunningHub()
      let body = waitForTrees()
      let waits = try (0..<400).map { _ in try hub.send("POST /v1/trees/wait", body: body) }
      // One that has something to hear at once is behind all the others.
      _ = try hub.send("POST /v1/trees/wait", body: body.replacing("0-0", with: "x")).receive()
      // On one connection, Bob's wait is read just as the push that ends all of Ana's is answered.
      let both = try Socket(connectingTo: hub.port)
      both.send(
        hub.request("POST /v1/sync", body: RunningHub.push(["a"]))
          + hub.request("GET /v1/wait?cursor=x", token: hub.token("bob")))
      #expect(both.receive(through: "\"cursor\":\"0-0\"}\n").contains(#""changed":true"#))
      for wait in waits { #expect(wait.receive().outcome == "200") }
      hub.stop()
      #expect(hub.log.split(separator: "\n").last?.contains("/v1/trees/wait") == true)
    }
  }
#endif
