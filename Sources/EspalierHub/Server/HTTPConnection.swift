#if Hub
  import CEspalierServer
  import Foundation

  /// One client's connection, confined to the event loop. It takes one request at a time.
  ///
  /// It keeps the deadlines and bounds on memory. libmicrohttpd 0.9.75 would do that, but fails in three ways:
  /// - Each connection has a fixed pool, which must hold the largest head and is cleared after each request. For
  ///   10,000 waits on used connections, 36 KiB pools took 379 MB; 12 KiB took 133 MB, and refused a valid head.
  /// - It doesn't notice that a waiting client has gone. Of 10,000 that hung up, it had closed none two seconds
  ///   later, and each would count against the limit until its wait ended.
  /// - It refuses malformed requests by itself, in HTML, where the hub's clients are promised JSON.
  final class HTTPConnection {
    private enum State {
      case receiving, answering
      case sending(keepsAlive: Bool)
      /// Drops input until the peer closes. Closing with input unread would reset it, and might lose the answer.
      case lingering
      case closed
    }

    /// The bytes for which a message gets a further second, so that a slow line can finish a large one.
    private static let slowestBytesPerSecond: Int = 4_000
    /// How many bytes may come ahead of an answer before the rest is left in the socket.
    private static let aheadLimit: Int = 1 << 12

    let peer: String
    let seat: ConnectionShares.Seat

    private let server: HTTPServer
    private let descriptor: Int32
    /// Whether it counts against the hub's limit of connections, which it must in order to be served.
    private var isAdmitted: Bool = false
    private var state: State = .receiving
    private var parser: RequestParser?
    private var ahead: [UInt8] = []
    private var unsent: ArraySlice<UInt8> = []
    private var heldBytes: Int = 0
    private var unread: Backlog.Share?
    /// When the message that is under way began, and how many of its bytes have moved.
    private var progress: (since: ContinuousClock.Instant, bytes: Int) = (.now, 0)
    private var hasPeerFinished: Bool = false
    private var hangUp: (() -> Void)?
    private var reader: Event?
    private var writer: Event?
    private var deadline: Event?

    init(_ descriptor: Int32, from peer: String, server: HTTPServer) {
      self.descriptor = descriptor
      self.peer = peer
      self.server = server
      seat = ConnectionShares.Seat(in: server.shares)
      admitIfThereIsRoom()
      // Otherwise a small response waits 40 ms for an acknowledgement.
      var on: Int32 = 1
      setsockopt(
        descriptor, Int32(IPPROTO_TCP), TCP_NODELAY, &on, socklen_t(MemoryLayout<Int32>.size))
      reader = Event(on: server.loop, descriptor: descriptor, for: EV_READ | EV_PERSIST) { [self] in
        read()
      }
      deadline = Event(on: server.loop) { [self] in timeOut() }
      reader?.add()
      enter(.receiving)
    }

    var isBusy: Bool {
      switch state {
      case .answering, .sending: true
      default: false
      }
    }

    func onHangUp(_ action: @escaping () -> Void) {
      guard case .answering = state else { return }
      if hasPeerFinished { action() } else { hangUp = action }
    }

    func send(_ answer: HTTPResponse, to sent: HTTPRequest, logging entry: RequestLog.Entry) {
      guard case .answering = state else { return server.report(entry, answer.status) }
      hangUp = nil
      unread = server.backlog.take(answer.body.count, for: entry.user)
      var request = sent
      var response = answer
      if unread == nil {
        response =
          HTTPError(
            503, "busy", "the hub holds too many answers that have not been read", retryAfter: 5
          ).response
      }
      request.keepsAlive = request.keepsAlive && isAdmitted && seat.mayStay && !server.isStopping
      server.origins.label(&response, for: request)
      server.report(entry, response.status)
      unsent = response.bytes(for: request, date: server.date)[...]
      enter(.sending(keepsAlive: request.keepsAlive))
      write()
    }

    private func admitIfThereIsRoom() {
      guard !isAdmitted, server.admitted < server.limits.connections else { return }
      isAdmitted = true
      server.admitted += 1
    }

    /// Frees its place for another connection, once it has nothing more to send.
    private func giveUpPlace() {
      if isAdmitted { server.admitted -= 1 }
      isAdmitted = false
      seat.leave()
    }

    private func enter(_ next: State) {
      state = next
      progress = (.now, 0)
      switch next {
      case .receiving: extendDeadline(by: 0)
      case .lingering: deadline?.add(after: .seconds(5))
      default: deadline?.remove()
      }
    }

    /// Gives a message more time for the bytes that have moved. Even so, it may not stand still for long.
    private func extendDeadline(by bytes: Int) {
      progress.bytes += bytes
      let patience: Duration = .seconds(isAdmitted ? server.limits.idleSeconds : 1)
      let due = progress.since + patience + .seconds(progress.bytes / Self.slowestBytesPerSecond)
      deadline?.add(
        after: max(min(ContinuousClock.now.duration(to: due), patience + .seconds(5)), .zero))
    }

    private func timeOut() {
      guard case .receiving = state, parser != nil else { return close() }
      refuse(
        HTTPError(
          408, "requestTimeout", "a request must arrive whole within \(server.limits.idleSeconds) s"
        ))
    }

    private func read() {
      let count = recv(descriptor, server.buffer.baseAddress, server.buffer.count, 0)
      guard count >= 0 || (errno != EAGAIN && errno != EINTR) else { return }
      guard count > 0 else { return peerFinished() }
      let bytes = UnsafeRawBufferPointer(rebasing: server.buffer[..<count])
      if case .receiving = state {
        parse(bytes)
      } else if isBusy {
        ahead += bytes
        if ahead.count >= Self.aheadLimit { reader?.remove() }
      }
    }

    /// Handles the end of the client's input. A client may close its side and still read the answer.
    private func peerFinished() {
      guard isBusy else { return close() }
      hasPeerFinished = true
      reader?.remove()
      hangUp?()
    }

    private func parse(_ bytes: UnsafeRawBufferPointer) {
      // Some clients send a line break after a body, which begins no request.
      guard parser != nil || bytes.contains(where: { $0 != 0x0D && $0 != 0x0A }) else { return }
      let parser = parser ?? RequestParser(bodyLimit: server.limits.bodyBytes)
      self.parser = parser
      do throws(HTTPError) {
        let before = parser.request.body.count
        let used = try parser.parse(bytes)
        let kept = parser.request.body.count - before
        guard server.requestBytes.take(kept, adding: &heldBytes) else { throw .overloaded }
        guard parser.isWhole else {
          if parser.expectsContinue { sendContinue() }
          parser.expectsContinue = false
          return extendDeadline(by: kept)
        }
        ahead = Array(bytes[used...])
        if server.isStopping { throw .stopping }
        admitIfThereIsRoom()
        guard isAdmitted else {
          throw HTTPError(
            503, "tooManyConnections",
            "the hub has its limit of \(server.limits.connections) connections", retryAfter: 5)
        }
        server.handle(begin(parser.request))
      } catch { refuse(error) }
    }

    private func sendContinue() {
      let line = "HTTP/1.1 100 Continue\r\n\r\n"
      if Foundation.send(descriptor, line, line.utf8.count, 0) != line.utf8.count { close() }
    }

    private func begin(_ request: HTTPRequest) -> HTTPExchange {
      parser = nil
      enter(.answering)
      return HTTPExchange(request, on: self, of: server)
    }

    private func refuse(_ error: HTTPError) {
      var request = parser?.request ?? HTTPRequest()
      request.keepsAlive = false
      request.body = []
      begin(request).respond(error.response)
    }

    private func write() {
      let count = unsent.withUnsafeBytes {
        Foundation.send(descriptor, $0.baseAddress, $0.count, 0)
      }
      guard count >= 0 || errno == EAGAIN || errno == EINTR else { return close() }
      unsent = unsent.dropFirst(max(count, 0))
      guard !unsent.isEmpty else { return didSend() }
      writer =
        writer
        ?? Event(on: server.loop, descriptor: descriptor, for: EV_WRITE) { [self] in write() }
      writer?.add()
      extendDeadline(by: max(count, 0))
    }

    private func didSend() {
      let next = ahead
      release()
      reader?.add()
      if case .sending(keepsAlive: true) = state {
        enter(.receiving)
        if !next.isEmpty { next.withUnsafeBytes(parse) }
      } else {
        shutdown(descriptor, Int32(SHUT_WR))
        giveUpPlace()
        enter(.lingering)
      }
      server.finishIfDone()
    }

    private func release() {
      server.requestBytes.giveBack(&heldBytes)
      server.backlog.giveBack(unread)
      unread = nil
      unsent = []
      ahead = []
    }

    /// Closes the socket and drops the events, which frees the connection, since they hold it.
    private func close() {
      release()
      giveUpPlace()
      state = .closed
      reader = nil
      writer = nil
      deadline = nil
      hangUp = nil
      Foundation.close(descriptor)
      server.remove(descriptor)
    }
  }
#endif
