import Foundation

/// `espalier-hub serve` on loopback, with a token for each of its users.
final class HubProcess {
  let url: URL
  /// Holds the token of `user0`, then that of `user1`, and so on.
  let tokens: [String]

  private let process: Process

  /// Makes the tokens, and starts hubs that share a database, which is a path or a URL.
  static func start(
    _ count: Int, on database: String, users: Int, options: [String] = [], espalier: String,
    folder: URL
  )
    throws -> [HubProcess]
  {
    let tokens = try (0..<users).map {
      try Shell.output(of: [espalier + "-hub", "token", "create", "user\($0)", "--db", database])
    }
    return try (0..<count).map {
      try HubProcess(
        espalier + "-hub", on: database, tokens: tokens, options: options,
        log: folder.appending(path: "hub-\($0).log"))
    }
  }

  /// Starts one hub on a free port.
  private init(
    _ program: String, on database: String, tokens: [String], options: [String], log: URL
  ) throws {
    let process = Process()
    let output = Pipe()
    process.executableURL = URL(filePath: program)
    process.arguments =
      [
        "serve", "--listen", "127.0.0.1:0", "--max-connections", "10100", "--db", database,
      ] + options
    try Data().write(to: log)
    process.standardOutput = output
    process.standardError = try FileHandle(forWritingTo: log)
    try process.run()
    let line = String(decoding: output.fileHandleForReading.availableData.dropLast(), as: UTF8.self)
    guard let url = line.split(separator: " ").last.flatMap({ URL(string: String($0)) }) else {
      throw BenchmarkError("the hub did not start")
    }
    self.process = process
    self.url = url
    self.tokens = tokens
  }

  /// Connects devices that wait for changes that never come. Each has been answered once before.
  func waitingDevices(_ count: Int, users: Int) throws -> [RawClient] {
    try (0..<count).map {
      let client = try RawClient(of: self, user: $0 % users)
      try client.send("GET /v1/wait?cursor=0-0&timeout=0")
      while try client.receive() == nil {}
      try client.send("GET /v1/wait?cursor=0-0&timeout=120")
      return client
    }
  }

  /// Ends the hub, and waits until it has gone.
  func stop() {
    process.terminate()
    process.waitUntilExit()
  }

  /// Returns the most memory that the hub has held.
  func peakMegabytes() throws -> Double {
    try ProcessUsage(id: process.processIdentifier).peakMegabytes()
  }
}
