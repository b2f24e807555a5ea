#if Hub
  import Espalier
  import EspalierHTTP
  import Foundation
  import TestSupport
  import Testing

  /// A hub that takes signed tokens. The `jose` command makes the keys and signs.
  struct SignInTests {
    private let shell: Shell

    init() throws {
      shell = try Shell()
      _ = try shell.lines(
        """
        set -e
        key() { jose jwk gen -i "{\\"alg\\":\\"$2\\",\\"kid\\":\\"$3\\"}" -o $1.jwk; }
        key ec ES256 ec; key rsa RS256 rsa; key next ES256 next; key forged ES256 ec; key hmac HS256 ec; key wide ES384 wide
        jose jwk pub -s -i ec.jwk -i rsa.jwk -i wide.jwk -o jwks.json
        """)
    }

    private func start(on backEnd: BackEnd = .sqlite, keys: String = "jwks.json") throws
      -> RunningHub
    {
      try RunningHub(
        "--jwks \(keys) --issuer https://id.example.org --audience notes",
        database: backEnd.newLocation(in: shell.sandbox), in: shell)
    }

    /// Signs Cy's claims, with some changed. An empty value leaves one out.
    private func token(
      _ changes: [String: String] = [:], key: String = "ec", id: String? = nil, lasting: Int = 600
    ) throws -> String {
      let usual = [
        "iss": #""https://id.example.org""#, "aud": #"["other","notes"]"#, "sub": #""cy""#,
        "exp": "\(Int(Date().timeIntervalSince1970) + lasting)", "jti": #""\#(UUID())""#,
      ]
      let claims = usual.merging(changes) { $1 }.filter { !$1.isEmpty }.map { #""\#($0)":\#($1)"# }
      return try shell.lines(
        """
        echo '{\(claims.joined(separator: ","))}' |
          jose jws sig -I - -k \(key).jwk -s '{"protected":{"kid":"\(id ?? key)"}}' -c
        """)[0]
    }

    private func outcome(of token: String, on hub: RunningHub) throws -> String {
      try hub.send("GET /v1/account", token: token).receive().outcome
    }

    @Test func onlyAGoodTokenGetsInAndNoneReachesTheLog() throws {
      let hub = try start()
      let good = try [token(), token(["aud": #""notes""#], key: "rsa"), hub.token()]
      for token in good { #expect(try outcome(of: token, on: hub) == "200") }

      let parts = good[0].split(separator: ".")
      let none = try shell.lines(#"printf '{"alg":"none"}' | jose b64 enc -I -"#)[0]
      let now = Int(Date().timeIntervalSince1970)
      let bad = try [
        "\(none).\(parts[1]).", "\(parts[0]).\(parts[1]).", "\(parts[0]).\(parts[1])", "a.b.c",
        "..",
        "\(parts[0]).\(token(["sub": #""ana""#]).split(separator: ".")[1]).\(parts[2])",
        token(lasting: -1), token(["exp": ""]), token(["exp": #""soon""#]),
        token(["nbf": "\(now + 60)"]),
        token(["iss": #""https://id.example.org/""#]), token(["iss": ""]),
        token(["aud": #""other""#]),
        token(["aud": ""]), token(["sub": ""]), token(["sub": #""""#]),
        token(key: "forged", id: "ec"),
        token(key: "hmac", id: "ec"), token(key: "wide"), token(key: "next"),
        token(key: "rsa", id: "ec"),
      ]
      for (index, token) in bad.enumerated() {
        #expect(try outcome(of: token, on: hub) == "401 badSignedToken", "\(index)")
      }
      #expect(try outcome(of: token(["exp": "1e300", "iat": "-1e300"]), on: hub) == "200")
      hub.stop()
      #expect(!hub.log.contains("eyJ"))
      #expect(try shell.run("grep -c eyJ hub.db").output == "0\n")
    }

    @Test(arguments: BackEnd.allCases) func aSignedInUserIsKnownAndCanSignOutAndGo(backEnd: BackEnd)
      async throws
    {
      let hub = try start(on: backEnd)
      let url = try #require(URL(string: hub.url))
      let tokens = try [token(lasting: -1), token(), token(), token()]
      let asked = Locked(0)
      let client = try HubClient(url: url) {
        asked.withLock { count in
          count += 1
          return tokens[count - 1]
        }
      }
      #expect(try await client.account().user == "cy")
      #expect(
        try shell.lines("espalier-hub user list --db '\(hub.database)'") == ["ana", "bob", "cy"])

      try await client.revokeToken()
      await #expect(throws: EspalierError.self) { try await client.account() }
      #expect(asked.withLock { $0 } == 2)
      // Another hub has no memory of it.
      let twin = try hub.twin("--jwks jwks.json --issuer https://id.example.org --audience notes")
      #expect(try outcome(of: tokens[1], on: twin) == "401 badSignedToken")

      let waiting = try twin.send("GET /v1/wait?cursor=0-0", token: tokens[2])
      try waitUntil {
        try shell.lines("espalier-hub token list --user cy --db '\(hub.database)'").count == 1
      }
      try await HubClient(url: url, token: tokens[3]).deleteAccount()
      #expect(waiting.receive().outcome.hasPrefix("401"))
      for token in tokens { #expect(try outcome(of: token, on: hub).hasPrefix("401")) }
      #expect(try shell.lines("espalier-hub user list --db '\(hub.database)'") == ["ana", "bob"])
    }

    @Test(arguments: BackEnd.allCases) func aWaitEndsWhenItsTokenDoes(backEnd: BackEnd) throws {
      let hub = try start(on: backEnd)
      let created = try shell.lines(
        "espalier-hub token create ana --expires 3s --json --db '\(hub.database)'")[0]
      let own = try #require(
        created.firstMatch(of: /\{"token":"(\w+)","id":"\w{8}","expires":"20.*Z"\}/)
      ).1
      try shell.sandbox.write("short.jwt", token(lasting: 3))
      _ = try shell.lines("espalier remote add \(hub.url) --token-file short.jwt")
      let waits = try [String(own), shell.text(of: "short.jwt")].map {
        try hub.send("GET /v1/wait?cursor=0-0&timeout=120", token: $0)
      }
      #expect(waits.map { $0.receive().outcome } == ["401 badToken", "401 badSignedToken"])
      #expect(try shell.lines("espalier remote remove origin --revoke") == ["removed origin"])
    }

    @Test func keysRotateAndUnknownOnesDoNotFloodTheIssuer() throws {
      let issuer = try Socket.listening()
      let fetches = Locked(0)
      Thread.detachNewThread { [shell, weak issuer] in
        while let issuer {
          guard let client = try? issuer.accepted() else { continue }
          _ = client.receive(through: "\r\n\r\n")
          fetches.withLock { $0 += 1 }
          client.send("HTTP/1.0 200 OK\r\n\r\n" + shell.text(of: "jwks.json"))
        }
      }
      let hub = try start(keys: "http://127.0.0.1:\(issuer.port)/jwks")
      let old = try token()
      let unknown = try token(key: "forged", id: "unknown")
      #expect(try outcome(of: old, on: hub) == "200")
      _ = try shell.lines("jose jwk pub -s -i next.jwk -o jwks.json")
      let start = ContinuousClock.now
      #expect(try outcome(of: token(key: "next"), on: hub) == "200")
      for token in [old] + Array(repeating: unknown, count: 50) {
        #expect(try outcome(of: token, on: hub) == "401 badSignedToken")
      }
      #expect(fetches.withLock { $0 } <= 2 + Int(start.duration(to: .now) / .seconds(5)))
    }

    @Test func aRevocationOutlastsARestore() async throws {
      let hub = try start()
      let token = try token()
      _ = try shell.lines("espalier backup monday.db --db hub.db")
      try await HubClient(url: #require(URL(string: hub.url)), token: token).revokeToken()
      hub.stop()
      _ = try shell.lines("espalier restore monday.db --db hub.db")
      try hub.start()
      #expect(try outcome(of: token, on: hub) == "401 badSignedToken")
    }

    @Test func aHubDoesNotStartWithKeysThatItCannotTrust() throws {
      try shell.sandbox.write("none.json", #"{"keys":[]}"#)
      let causes = [
        "jwks.json --issuer i": "go together", "missing.json --issuer i --audience a": "--jwks",
        "zoo.csv --issuer i --audience a": "no JWKS", "none.json --issuer i --audience a": "no key",
        "http://id.example.org/jwks --issuer i --audience a": "https://",
      ]
      for (options, cause) in causes {
        let outcome = try shell.run(
          "timeout 20 espalier-hub serve --db new.db --listen 127.0.0.1:0 --jwks \(options)")
        #expect(outcome.errors.contains(cause), "\(outcome)")
      }
      #expect(shell.text(of: "new.db").isEmpty)
    }
  }
#endif
