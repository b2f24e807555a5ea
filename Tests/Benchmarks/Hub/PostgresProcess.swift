import Foundation

/// A private PostgreSQL server, with its usual settings.
struct PostgresProcess {
  private static let script: String = URL(filePath: #filePath).deletingLastPathComponent()
    .appending(path: "../../../Scripts/postgres").standardized.path

  let url: String
  private let folder: URL

  /// Starts the server, and prepares the baseline's table and script.
  init(in parent: URL) throws {
    folder = parent.appending(path: "postgres")
    url = try Shell.output(of: [Self.script, folder.path, "start"])
    try query("CREATE TABLE flag (node integer PRIMARY KEY, value integer)")
    try """
    \\set node random(1, 100000)
    INSERT INTO flag (node, value) VALUES (:node, 1) ON CONFLICT (node) DO UPDATE SET value = flag.value + 1
    """.write(to: folder.appending(path: "upsert.sql"), atomically: false, encoding: .utf8)
  }

  /// Stops the server.
  func stop() {
    _ = try? Shell.output(of: [Self.script, folder.path, "stop"])
  }

  /// Returns the time for each upsert by pgbench's own count, which leaves connecting out.
  func timeOfUpsert(clients: Int, each: Int) throws -> Duration {
    let report = try run(
      "pgbench", "--no-vacuum", "--protocol=prepared", "--file=upsert.sql", "--client=\(clients)",
      "--transactions=\(each)", url)
    guard let rate = report.firstMatch(of: /tps = ([0-9.]+)/).flatMap({ Double($0.1) }) else {
      throw BenchmarkError("pgbench printed \(report)")
    }
    return .seconds(1 / rate)
  }

  /// Counts the connections that the hubs hold.
  func connectionsOfHubs() throws -> Double {
    try Double(
      query("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'espalier-hub'"))
      ?? .infinity
  }

  /// Runs a statement, and returns what it prints.
  @discardableResult
  private func query(_ statement: String) throws -> String {
    try run("psql", "--no-psqlrc", "--tuples-only", "--no-align", "--command", statement, url)
  }

  /// Runs one of PostgreSQL's own programs, and returns what it prints.
  private func run(_ words: String...) throws -> String {
    try Shell.output(of: [Self.script, folder.path, "run"] + words)
  }
}
