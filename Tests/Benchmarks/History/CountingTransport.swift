import Espalier
import EspalierHTTP
import Foundation

/// The way to a hub, which adds up the bytes of the requests as the client encodes them.
struct CountingTransport: TreeSyncTransport {
  private let client: HubClient
  private let bytes: Locked<Int> = Locked(0)

  init(_ client: HubClient) {
    self.client = client
  }

  var batchSize: Int { client.batchSize }

  /// Counts the bytes of the requests about trees so far. Those about marks are left out.
  var bytesSent: Int { bytes.withLock { $0 } }

  func response(to request: SyncRequest) async throws -> SyncResponse {
    try await client.response(to: request)
  }

  func response(to request: TreeRequest) async throws -> TreeResponse {
    let count = try JSONEncoder().encode(request).count
    bytes.withLock { $0 += count }
    return try await client.response(to: request)
  }
}
