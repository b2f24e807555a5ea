import Espalier
import EspalierHTTP
import Foundation
import TestSupport
import Testing

/// The real `espalier-hub`, serving on loopback from a shell's folder.
final class RunningHub: @unchecked Sendable {
  let shell: Shell
  /// What `--db` is given.
  let database: String
  private(set) var port = 0
  private let options: String
  private let name: String
  private var process: ChildProcess?

  convenience init(_ options: String = "", on backEnd: BackEnd = .sqlite) throws {
    let shell = try Shell()
    try self.init(options, database: backEnd.newLocation(in: shell.sandbox), in: shell)
  }

  /// A second hub in a folder has the first one's tokens.
  init(_ options: String = "", database: String, in shell: Shell) throws {
    self.shell = shell
    self.database = database
    self.options = options
    name = shell.text(of: "hub.out").isEmpty ? "hub" : "hub-\(UUID())"
    for user in ["ana", "bob"] where name == "hub" { try createToken(for: user) }
    try start()
  }

  deinit {
    stop(SIGKILL)
  }

  var url: String { "http://127.0.0.1:\(port)" }
  var log: String { shell.text(of: "\(name).log") }
  var output: String { shell.text(of: "\(name).out") }

  func twin(_ options: String = "") throws -> RunningHub {
    try RunningHub(options, database: database, in: shell)
  }

  /// The lines of a script that reads `hub.db`, which for a hub on PostgreSQL is a copy.
  func inspect(_ script: String) throws -> [String] {
    let copy = "rm -f hub.db*; espalier-hub copy --from '\(database)' --to hub.db >/dev/null; "
    return try shell.lines((database.hasSuffix(".db") ? "" : copy) + script)
  }

  func createToken(for user: String) throws {
    _ = try shell.lines("espalier-hub token create \(user) --db '\(database)' > \(user).token")
  }

  func token(_ user: String = "ana") -> String {
    shell.text(of: "\(user).token").trimmingCharacters(in: .newlines)
  }

  func client(_ user: String = "ana") throws -> HubClient {
    try HubClient(url: #require(URL(string: url)), token: token(user))
  }

  /// A store with the zoo in it.
  func device(_ name: String) throws -> Store {
    _ = try shell.lines("espalier import zoo.csv --db \(name).db")
    return try Store(path: shell.sandbox.path("\(name).db"))
  }

  func syncCommand(_ device: String, user: String = "ana") -> String {
    "espalier sync \(url) --db \(device).db --user \(user) --token-file \(user).token"
  }

  /// On the same port as before, if it ran before.
  func start() throws {
    try shell.sandbox.write("\(name).out", "")
    process = try shell.start(
      "espalier-hub serve --db '\(database)' --listen 127.0.0.1:\(port) \(options) >\(name).out 2>>\(name).log"
    )
    try waitUntil { output.hasSuffix("\n") }
    port = try #require(Int(output.split(separator: "\n")[0].split(separator: ":").last ?? ""))
  }

  /// Returns its exit status.
  @discardableResult
  func stop(_ signal: Int32 = SIGTERM) -> Int32? {
    defer { process = nil }
    return process?.end(with: signal)
  }

  func signal(_ number: Int32) {
    if let process { kill(process.processIdentifier, number) }
  }

  /// Where Ana's log ends.
  func end() throws -> String {
    String(
      try #require(send("GET /v1/wait?cursor=x").receive().firstMatch(of: /"cursor":"(.+)"/)).1)
  }

  /// Sends a request, and returns the connection that its response comes on.
  func send(_ line: String, body: String = "", token: String? = nil) throws -> Socket {
    let socket = try Socket(connectingTo: port)
    socket.send(request(line, body: body, token: token))
    return socket
  }

  func request(_ line: String, body: String = "", token: String? = nil) -> String {
    "\(line) HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer \(token ?? self.token())\r\nContent-Length: \(body.utf8.count)\r\n\r\n\(body)"
  }

  static func push(
    _ nodes: [String], user: String = "ana", cursor: String = "0-0", tree: String = "main"
  ) -> String {
    let changes = nodes.map {
      #"{"kind":"mark","tree":"\#(tree)","node":"\#($0)","flag":"open","reach":"self","on":true,"stamp":"7"}"#
    }
    return
      #"{"version":1,"id":"x","user":"\#(user)","kinds":["mark"],"cursor":"\#(cursor)","limit":9999,"changes":[\#(changes.joined(separator: ","))]}"#
  }
}

extension Shell {
  func text(of file: String) -> String {
    (try? String(contentsOfFile: sandbox.path(file), encoding: .utf8)) ?? ""
  }

  /// Runs one command in the background.
  func start(_ command: String) throws -> ChildProcess {
    try ChildProcess("cd '\(sandbox.folder.path)'; exec \(command)", environment: environment)
  }
}

extension ChildProcess {
  @discardableResult
  func end(with signal: Int32) -> Int32? {
    if isRunning { kill(processIdentifier, signal) }
    try? waitUntil { !isRunning }
    return isRunning ? nil : terminationStatus
  }
}

struct NeverHappened: Error { let line: Int }

/// The deadline is only there to end a test that has failed.
func waitUntil(line: Int = #line, _ condition: () throws -> Bool) throws {
  let deadline = ContinuousClock.now + .seconds(40)
  while try !condition() {
    guard .now < deadline else { throw NeverHappened(line: line) }
    usleep(10_000)
  }
}

extension String {
  /// Of an HTTP response: its status, and the code of its JSON error if it has one.
  var outcome: String {
    let code = components(separatedBy: #"{"error":""#).dropFirst().first?.prefix { $0 != "\"" }
    return [dropFirst(9).prefix(3), code].compactMap { $0 }.joined(separator: " ")
  }
}
