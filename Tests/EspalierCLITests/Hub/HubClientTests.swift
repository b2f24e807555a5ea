import Espalier
import Foundation
import TestSupport
import Testing

@testable import EspalierHTTP

@Suite(.serialized) struct HubClientTests {
  /// Answers each request alike, and counts them.
  private final class Mock: @unchecked Sendable {
    private let listener: Socket
    private let lock = NSLock()
    private var count = 0

    init(_ head: @escaping @Sendable (_ port: Int) -> String, body: String = "", cutAt: Int = .max)
      throws
    {
      listener = try Socket.listening()
      Thread.detachNewThread { [weak self, listener] in
        while let client = try? listener.accepted() {
          _ = client.receive(through: "}")
          self?.lock.withLock { self?.count += 1 }
          let response =
            "HTTP/1.1 \(head(listener.port))\r\nConnection: close\r\nContent-Length: \(body.utf8.count)\r\n\r\n\(body)"
          client.send(String(decoding: response.utf8.prefix(cutAt), as: UTF8.self))
        }
      }
    }

    deinit {
      listener.shutDown()
    }

    var port: Int { listener.port }
    var requests: Int { lock.withLock { count } }

    func client() throws -> HubClient {
      try HubClient(
        url: #require(URL(string: "http://127.0.0.1:\(listener.port)")), token: "secret")
    }
  }

  /// Making a client connects to nothing.
  @Test(arguments: [
    ("http://127.0.0.1:1", true), ("http://localhost/hub/", true), ("http://[::1]:1", true),
    ("https://hub.invalid", true),
    ("http://hub.invalid", false), ("http://127.0.0.1.invalid", false), ("ftp://localhost", false),
    ("https://ana:pw@hub.invalid", false),
  ])
  func aTokenTravelsOnlyWhereItIsSafe(text: String, isAllowed: Bool) throws {
    let url = try #require(URL(string: text))
    #expect((refusal { try HubClient(url: url, token: "secret") } == nil) == isAllowed)
  }

  @Test func plainHTTPCanBeAllowedButNoMalformedToken() throws {
    var options = HubClient.Options()
    options.allowsPlainHTTP = true
    let url = try #require(URL(string: "http://hub.invalid"))
    #expect(refusal { try HubClient(url: url, token: "secret", options: options) } == nil)
    #expect(
      refusal { try HubClient(url: url, token: "a\r\nb", options: options) }?.code == .unauthorized)
  }

  /// `127.1` is this machine too, under a name that the client takes for another's.
  @Test(arguments: ["127.0.0.1", "127.1"], ["http_proxy", "all_proxy", "ALL_PROXY"])
  func aTokenInPlainHTTPPassesNoProxy(host: String, variable: String) throws {
    let hub = try Mock { _ in "401 No" }
    let proxy = try Mock { _ in "401 No" }
    try Shell().run(
      """
      espalier import zoo.csv
      export ESPALIER_TOKEN=secret \(variable)=http://127.0.0.1:\(proxy.port)
      espalier sync http://\(host):\(hub.port) --allow-http
      """)
    #expect(proxy.requests == 0)
    #expect(hub.requests == 1)
  }

  @Test func aPrintedClientShowsNoToken() throws {
    let client = try HubClient(url: #require(URL(string: "https://hub.invalid")), token: "secret")
    var text = "\(client) \(String(reflecting: client))"
    dump(client, to: &text)
    #expect(text.contains("hub.invalid"))
    #expect(!text.contains("secret"))
  }

  /// The codes are those that `URLSession` gives on Apple's platforms.
  @Test(arguments: [
    (-1_022, nil, false, true), (-1_200, -9_802, true, true), (-1_200, -9_886, true, true),
    (-1_200, -9_802, false, false), (-1_200, -9_806, true, false), (-1_009, nil, true, false),
  ])
  func appTransportSecurityIsToldFromAFailureThatMayPass(
    code: Int, status: Int?, isHub: Bool, isRefusal: Bool
  ) throws {
    let details: [String: Any] = status.map { ["_kCFStreamErrorCodeKey": $0] } ?? [:]
    let error = URLError(try #require(URLError.Code(rawValue: code)), userInfo: details)
    #expect(AppTransportSecurity.hasRefused(with: error) { isHub } == isRefusal)
  }

  @Test func aWatchEndsAtARefusalOfAppTransportSecurity() async throws {
    struct Refused: LiveSyncTransport {
      let error = EspalierError(.refusedByAppTransportSecurity, from: "http://hub.invalid")
      func response(to request: SyncRequest) throws -> SyncResponse { throw error }
      func waitForChanges(user: String, after cursor: String) throws -> String? { throw error }
    }
    let sandbox = try Sandbox()
    let error = await #expect(throws: EspalierError.self) {
      try await sandbox.store().defaultUser.keepInSync(through: Refused(), peer: "hub") { _ in
        throw CancellationError()
      }
    }
    #expect(error?.description.contains("Info.plist") == true)
  }

  @Test(arguments: [301, 302, 307, 308])
  func aRedirectIsNotFollowed(status: Int) async throws {
    let mock = try Mock { "\(status) Moved\r\nLocation: http://127.0.0.1:\($0)/elsewhere" }
    let sandbox = try Sandbox()
    let error = await #expect(throws: EspalierError.self) {
      try await sandbox.store().defaultUser.sync(with: mock.client())
    }
    #expect(error?.description.contains("/elsewhere") == true)
    #expect(mock.requests == 1)
  }

  @Test(arguments: [
    ("429 Slow\r\nRetry-After: 90", 90),
    ("503 Down\r\nRetry-After: Fri, 01 Jan 2100 00:00:00 GMT", 86_400), ("502 Proxy", 0),
    ("200 OK", 0),
  ])
  func aWatchWaitsOutFailuresForAsLongAsItIsAsked(head: String, seconds: Int) async throws {
    struct Stop: Error { let delay: Duration? }
    let mock = try Mock({ _ in head }, body: "<html>")
    let sandbox = try Sandbox()
    let stop = await #expect(throws: Stop.self) {
      try await sandbox.store().defaultUser.keepInSync(with: mock.client()) {
        throw Stop(delay: $0.retryDelay)
      }
    }
    #expect(
      (Duration.seconds(seconds)...Duration.seconds(seconds + 1)).contains(
        try #require(stop?.delay)))
  }

  @Test func pausesGrowToALimitAndAreSpreadOut() {
    var backoff = Backoff()
    let pauses = (0..<20).map { _ in backoff.next(atLeast: nil) }
    #expect(pauses[0] <= .milliseconds(250))
    #expect(pauses[..<7].sorted() == Array(pauses[..<7]))
    #expect(pauses[10...].allSatisfy { $0 >= .seconds(15) && $0 <= .seconds(30) })
    #expect(Set(pauses).count == 20)
  }

  @Test(arguments: [0, 5, 17, 30, 58, 62])
  func aResponseThatIsCutOffIsWorthAnotherTry(length: Int) async throws {
    let mock = try Mock({ _ in "200 OK" }, body: #"{"version":1}"#, cutAt: length)
    let sandbox = try Sandbox()
    let error = await #expect(throws: EspalierError.self) {
      try await sandbox.store().defaultUser.sync(with: mock.client())
    }
    #expect(error?.code == .unreachable)
  }

  @Test(arguments: [
    ("401 No\r\nWWW-Authenticate: Basic realm=\"x\"", 1), ("429 Slow\r\nRetry-After: 0", 3),
  ])
  func onlyAShortPauseIsWaitedOutWithinASync(head: String, requests: Int) async throws {
    let mock = try Mock { _ in head }
    let sandbox = try Sandbox()
    await #expect(throws: EspalierError.self) {
      try await sandbox.store().defaultUser.sync(with: mock.client())
    }
    #expect(mock.requests == requests)
  }

  @Test func aReplyIsCutOffAtItsLimit() async throws {
    let mock = try Mock({ _ in "200 OK" }, body: String(repeating: " ", count: 33 << 20))
    let sandbox = try Sandbox()
    let error = await #expect(throws: EspalierError.self) {
      try await sandbox.store().defaultUser.sync(with: mock.client())
    }
    #expect(error?.description.contains("the limit for a reply is 32 MiB") == true)
  }
}
