#if Hub
  import Foundation
  import TestSupport
  import Testing

  @Suite(.serialized) struct HubHTTPTests {
    @Test func whatHTTPAllowsIsTakenAndWhatItForbidsIsRefused() throws {
      let hub = try RunningHub()
      let push = RunningHub.push([])
      let host = "Host: hub\r\n"
      let post = "POST /v1/sync HTTP/1.1\r\n\(host)authorization:  bearer \(hub.token()) \r\n"
      let chunks =
        "1;a=b\r\n{\r\n\(String(push.count - 1, radix: 16));c\r\n\(push.dropFirst())\r\n0\r\nTrailer: x\r\n\r\n"
      for (request, outcome) in [
        ("\r\nGET /health HTTP/1.1\r\n\(host)\r\n", "200"), ("GET /health HTTP/1.0\r\n\r\n", "200"),
        ("GET http://hub/health?x HTTP/1.1\r\n\(host)\r\n", "200"),
        (post + "Transfer-Encoding: chunked\r\n\r\n" + chunks, "200"),
        (
          post + "Connection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: \(push.count)\r\n\r\n"
            + push, "200"
        ),
        ("GET /health?\(String(repeating: "x", count: 32_000)) HTTP/1.1\r\n\(host)\r\n", "200"),
        (
          "GET /health?\(String(repeating: "x", count: 33_000)) HTTP/1.1\r\n\(host)\r\n",
          "400 badRequest"
        ),
        ("GET /health HTTP/1.1\r\n\r\n", "400 badRequest"),
        ("GET /health HTTP/1.1\r\n\(host)\(host)\r\n", "400 badRequest"),
        (
          post + "Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n" + chunks,
          "400 badRequest"
        ),
        (post + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n{}", "400 badRequest"),
        (post + "Transfer-Encoding: gzip, chunked\r\n\r\n" + chunks, "400 badRequest"),
        (
          post + "Transfer-Encoding: chunked\r\n\r\n" + chunks.replacing("{\r\n", with: "{XX"),
          "400 badRequest"
        ),
        ("OPTIONS * HTTP/1.1\r\n\(host)\r\n", "404 notFound"),
      ] {
        let socket = try Socket(connectingTo: hub.port)
        socket.send(request)
        let response = socket.receive()
        #expect(response.outcome == outcome, "\(request.prefix(200))")
        #expect(response.contains(/Date: \w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT/))
      }
    }

    @Test func requestsSentAheadAreAnsweredInOrderAndABodyIsAskedFor() throws {
      let hub = try RunningHub()
      let socket = try Socket(connectingTo: hub.port)
      socket.send(
        String(repeating: "HEAD /health HTTP/1.1\r\nHost: hub\r\n\r\n", count: 300)
          + "POST /v1/sync HTTP/1.1\r\nHost: hub\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n"
      )
      let heads = socket.receive(through: "Continue\r\n\r\n")
      #expect(heads.ranges(of: "200 OK").count == 300)
      #expect(!heads.contains("{"))
      socket.send("{}")
      #expect(socket.receive().outcome == "401 noToken")
    }

    @Test(arguments: BackEnd.allCases) func gzipGoesBothWaysAndIsBoundedAsItUnpacks(
      backEnd: BackEnd
    ) throws {
      let hub = try RunningHub("--max-body 100000", on: backEnd)
      try hub.shell.sandbox.write("push", RunningHub.push((0..<200).map(String.init)))
      try hub.shell.sandbox.write("pull", RunningHub.push([]))
      let lines = try hub.shell.lines(
        """
        post() { curl -s -o answer -w '%{http_code} %header{content-encoding}.\\n' -H "Authorization: Bearer $(cat ana.token)" --data-binary @- \(hub.url)/v1/sync "$@"; }
        packed() { post -H "Content-Encoding: ${1:-gzip}"; }
        (head -c 99 push | gzip; tail -c +100 push | gzip) | packed
        head -c 50000000 /dev/zero | gzip | packed; gzip < pull | head -c 40 | packed; packed < pull; packed br < pull
        post -H 'Accept-Encoding: br, gzip;q=0.5' < pull; gunzip < answer | grep -o '"node"' | wc -l
        post -H 'Accept-Encoding: gzip;q=0' < pull; post < pull
        """)
      #expect(
        lines == [
          "200 .", "413 .", "400 .", "400 .", "415 .", "200 gzip.", "200", "200 .", "200 .",
        ])
    }

    @Test func onlyTheNamedOriginsAreLetIn() throws {
      let closed = try RunningHub()
      let open = try closed.twin(
        "--allow-origin HTTPS://App.example:443/ --allow-origin http://localhost:8000 --max-body 9")
      func ask(_ hub: RunningHub, _ method: String, from origin: String, length: Int = 0) throws
        -> String
      {
        let socket = try Socket(connectingTo: hub.port)
        socket.send(
          "\(method) /v1/sync HTTP/1.1\r\nHost: hub\r\nConnection: close\r\nOrigin: \(origin)\r\nAccess-Control-Request-Method: POST\r\nContent-Length: \(length)\r\n\r\n"
        )
        let response = socket.receive()
        return response.outcome
          + (response.contains("Access-Control-Allow-Origin: \(origin)\r\n") ? " shown" : "")
      }
      #expect(try ask(closed, "OPTIONS", from: "https://app.example") == "403 wrongOrigin")
      #expect(try ask(closed, "POST", from: "https://app.example") == "401 noToken")
      for origin in ["https://app.example", "http://localhost:8000"] {
        #expect(try ask(open, "OPTIONS", from: origin) == "204 shown")
        #expect(try ask(open, "POST", from: origin) == "401 noToken shown")
        #expect(try ask(open, "POST", from: origin, length: 10) == "413 bodyTooLarge shown")
      }
      for origin in ["http://app.example", "https://app.example.org", "null", "*"] {
        #expect(try ask(open, "OPTIONS", from: origin) == "403 wrongOrigin")
      }
      for origin in ["app.example", "https://app.example/page", "https://a,https://b"] {
        #expect(
          try closed.shell.run("espalier-hub serve --db hub.db --allow-origin \(origin)").status
            == 2)
      }
    }

    @Test func metricsHaveAnAddressOfTheirOwn() throws {
      let hub = try RunningHub("--metrics 127.0.0.1:0")
      #expect(
        try hub.send("POST /v1/sync", body: RunningHub.push(["a", "b"])).receive().outcome == "200")
      #expect(try hub.send("GET /metrics").receive().outcome == "404 notFound")
      let waiting = try hub.send("GET /v1/wait?cursor=\(hub.end())")
      var lines: [String] = []
      try waitUntil {
        lines = try hub.shell.lines("curl -s \(hub.output.split(separator: " ").last ?? "")")
        return lines.contains("espalier_hub_waiting_requests 1")
      }
      for line in [
        #"espalier_hub_requests_total{route="/v1/sync",status="200"} 1"#,
        #"espalier_hub_requests_total{route="-",status="404"} 1"#,
        #"espalier_hub_commit_duration_seconds_bucket{le="+Inf"} 1"#,
        "espalier_hub_changes_received_total 2", "espalier_hub_database_up 1",
      ] { #expect(lines.contains(line)) }
      #expect(hub.stop() == 0)
      #expect(waiting.receive().outcome == "503 stopping")
    }
  }
#endif
