import Espalier
import EspalierSQLite
import Foundation

/// A temporary folder for one test's files.
package final class Sandbox: Sendable {
  package static let projectRoot = URL(filePath: #filePath).deletingLastPathComponent()
    .deletingLastPathComponent().deletingLastPathComponent()

  package let folder = FileManager.default.temporaryDirectory.appending(path: "espalier-\(UUID())")

  package init() throws {
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
  }

  deinit {
    try? FileManager.default.removeItem(at: folder)
  }

  package var storePath: String { path("espalier.db") }

  package func path(_ name: String) -> String {
    folder.appending(path: name).path
  }

  package func write(_ name: String, _ text: String) throws {
    try Data(text.utf8).write(to: folder.appending(path: name))
  }

  /// Every file, by name.
  package func contents() throws -> [String: Data] {
    let names = try FileManager.default.contentsOfDirectory(atPath: folder.path)
    return try Dictionary(
      uniqueKeysWithValues: names.map { ($0, try Data(contentsOf: folder.appending(path: $0))) })
  }

  package func store(_ configure: (inout Store.Options) -> Void = { _ in }) throws -> Store {
    var options = Store.Options()
    configure(&options)
    return try Store(path: storePath, options: options)
  }

  /// A raw connection to the store's file, to look inside or to do damage.
  package func connection() throws -> Connection {
    try Connection(path: storePath, mode: .create, busyTimeout: .seconds(30))
  }
}

/// The error that `body` throws, if it is one of Espalier's.
package func refusal<Value>(_ body: () throws -> Value) -> EspalierError? {
  do {
    _ = try body()
    return nil
  } catch {
    return error as? EspalierError
  }
}
