#if Hub
  import EspalierCommandLine
  import Foundation

  /// Keeps the connections to one address, and hands their requests on. It is confined to the event loop.
  final class HTTPServer {
    /// Descriptors that connections must leave for the store and the like.
    private static let spareDescriptors: Int = 100

    let loop: EventLoop
    let address: Listener.Address
    let requestBytes: RequestBytes
    let shares: ConnectionShares
    /// What every connection reads into.
    let buffer: UnsafeMutableRawBufferPointer = .allocate(byteCount: 1 << 16, alignment: 1)
    private(set) var limits: HubLimits
    /// The connections that count against the limit.
    var admitted: Int = 0
    var backlog: Backlog
    var origins: AllowedOrigins = AllowedOrigins()
    var handle: (HTTPExchange) -> Void = { _ in }
    /// Is told of each answer, and its status.
    var report: (RequestLog.Entry, Int) -> Void = { _, _ in }

    private var listener: Listener?
    private var connections: [Int32: HTTPConnection] = [:]
    private var lastDate: (second: time_t, text: String) = (0, "")

    init(at address: Listener.Address, limits: HubLimits, on loop: EventLoop) throws {
      let listener = try Listener(at: address, on: loop)
      self.loop = loop
      self.listener = listener
      self.address = listener.address
      self.limits = limits
      backlog = Backlog(limit: limits.unreadBytes)
      requestBytes = RequestBytes(limits: limits)
      let possible = min(
        limits.connections, max(Self.raiseDescriptorLimit() - Self.spareDescriptors, 1))
      shares = ConnectionShares(connections: possible)
      self.limits.connections = possible
      if self.limits.connections < limits.connections {
        Terminal.note("the limit on open files allows only \(self.limits.connections) connections")
      }
      listener.accept = { [unowned self] descriptor, peer in
        connections[descriptor] = HTTPConnection(descriptor, from: peer, server: self)
      }
    }

    var isStopping: Bool { listener == nil }

    /// The time now, as the header `Date` has it.
    var date: String {
      var now = time(nil)
      if now != lastDate.second {
        var parts = tm()
        var text = [CChar](repeating: 0, count: 32)
        strftime(&text, text.count, "%a, %d %b %Y %H:%M:%S GMT", gmtime_r(&now, &parts))
        lastDate = (now, String(utf8String: text) ?? "")
      }
      return lastDate.text
    }

    /// Stops listening. The loop then ends once the requests that have arrived are answered.
    func stop() {
      listener = nil
      finishIfDone()
    }

    func finishIfDone() {
      if isStopping, !connections.values.contains(where: \.isBusy) { loop.stop() }
    }

    func remove(_ descriptor: Int32) {
      connections[descriptor] = nil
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
  }
#endif
