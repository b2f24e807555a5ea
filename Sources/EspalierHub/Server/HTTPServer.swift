#if Hub
  import CEvent
  import EspalierCommandLine
  import Foundation

  /// Accepts connections, and hands their requests on. It is confined to the thread that runs it.
  final class HTTPServer {
    /// How long a stop waits for the answers that are still due.
    private static let grace: Duration = .seconds(10)
    /// Descriptors that connections must leave for the store and the like.
    private static let spareDescriptors: Int = 100
    /// libevent gives a listener's error callback no context.
    private nonisolated(unsafe) static weak var current: HTTPServer?

    let loop: EventLoop
    let log: RequestLog
    private(set) var limits: HubLimits
    private(set) var port: UInt16 = 0
    private(set) var isStopping: Bool = false
    /// The bytes of all requests that are being received or answered.
    var heldBytes: Int = 0
    var backlog: Backlog

    private let http: OpaquePointer
    private var socket: OpaquePointer?
    private var connections: [OpaquePointer: HTTPConnection] = [:]
    private var admitted: Int = 0
    private var events: [Event] = []
    private var listenerPause: Event?
    private var handle: (HTTPExchange) -> Void = { _ in }
    private var onStop: () -> Void = {}

    init(host: String, port: UInt16, limits: HubLimits, log: RequestLog) throws {
      (self.limits, self.log, backlog) = (limits, log, Backlog(limit: limits.unreadBytes))
      self.limits.connections = min(
        limits.connections, max(Self.raiseDescriptorLimit() - Self.spareDescriptors, 1))
      // Failures that matter are reported with their cause below.
      event_set_log_callback { _, _ in }
      loop = try EventLoop()
      guard let http = evhttp_new(loop.base) else { throw Failure("cannot start the HTTP server") }
      self.http = http
      errno = 0
      socket = evhttp_bind_socket_with_handle(http, host, port)
      guard socket != nil, listen(evhttp_bound_socket_get_fd(socket), SOMAXCONN) == 0 else {
        let cause =
          [EADDRINUSE, EADDRNOTAVAIL, EACCES].contains(errno)
          ? String(cString: strerror(errno)) : "the host is unknown"
        throw Failure(
          "cannot listen on \(host):\(port): \(cause); choose another address with --listen")
      }
      self.port = Self.port(of: evhttp_bound_socket_get_fd(socket))
      configure()
      if self.limits.connections < limits.connections {
        Terminal.note("the limit on open files allows only \(self.limits.connections) connections")
      }
    }

    /// Returns after SIGTERM, SIGINT or SIGHUP, once the requests that had arrived are answered.
    func run(handle: @escaping (HTTPExchange) -> Void, onStop: @escaping () -> Void) throws {
      (self.handle, self.onStop) = (handle, onStop)
      // Letting go of the service closes the store, which folds its log into the file.
      defer { (self.handle, self.onStop) = ({ _ in }, {}) }
      try loop.run()
    }

    func connectionClosed(_ handle: OpaquePointer) {
      if connections.removeValue(forKey: handle)?.isSurplus == false { admitted -= 1 }
      finishIfDone()
    }

    func finishIfDone() {
      if isStopping, !connections.values.contains(where: \.isBusy) { loop.stop() }
    }

    private func configure() {
      Self.current = self
      let context = Unmanaged.passUnretained(self).toOpaque()
      evhttp_set_max_body_size(http, limits.bodyBytes)
      // A wait's query may hold a long user's name and cursor, with every byte escaped.
      evhttp_set_max_headers_size(http, 32 << 10)
      evhttp_set_allowed_methods(http, .max)
      // This ends a client that stops reading. One that stops sending meets its connection's own timer first.
      evhttp_set_timeout(http, Int32(limits.idleSeconds + 5))
      evhttp_set_bevcb(http, { _, context in HTTPServer.from(context)?.accept() }, context)
      evhttp_set_gencb(
        http, { request, context in request.map { HTTPServer.from(context)?.receive($0) } }, context
      )
      evconnlistener_set_error_cb(evhttp_bound_socket_get_listener(socket)) { _, _ in
        HTTPServer.current?.pauseListening()
      }
      var signals = sigset_t()
      sigemptyset(&signals)
      for signal in Interruption.endingSignals {
        sigaddset(&signals, signal)
        events.append(
          Event(on: loop, descriptor: signal, for: EV_SIGNAL | EV_PERSIST) { [unowned self] in
            stop()
          })
        events.last?.add()
      }
      // Whoever started the hub may have had them blocked.
      pthread_sigmask(SIG_UNBLOCK, &signals, nil)
    }

    private static func from(_ context: UnsafeMutableRawPointer?) -> HTTPServer? {
      context.map { Unmanaged<HTTPServer>.fromOpaque($0).takeUnretainedValue() }
    }

    /// libevent 2.1 tells of a new connection only by asking for its buffers. Once it has set them up,
    /// the argument of their callbacks is the connection.
    private func accept() -> OpaquePointer? {
      guard let buffers = bufferevent_socket_new(loop.base, -1, 0) else { return nil }
      bufferevent_incref(buffers)
      loop.soon { [self] in
        defer { bufferevent_decref(buffers) }
        var argument: UnsafeMutableRawPointer?
        bufferevent_getcb(buffers, nil, nil, nil, &argument)
        guard let handle = OpaquePointer(argument) else { return }
        let isSurplus = admitted >= limits.connections
        if !isSurplus { admitted += 1 }
        connections[handle] = HTTPConnection(handle, server: self, isSurplus: isSurplus)
      }
      return buffers
    }

    private func receive(_ request: OpaquePointer) {
      guard let connection = evhttp_request_get_connection(request).flatMap({ connections[$0] })
      else { return evhttp_send_error(request, HTTP_SERVUNAVAIL, nil) }
      let exchange = connection.begin(request)
      if isStopping {
        exchange.respond(HTTPError.stopping.response)
      } else if connection.isSurplus {
        exchange.respond(
          HTTPError(
            503, "tooManyConnections", "the hub has its limit of \(limits.connections) connections",
            headers: ["Retry-After": "5"]
          ).response)
      } else {
        handle(exchange)
      }
    }

    /// Without a descriptor to spare, accepting would fail again at once.
    private func pauseListening() {
      evconnlistener_disable(evhttp_bound_socket_get_listener(socket))
      listenerPause = Event(on: loop) { [unowned self] in
        evconnlistener_enable(evhttp_bound_socket_get_listener(socket))
      }
      listenerPause?.add(after: .milliseconds(100))
    }

    private func stop() {
      guard !isStopping else { return }
      (isStopping, listenerPause) = (true, nil)
      evhttp_del_accept_socket(http, socket)
      onStop()
      events.append(Event(on: loop) { [unowned self] in loop.stop() })
      events.last?.add(after: Self.grace)
      finishIfDone()
    }

    private static func raiseDescriptorLimit() -> Int {
      #if os(Linux)
        let resource = Int32(RLIMIT_NOFILE.rawValue)
      #else
        let resource: Int32 = RLIMIT_NOFILE
      #endif
      var limit = rlimit()
      guard getrlimit(resource, &limit) == 0 else { return .max }
      var raised = rlimit(rlim_cur: limit.rlim_max, rlim_max: limit.rlim_max)
      return Int(clamping: setrlimit(resource, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur)
    }

    /// The port is at the same place in both kinds of address.
    private static func port(of socket: Int32) -> UInt16 {
      var address = sockaddr_in6()
      var size = socklen_t(MemoryLayout<sockaddr_in6>.size)
      withUnsafeMutableBytes(of: &address) {
        _ = getsockname(socket, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), &size)
      }
      return UInt16(bigEndian: address.sin6_port)
    }
  }
#endif
