#if Hub
  import CEspalierServer
  import EspalierCommandLine
  import Foundation

  /// libevent's loop, on whose thread all of libevent is used. Others post work to it, which its lock guards.
  final class EventLoop: @unchecked Sendable {
    let base: OpaquePointer

    private let lock: NSLock = NSLock()
    private var posted: [() -> Void] = []
    private var doorbell: [Int32] = [0, 0]
    private var ringing: Event?

    init() throws {
      // Failures that matter are reported with their cause.
      event_set_log_callback { _, _ in }
      guard let base = event_base_new(), pipe(&doorbell) == 0 else {
        throw Failure("cannot start the event loop: \(String(cString: strerror(errno)))")
      }
      self.base = base
      for descriptor in doorbell { evutil_make_socket_nonblocking(descriptor) }
      ringing = Event(on: self, descriptor: doorbell[0], for: EV_READ | EV_PERSIST) {
        [unowned self] in runPosted()
      }
      ringing?.add()
    }

    func run() throws {
      guard event_base_dispatch(base) == 0 else { throw Failure("the event loop failed") }
    }

    /// Calls `action` on SIGTERM, SIGINT or SIGHUP, for as long as the events are kept.
    func onEndingSignals(_ action: @escaping () -> Void) -> [Event] {
      var signals = sigset_t()
      sigemptyset(&signals)
      // Whoever started the hub may have had them blocked.
      defer { pthread_sigmask(SIG_UNBLOCK, &signals, nil) }
      return Interruption.endingSignals.map { signal in
        sigaddset(&signals, signal)
        let event = Event(on: self, descriptor: signal, for: EV_SIGNAL | EV_PERSIST, action: action)
        event.add()
        return event
      }
    }

    func stop() {
      event_base_loopbreak(base)
    }

    func post(_ work: @escaping @Sendable () -> Void) {
      let isFirst = lock.withLock {
        posted.append(work)
        return posted.count == 1
      }
      // The pipe can only be full if the bell is ringing already.
      while isFirst, write(doorbell[1], "!", 1) < 0, errno == EINTR {}
    }

    private func runPosted() {
      var rings: UInt64 = 0
      _ = read(doorbell[0], &rings, MemoryLayout<UInt64>.size)
      let work = lock.withLock {
        defer { posted = [] }
        return posted
      }
      for item in work { item() }
    }
  }
#endif
