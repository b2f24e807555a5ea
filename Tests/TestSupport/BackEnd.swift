import Foundation

/// Where a hub keeps its data.
package enum BackEnd: CaseIterable, Sendable {
  case sqlite, postgres

  /// `Scripts/test` starts the server. Without it, only SQLite is tested.
  package static let allCases: [BackEnd] = server == nil ? [.sqlite] : [.sqlite, .postgres]
  package static let server = ProcessInfo.processInfo.environment["ESPALIER_TEST_POSTGRES"]

  /// What `--db` takes for a new, empty hub.
  package func newLocation(in sandbox: Sandbox) throws -> String {
    guard self == .postgres else { return sandbox.path("hub.db") }
    let server = Self.server ?? ""
    let name = "hub\(UInt64.random(in: 0...UInt64.max))"
    let process = try ChildProcess("createdb --maintenance-db '\(server)' \(name)")
    guard process.terminationStatus == 0 else { throw CocoaError(.fileWriteUnknown) }
    return server.dropLast("postgres".count) + name
  }
}
