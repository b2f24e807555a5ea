#if !canImport(CCurl)
  import Foundation

  /// Sends requests with `URLSession`.
  final class HTTPSession: NSObject, URLSessionDataDelegate, @unchecked Sendable {
    typealias Reply = HTTPCall.Reply

    private struct Transfer {
      let continuation: CheckedContinuation<Reply, any Error>
      var body: Data = Data()
    }

    /// One for all clients, which then share their connections.
    static let shared: HTTPSession = HTTPSession()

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

    func send(_ call: HTTPCall) async throws -> Reply {
      var request: URLRequest = URLRequest(url: call.url, timeoutInterval: Double(call.timeout))
      request.httpMethod = call.body == nil ? "GET" : "POST"
      (request.allHTTPHeaderFields, request.httpBody) = (call.headers, call.body)
      try Task.checkCancellation()
      let task: URLSessionDataTask = lock.withLock { [request] in session.dataTask(with: request) }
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
      if size ?? 0 > HTTPCall.replyLimit {
        abort(dataTask, with: URLError(.dataLengthExceedsMaximum))
      }
    }

    func urlSession(
      _ session: URLSession, task: URLSessionTask,
      willPerformHTTPRedirection response: HTTPURLResponse,
      newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
    ) {
      take(task)?.continuation.resume(returning: Reply(response, body: Data()))
      completionHandler(nil)
    }

    func urlSession(
      _ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?
    ) {
      guard let transfer: Transfer = take(task) else { return }
      if let response: HTTPURLResponse = task.response as? HTTPURLResponse,
        error == nil || response.statusCode == 401
      {
        transfer.continuation.resume(returning: Reply(response, body: transfer.body))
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

  extension HTTPCall.Reply {
    fileprivate init(_ response: HTTPURLResponse, body: Data) {
      let headers: [(String, String)] = response.allHeaderFields.map {
        ("\($0)".lowercased(), "\($1)")
      }
      self.init(
        status: response.statusCode, headers: Dictionary(headers) { _, last in last }, body: body)
    }
  }
#endif
