#if !canImport(CEspalierCurl)
  import Foundation

  // Only for Scripts/check-platforms, which type-checks this file on Linux.
  #if canImport(FoundationNetworking)
    import FoundationNetworking
  #endif

  /// Sends requests with `URLSession`. Its lock guards the transfers and the sessions.
  final class HTTPSession: NSObject, URLSessionDataDelegate, @unchecked Sendable {
    typealias Reply = HTTPCall.Reply

    private struct Transfer {
      let continuation: CheckedContinuation<Reply, any Error>
      let authorities: String?
      var body: Data = Data()
    }

    /// What sets one `URLSession` apart, so that no connection serves a client that would refuse it.
    private struct Route: Hashable {
      let authorities: String?
      let allowsProxy: Bool
    }

    /// The session of all clients, which thus share their connections.
    static let shared: HTTPSession = HTTPSession()

    private static let distrust: [URLError.Code] = [
      .serverCertificateUntrusted, .serverCertificateHasUnknownRoot,
    ]

    private let lock: NSLock = NSLock()
    private var transfers: [ObjectIdentifier: Transfer] = [:]
    private var sessions: [Route: URLSession] = [:]

    func send(_ call: HTTPCall) async throws -> Reply {
      var request = URLRequest(url: call.url, timeoutInterval: Double(call.timeout))
      request.httpMethod = call.body == nil ? "GET" : "POST"
      request.allHTTPHeaderFields = call.headers
      request.httpBody = call.body
      try Task.checkCancellation()
      let route = Route(authorities: call.authorities, allowsProxy: call.allowsProxy)
      let task = session(for: route).dataTask(with: request)
      return try await withTaskCancellationHandler {
        try await withCheckedThrowingContinuation { continuation in
          lock.withLock {
            transfers[ObjectIdentifier(task)] = Transfer(
              continuation: continuation, authorities: call.authorities)
          }
          task.resume()
          if Task.isCancelled { abort(task, with: CancellationError()) }
        }
      } onCancel: {
        abort(task, with: CancellationError())
      }
    }

    func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
      let size: Int? = lock.withLock {
        transfers[ObjectIdentifier(dataTask)]?.body.append(data)
        return transfers[ObjectIdentifier(dataTask)]?.body.count
      }
      if size ?? 0 > HTTPCall.replyLimit { abort(dataTask, with: HTTPCall.Failure.tooLarge) }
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
      guard let transfer = take(task) else { return }
      if let response = task.response as? HTTPURLResponse,
        error == nil || response.statusCode == 401
      {
        transfer.continuation.resume(returning: Reply(response, body: transfer.body))
      } else {
        transfer.continuation.resume(
          throwing: Self.failure(for: error ?? URLError(.badServerResponse), of: transfer))
      }
    }

    func urlSession(
      _ session: URLSession, task: URLSessionTask, didReceive challenge: URLAuthenticationChallenge,
      completionHandler:
        @escaping @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
    ) {
      guard let authorities = lock.withLock({ transfers[ObjectIdentifier(task)]?.authorities })
      else { return completionHandler(.performDefaultHandling, nil) }
      do {
        let credential = try challenge.protectionSpace.credential(trusting: authorities)
        completionHandler(credential == nil ? .performDefaultHandling : .useCredential, credential)
      } catch {
        abort(task, with: error)
        completionHandler(.cancelAuthenticationChallenge, nil)
      }
    }

    private static func failure(for error: any Error, of transfer: Transfer) -> any Error {
      guard let cause = error as? URLError else { return error }
      let isRefused = AppTransportSecurity.hasRefused(with: cause) {
        cause.isAboutServer(trustedBy: transfer.authorities)
      }
      if isRefused { return HTTPCall.Failure.refusedByAppTransportSecurity }
      return distrust.contains(cause.code)
        ? HTTPCall.Failure.untrusted(cause.localizedDescription) : error
    }

    private func session(for route: Route) -> URLSession {
      lock.withLock {
        if let session = sessions[route] { return session }
        let configuration = URLSessionConfiguration.ephemeral
        configuration.urlCache = nil
        configuration.httpCookieStorage = nil
        configuration.urlCredentialStorage = nil
        // The default of nil stands for the system's proxies.
        if !route.allowsProxy { configuration.connectionProxyDictionary = [:] }
        // Each watch holds a connection, which must not keep a push waiting.
        configuration.httpMaximumConnectionsPerHost = 1_000
        let session = URLSession(configuration: configuration, delegate: self, delegateQueue: nil)
        sessions[route] = session
        return session
      }
    }

    private func abort(_ task: URLSessionTask, with error: any Error) {
      guard let transfer = take(task) else { return }
      task.cancel()
      transfer.continuation.resume(throwing: error)
    }

    private func take(_ task: URLSessionTask) -> Transfer? {
      lock.withLock { transfers.removeValue(forKey: ObjectIdentifier(task)) }
    }
  }

  extension HTTPCall.Reply {
    fileprivate init(_ response: HTTPURLResponse, body: Data) {
      let headers = response.allHeaderFields.map { ("\($0)".lowercased(), "\($1)") }
      self.init(
        status: response.statusCode, headers: Dictionary(headers) { _, last in last }, body: body)
    }
  }
#endif
