import Espalier
import EspalierHTTP
import Foundation

/// The way to a hub, which counts the requests, and adds up their bytes as the client encodes them.
struct CountingTransport: SyncPeer {
  private let client: HubClient
  private let bytes: Locked<Int> = Locked(0)

  private let requests: Locked<Int> = Locked(0)

  init(_ client: HubClient) {
    self.client = client
  }

  var name: String { client.name }
  var batchSize: Int { client.batchSize }
  var requestCount: Int { requests.withLock { $0 } }

  /// Counts the bytes of the requests about trees so far. Those about marks are left out.
  var bytesSent: Int { bytes.withLock { $0 } }

  func response(to request: SyncRequest) async throws -> SyncResponse {
    requests.withLock { $0 += 1 }
    return try await client.response(to: request)
  }

  func waitForChanges(user: String, after cursor: String) async throws -> String? {
    requests.withLock { $0 += 1 }
    return try await client.waitForChanges(user: user, after: cursor)
  }

  func response(to request: TreeRequest) async throws -> TreeResponse {
    requests.withLock { $0 += 1 }
    let count = try JSONEncoder().encode(request).count
    bytes.withLock { $0 += count }
    return try await client.response(to: request)
  }
}
