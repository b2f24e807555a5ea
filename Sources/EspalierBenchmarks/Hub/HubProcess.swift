import Foundation

/// `espalier-hub serve` on loopback, with a token for each of its users.
final class HubProcess {
  let url: URL
  /// User 0 is `user0`, and so on.
  let tokens: [String]

  private let process: Process

  init(espalier: String, folder: URL, users: Int) throws {
    let store = ["--db", folder.appending(path: "hub.db").path]
    func firstLine(of words: [String]) throws -> (process: Process, line: String) {
      let (process, output) = (Process(), Pipe())
      process.executableURL = URL(filePath: espalier + "-hub")
      (process.arguments, process.standardOutput) = (words + store, output)
      let log = folder.appending(path: "hub.log")
      try Data().write(to: log)
      process.standardError = try FileHandle(forWritingTo: log)
      try process.run()
      let text = String(decoding: output.fileHandleForReading.availableData, as: UTF8.self)
      return (process, text.trimmingCharacters(in: .newlines))
    }
    tokens = try (0..<users).map { try firstLine(of: ["token", "create", "user\($0)"]).line }
    let (process, line) = try firstLine(of: ["serve", "--listen", "127.0.0.1:0"])
    guard let url = line.split(separator: " ").last.flatMap({ URL(string: String($0)) }) else {
      throw BenchmarkError("the hub did not start")
    }
    (self.process, self.url) = (process, url)
  }

  func stop() {
    process.terminate()
    process.waitUntilExit()
  }

  func peakMegabytes() throws -> Double {
    try ProcessUsage(id: process.processIdentifier).peakMegabytes()
  }
}
