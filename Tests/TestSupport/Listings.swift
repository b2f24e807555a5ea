import Espalier

/// A provider whose listings a test can change. A name in capitals is a folder, and a token is an offset.
package actor Listings: ChildProvider {
  package struct Offline: Error {
    package init() {}
  }

  package nonisolated let timeout: Duration
  private let pageSize: Int
  private var folders: [NodeID?: [String]]
  /// Tokens from an earlier edition are refused.
  private var edition = 0
  private var fault: (@Sendable (ChildRequest) async throws -> ChildPage?)?

  package init(
    _ folders: [NodeID?: [String]], pageSize: Int = 10_000, timeout: Duration = .seconds(60)
  ) {
    self.folders = folders
    self.pageSize = pageSize
    self.timeout = timeout
  }

  package func list(_ names: [String], under id: NodeID?) {
    folders[id] = names
    edition += 1
  }

  package func fail(_ fault: (@Sendable (ChildRequest) async throws -> ChildPage?)?) {
    self.fault = fault
  }

  package func children(for request: ChildRequest) async throws -> ChildPage {
    if let page = try await fault?(request) { return page }
    let token = request.pageToken?.split(separator: "/").compactMap { Int($0) } ?? [edition, 0]
    guard token[0] == edition, let names = folders[request.parentID] else { throw Offline() }
    let end = min(token[1] + pageSize, names.count)
    return ChildPage(
      children: names[token[1]..<end].map {
        ChildPage.Child(id: NodeID($0), name: $0, isLazy: $0 == $0.uppercased())
      },
      nextPageToken: end < names.count ? "\(edition)/\(end)" : nil)
  }
}

/// Returns once a condition holds. The test's time limit ends it otherwise.
package func eventually(isolation: isolated (any Actor)? = #isolation, _ holds: () throws -> Bool)
  async throws
{
  while try !holds() { try await Task.sleep(for: .milliseconds(5)) }
}
