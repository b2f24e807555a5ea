// The samples see only what an app would, so they can't share the other tests' helpers.
import Espalier
import Foundation

/// The folder `docs` of the package.
let documents = URL(filePath: #filePath).appending(path: "../../../docs").standardized

/// A path for one test's store, which goes with this value.
final class StorePath {
  private let folder = FileManager.default.temporaryDirectory.appending(path: "guide-\(UUID())")

  init() throws {
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
  }

  deinit {
    try? FileManager.default.removeItem(at: folder)
  }

  var text: String { folder.appending(path: "espalier.db").path }
}

/// Returns once a condition holds. The test's time limit ends it otherwise.
func eventually(isolation: isolated (any Actor)? = #isolation, _ holds: () throws -> Bool)
  async throws
{
  while try !holds() { try await Task.sleep(for: .milliseconds(5)) }
}
