import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Sends requests without cookies or a cache, follows no redirect, and bounds what it takes in.
final class HTTPSession: NSObject, URLSessionDataDelegate, @unchecked Sendable {
  typealias Reply = (body: Data, response: HTTPURLResponse)

  private struct Transfer {
    let continuation: CheckedContinuation<Reply, any Error>
    var body: Data = Data()
  }

  /// One for all clients, which then share their connections.
  static let shared: HTTPSession = HTTPSession()

  /// The largest sync message, with every byte of its text escaped, is smaller.
  private static let bodyLimit: Int = 32 << 20

  private let lock: NSLock = NSLock()
  private var transfers: [Int: Transfer] = [:]
  private lazy var session: URLSession = {
    let configuration: URLSessionConfiguration = .ephemeral
    configuration.urlCache = nil
    configuration.httpCookieStorage = nil
    configuration.urlCredentialStorage = nil
    // Each watch holds a connection, which must not keep a push waiting.
    configuration.httpMaximumConnectionsPerHost = 1_000
    return URLSession(configuration: configuration, delegate: self, delegateQueue: nil)
  }()

  func send(_ request: URLRequest) async throws -> Reply {
    try Task.checkCancellation()
    let task: URLSessionDataTask = lock.withLock { session.dataTask(with: request) }
    return try await withTaskCancellationHandler {
      try await withCheckedThrowingContinuation { continuation in
        lock.withLock { transfers[task.taskIdentifier] = Transfer(continuation: continuation) }
        task.resume()
        if Task.isCancelled { abort(task, with: CancellationError()) }
      }
    } onCancel: {
      abort(task, with: CancellationError())
    }
  }

  func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
    let size: Int? = lock.withLock {
      transfers[dataTask.taskIdentifier]?.body.append(data)
      return transfers[dataTask.taskIdentifier]?.body.count
    }
    if size ?? 0 > Self.bodyLimit { abort(dataTask, with: URLError(.dataLengthExceedsMaximum)) }
  }

  func urlSession(
    _ session: URLSession, task: URLSessionTask,
    willPerformHTTPRedirection response: HTTPURLResponse,
    newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
  ) {
    take(task)?.continuation.resume(returning: (Data(), response))
    completionHandler(nil)
  }

  func urlSession(
    _ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?
  ) {
    guard let transfer: Transfer = take(task) else { return }
    if let response: HTTPURLResponse = task.response as? HTTPURLResponse,
      error == nil || response.statusCode == 401
    {
      transfer.continuation.resume(returning: (transfer.body, response))
    } else {
      transfer.continuation.resume(throwing: error ?? URLError(.badServerResponse))
    }
  }

  private func abort(_ task: URLSessionTask, with error: any Error) {
    guard let transfer: Transfer = take(task) else { return }
    task.cancel()
    transfer.continuation.resume(throwing: error)
  }

  private func take(_ task: URLSessionTask) -> Transfer? {
    lock.withLock { transfers.removeValue(forKey: task.taskIdentifier) }
  }
}
