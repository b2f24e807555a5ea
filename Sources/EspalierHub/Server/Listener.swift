#if Hub
  import CEspalierServer
  import EspalierCommandLine
  import Foundation

  /// A listening socket, confined to the event loop. It closes with its last reference.
  final class Listener {
    struct Address {
      let host: String
      var port: UInt16
      /// The option that gave the address, to name in a failure.
      let option: Option

      var url: String { "http://\(host.contains(":") ? "[\(host)]" : host):\(port)" }
    }

    /// The address, with the port that it got.
    private(set) var address: Address
    /// Is given each connection's descriptor and peer.
    var accept: (Int32, String) -> Void = { descriptor, _ in close(descriptor) }

    private var handle: OpaquePointer?
    private var pause: Event?

    init(at address: Address, on loop: EventLoop) throws {
      self.address = address
      var hints: addrinfo = addrinfo()
      var found: UnsafeMutablePointer<addrinfo>? = nil
      hints.ai_protocol = Int32(IPPROTO_TCP)
      defer { found.map(freeaddrinfo) }
      guard getaddrinfo(address.host, String(address.port), &hints, &found) == 0,
        let first = found?.pointee
      else {
        throw failure("the host is unknown")
      }
      handle = evconnlistener_new_bind(
        loop.base,
        { _, descriptor, peer, size, context in
          Listener.from(context)?.accept(
            descriptor, Listener.describe(peer, size: socklen_t(size)).host)
        }, Unmanaged.passUnretained(self).toOpaque(),
        LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE, SOMAXCONN, first.ai_addr,
        Int32(first.ai_addrlen))
      guard handle != nil else { throw failure(String(cString: strerror(errno))) }
      var size = first.ai_addrlen
      getsockname(evconnlistener_get_fd(handle), first.ai_addr, &size)
      self.address.port = Self.describe(first.ai_addr, size: size).port
      // Without a descriptor to spare, accepting would fail again at once.
      pause = Event(on: loop) { [unowned self] in evconnlistener_enable(handle) }
      evconnlistener_set_error_cb(handle) { handle, context in
        evconnlistener_disable(handle)
        Listener.from(context)?.pause?.add(after: .milliseconds(100))
      }
    }

    deinit {
      if handle != nil { evconnlistener_free(handle) }
    }

    private func failure(_ cause: String) -> Failure {
      Failure(
        "cannot listen on \(address.host):\(address.port): \(cause); choose another address with --\(address.option.name)"
      )
    }

    private static func from(_ context: UnsafeMutableRawPointer?) -> Listener? {
      context.map { Unmanaged<Listener>.fromOpaque($0).takeUnretainedValue() }
    }

    private static func describe(_ address: UnsafePointer<sockaddr>?, size: socklen_t) -> (
      host: String, port: UInt16
    ) {
      var texts = ([CChar](repeating: 0, count: 64), [CChar](repeating: 0, count: 8))
      getnameinfo(address, size, &texts.0, 64, &texts.1, 8, NI_NUMERICHOST | NI_NUMERICSERV)
      return (
        String(utf8String: texts.0) ?? "-", String(utf8String: texts.1).flatMap { UInt16($0) } ?? 0
      )
    }
  }
#endif
