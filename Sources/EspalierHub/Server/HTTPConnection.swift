#if Hub
  import CEvent
  import Foundation

  /// One client's connection, confined to the event loop. It adds what libevent 2.1 lacks: a deadline
  /// for a whole request, and refusals in JSON.
  final class HTTPConnection {
    private enum State {
      case receiving, refused, closed
      case answering(request: OpaquePointer)
      case sending
    }

    /// A message gets a further second for this many bytes, so that a slow line can finish a large one.
    private static let slowestBytesPerSecond: Int = 4_000
    /// Past this many bytes of requests in all, large ones are turned away.
    private static let heldBytesLimit: Int = 256 << 20

    private static let smallRequest: Int = 1 << 16
    private static let backlogged: HTTPError = HTTPError(
      503, "busy", "the hub holds too many answers that have not been read",
      headers: ["Retry-After": "5"])

    let peer: String
    /// Whether it came when the hub had its limit of connections.
    let isSurplus: Bool

    private let server: HTTPServer
    private let handle: OpaquePointer
    private let buffers: OpaquePointer?
    private let descriptor: Int32
    private var state: State = .receiving
    private var receivedBytes: Int = 0
    private var unread: Backlog.Share?
    private var idleSince: ContinuousClock.Instant = .now
    private var deadline: Event?
    private var hangUp: Event?
    private var observers: [(buffer: OpaquePointer?, entry: OpaquePointer?)] = []

    init(_ handle: OpaquePointer, server: HTTPServer, isSurplus: Bool) {
      (self.handle, self.server, self.isSurplus) = (handle, server, isSurplus)
      buffers = evhttp_connection_get_bufferevent(handle)
      descriptor = bufferevent_getfd(buffers)
      var (address, port, on): (UnsafeMutablePointer<CChar>?, UInt16, Int32) = (nil, 0, 1)
      evhttp_connection_get_peer(handle, &address, &port)
      peer = address.map { String(cString: $0) } ?? "-"
      // Otherwise a small response waits 40 ms for an acknowledgement.
      setsockopt(
        descriptor, Int32(IPPROTO_TCP), TCP_NODELAY, &on, socklen_t(MemoryLayout<Int32>.size))
      evhttp_connection_set_closecb(
        handle, { _, context in HTTPConnection.from(context)?.didClose() }, context)
      observe(bufferevent_get_input(buffers)) { _, change, context in
        HTTPConnection.from(context)?.didReceive(change?.pointee.n_added ?? 0)
      }
      observe(bufferevent_get_output(buffers)) { output, _, context in
        HTTPConnection.from(context)?.inspect(output)
      }
      deadline = Event(on: server.loop) { [unowned self] in checkDeadline() }
      deadline?.add(after: patience)
    }

    var isBusy: Bool {
      switch state {
      case .answering, .sending: true
      default: false
      }
    }

    func begin(_ request: OpaquePointer) -> HTTPExchange {
      state = .answering(request: request)
      deadline?.remove()
      return HTTPExchange(HTTPRequest(request), on: self, loop: server.loop)
    }

    func onHangUp(_ action: @escaping () -> Void) {
      guard case .answering = state else { return }
      hangUp = Event(on: server.loop, descriptor: descriptor, for: EV_CLOSED, action: action)
      hangUp?.add()
    }

    func send(_ answer: HTTPResponse, logging entry: RequestLog.Entry) {
      guard case .answering(let request) = state else {
        return server.log.add(entry, status: answer.status)
      }
      (state, hangUp, unread) = (
        .sending, nil, server.backlog.take(answer.body.count, for: entry.user)
      )
      let response = unread == nil ? Self.backlogged.response : answer
      server.log.add(entry, status: response.status)
      deadline?.add(after: patience + .seconds(response.body.count / Self.slowestBytesPerSecond))
      let closing = isSurplus || server.isStopping ? ["Connection": "close"] : [:]
      for (name, value) in [HTTPResponse.commonHeaders, response.headers, closing].joined() {
        evhttp_add_header(evhttp_request_get_output_headers(request), name, value)
      }
      if evhttp_request_get_command(request) != EVHTTP_REQ_HEAD {
        _ = response.body.withUnsafeBytes {
          evbuffer_add(evhttp_request_get_output_buffer(request), $0.baseAddress, $0.count)
        }
      }
      evhttp_request_set_on_complete_cb(
        request, { _, context in HTTPConnection.from(context)?.didSend() }, context)
      evhttp_send_reply(request, Int32(response.status), response.reason, nil)
    }

    private var context: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }
    private var patience: Duration { .seconds(isSurplus ? 1 : server.limits.idleSeconds) }

    private var unparsedBytes: Int { evbuffer_get_length(bufferevent_get_input(buffers)) }

    private var tooLarge: HTTPError {
      HTTPError(
        413, "bodyTooLarge",
        "a request's body may have \(server.limits.bodyBytes) bytes, in chunks that have no extensions"
      )
    }

    private static func from(_ context: UnsafeMutableRawPointer?) -> HTTPConnection? {
      context.map { Unmanaged<HTTPConnection>.fromOpaque($0).takeUnretainedValue() }
    }

    private func observe(_ buffer: OpaquePointer?, _ callback: evbuffer_cb_func) {
      observers.append((buffer, evbuffer_add_cb(buffer, callback, context)))
    }

    private func didReceive(_ count: Int) {
      receivedBytes += count
      server.heldBytes += count
      guard receivedBytes > Self.smallRequest else { return }
      if unparsedBytes > server.limits.bodyBytes + Self.smallRequest {
        refuse(tooLarge)
      } else if server.heldBytes > max(Self.heldBytesLimit, 2 * server.limits.bodyBytes) {
        refuse(
          HTTPError(
            503, "busy", "the hub is taking in too many large requests",
            headers: ["Retry-After": "5"]))
      }
    }

    private func didSend() {
      server.heldBytes -= receivedBytes - unparsedBytes
      server.backlog.giveBack(unread)
      (state, receivedBytes, idleSince, unread) = (.receiving, unparsedBytes, .now, nil)
      deadline?.add(after: patience)
      // libevent reads on while it works through requests that were sent without waiting.
      if receivedBytes > Self.smallRequest {
        refuse(HTTPError(400, "badRequest", "too many requests were sent ahead of their answers"))
      }
      server.finishIfDone()
    }

    private func didClose() {
      for (buffer, entry) in observers { evbuffer_remove_cb_entry(buffer, entry) }
      server.heldBytes -= receivedBytes
      server.backlog.giveBack(unread)
      (state, deadline, hangUp, unread) = (.closed, nil, nil, nil)
      server.connectionClosed(handle)
    }

    /// libevent answers a malformed or oversized request itself, with a page of HTML.
    private func inspect(_ output: OpaquePointer?) {
      guard case .receiving = state, evbuffer_get_length(output) >= 12 else { return }
      var vector = iovec()
      guard evbuffer_peek(output, 12, nil, &vector, 1) == 1, vector.iov_len >= 12 else { return }
      let line = UnsafeRawBufferPointer(start: vector.iov_base, count: 12)
      guard line.starts(with: "HTTP/".utf8),
        let status = Int(String(decoding: line[9...], as: UTF8.self)), status >= 400
      else { return }
      refuse(
        status == 413
          ? tooLarge
          : HTTPError(400, "badRequest", "this is not valid HTTP, or its head is over 32 KiB"))
    }

    private func checkDeadline() {
      guard case .receiving = state else { return close() }
      let due = idleSince + patience + .seconds(receivedBytes / Self.slowestBytesPerSecond)
      if due > .now + .milliseconds(10) {
        deadline?.add(after: min(ContinuousClock.now.duration(to: due), patience))
      } else if receivedBytes == 0 {
        close()
      } else {
        refuse(
          HTTPError(
            408, "requestTimeout",
            "a request must arrive whole within \(server.limits.idleSeconds) s"))
      }
    }

    /// Answers past libevent, whose own writes then fail. The socket's buffer is empty, so it takes all.
    private func refuse(_ error: HTTPError) {
      guard case .receiving = state else { return }
      state = .refused
      server.log.add(RequestLog.Entry(peer: peer, method: "-"), status: error.status)
      _ = error.response.lastWords.withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
      shutdown(descriptor, Int32(SHUT_WR))
      server.loop.discardInput(of: dup(descriptor), for: .seconds(5))
      deadline?.activate()
    }

    private func close() {
      withExtendedLifetime(self) { evhttp_connection_free(handle) }
    }
  }

#endif
