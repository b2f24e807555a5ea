#if canImport(CEspalierCurl)
  import CEspalierCurl
  import Espalier
  import Foundation

  /// Sends requests with libcurl. The `URLSession` of Swift for Linux wraps the same library, but it
  /// traps on a response that is cut off in its head.
  final class HTTPSession: Sendable {
    /// The session of all clients, which thus share their connections.
    static let shared: HTTPSession = HTTPSession()

    private static let idleLimit: Int = 8

    private let idle: Locked<[Channel]> = Locked([])

    private init() {
      _ = espalier_curl_start()
    }

    func send(_ call: HTTPCall) async throws -> HTTPCall.Reply {
      try Task.checkCancellation()
      let transfer = Transfer()
      let channel = idle.withLock { $0.popLast() } ?? Channel()
      return try await withTaskCancellationHandler {
        try await withCheckedThrowingContinuation { continuation in
          transfer.begin(continuation)
          channel.queue.async { [self] in
            let result = Result { try channel.perform(call, as: transfer) }
            idle.withLock { if $0.count < Self.idleLimit { $0.append(channel) } }
            transfer.finish(result)
          }
        }
      } onCancel: {
        transfer.finish(.failure(CancellationError()))
      }
    }
  }

  /// What has come of one request. A cancelled one returns at once, and libcurl lets go within a second.
  /// The channel's queue guards the reply, and the lock guards the outcome.
  private final class Transfer: @unchecked Sendable {
    var headers: [String: String] = [:]
    var body: Data = Data()
    /// The size of the reply so far. It includes the head, which may repeat a header for ever.
    private(set) var receivedBytes: Int = 0

    private let lock: NSLock = NSLock()
    private var continuation: CheckedContinuation<HTTPCall.Reply, any Error>?
    private var result: Result<HTTPCall.Reply, any Error>?

    var isOver: Bool { lock.withLock { result != nil } }

    /// Counts bytes that have arrived, and returns whether the reply is still within its limit.
    func receive(_ count: Int) -> Bool {
      receivedBytes += count
      return receivedBytes <= HTTPCall.replyLimit
    }

    static func from(_ context: UnsafeMutableRawPointer?) -> Transfer? {
      context.map { Unmanaged<Transfer>.fromOpaque($0).takeUnretainedValue() }
    }

    func begin(_ continuation: CheckedContinuation<HTTPCall.Reply, any Error>) {
      let early = lock.withLock {
        self.continuation = continuation
        return result
      }
      if let early { continuation.resume(with: early) }
    }

    func finish(_ outcome: Result<HTTPCall.Reply, any Error>) {
      let waiting: CheckedContinuation<HTTPCall.Reply, any Error>? = lock.withLock {
        guard result == nil else { return nil }
        result = outcome
        return continuation
      }
      waiting?.resume(with: outcome)
    }
  }

  /// A handle of libcurl with the connections that it keeps open, and the thread that it blocks.
  /// The handle is used only on the queue.
  private final class Channel: @unchecked Sendable {
    private struct Failure: LocalizedError { let errorDescription: String? }

    let queue: DispatchQueue = DispatchQueue(label: "EspalierHTTP.Channel")
    private let handle: UnsafeMutableRawPointer? = curl_easy_init()

    deinit {
      curl_easy_cleanup(handle)
    }

    func perform(_ call: HTTPCall, as transfer: Transfer) throws -> HTTPCall.Reply {
      // An empty Expect spares a large request a round trip.
      var headers: UnsafeMutablePointer<curl_slist>?
      for (name, value) in call.headers {
        headers = curl_slist_append(headers, "\(name): \(value)")
      }
      headers = curl_slist_append(headers, "Expect:")
      let cause: UnsafeMutablePointer<CChar> = .allocate(capacity: Int(CURL_ERROR_SIZE))
      cause.pointee = 0
      defer {
        curl_easy_reset(handle)
        curl_slist_free_all(headers)
        cause.deallocate()
      }
      var status = CURLE_OK
      func note(_ code: CURLcode) {
        if status == CURLE_OK { status = code }
      }
      func set(_ option: CURLoption, _ pointer: UnsafeRawPointer?) {
        note(espalier_curl_set_pointer(handle, option, pointer))
      }
      func set(_ option: CURLoption, number: Int) {
        note(espalier_curl_set_number(handle, option, number))
      }
      set(CURLOPT_URL, call.url.absoluteString)
      set(CURLOPT_HTTPHEADER, UnsafeRawPointer(headers))
      set(CURLOPT_ERRORBUFFER, cause)
      if !call.allowsProxy { set(CURLOPT_NOPROXY, "*") }
      // The limit on a reply counts what this unpacks to.
      if !call.staysOnMachine { set(CURLOPT_ACCEPT_ENCODING, "gzip") }
      for option in [CURLOPT_NOSIGNAL, CURLOPT_LOW_SPEED_LIMIT] { set(option, number: 1) }
      for option in [CURLOPT_CONNECTTIMEOUT, CURLOPT_LOW_SPEED_TIME] {
        set(option, number: call.timeout)
      }
      set(CURLOPT_NOPROGRESS, number: 0)
      for option in [CURLOPT_WRITEDATA, CURLOPT_HEADERDATA, CURLOPT_XFERINFODATA] {
        set(option, Unmanaged.passUnretained(transfer).toOpaque())
      }
      call.body?.withUnsafeBytes { body in
        set(CURLOPT_POSTFIELDSIZE, number: body.count)
        set(CURLOPT_COPYPOSTFIELDS, body.baseAddress)
      }
      if let authorities = call.authorities {
        for option in [CURLOPT_CAINFO, CURLOPT_CAPATH] { set(option, nil) }
        note(espalier_curl_set_authorities(handle, authorities, authorities.utf8.count))
      }
      for code in installCallbacks() { note(code) }
      if status == CURLE_OK { status = curl_easy_perform(handle) }
      guard status == CURLE_OK else {
        let text = String(
          cString: cause.pointee == 0 ? curl_easy_strerror(status) : UnsafePointer(cause))
        if transfer.receivedBytes > HTTPCall.replyLimit { throw HTTPCall.Failure.tooLarge }
        if status == CURLE_PEER_FAILED_VERIFICATION { throw HTTPCall.Failure.untrusted(text) }
        if status == CURLE_SSL_CACERT_BADFILE, call.authorities != nil {
          throw HTTPCall.Failure.unreadableAuthorities
        }
        throw Failure(errorDescription: text)
      }
      return HTTPCall.Reply(
        status: espalier_curl_status(handle), headers: transfer.headers, body: transfer.body)
    }

    /// Sets the callbacks that collect the reply. A writer that takes fewer bytes than it is given ends the
    /// transfer.
    private func installCallbacks() -> [CURLcode] {
      let progress = espalier_curl_set_progress(handle) { context, _, _, _, _ in
        Transfer.from(context)?.isOver == false ? 0 : 1
      }
      let body = espalier_curl_set_writer(handle, CURLOPT_WRITEFUNCTION) {
        bytes, _, count, context in
        guard let transfer = Transfer.from(context), transfer.receive(count) else { return 0 }
        transfer.body.append(UnsafeBufferPointer(start: bytes, count: count))
        return count
      }
      let head = espalier_curl_set_writer(handle, CURLOPT_HEADERFUNCTION) {
        bytes, _, count, context in
        guard let transfer = Transfer.from(context), transfer.receive(count),
          transfer.headers.count < 500
        else { return 0 }
        let parts = UnsafeBufferPointer(start: bytes, count: count).split(
          separator: UInt8(ascii: ":"), maxSplits: 1
        ).map { String(decoding: $0.drop { $0 == 0x20 }.prefix { $0 >= 0x20 }, as: UTF8.self) }
        if parts.count == 2 { transfer.headers[parts[0].lowercased()] = parts[1] }
        return count
      }
      return [progress, body, head]
    }
  }
#endif
