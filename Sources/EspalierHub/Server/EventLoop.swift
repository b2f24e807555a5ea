#if Hub
  import CEvent
  import EspalierCommandLine
  import Foundation

  /// libevent's loop. All of libevent is used on its thread alone, and other threads post work to it.
  /// Its lock guards that work.
  final class EventLoop: @unchecked Sendable {
    let base: OpaquePointer

    private let lock: NSLock = NSLock()
    private var posted: [() -> Void] = []
    private var doorbell: [Int32] = [0, 0]
    private var ringing: Event?

    init() throws {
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

    /// Runs work once the current callback has returned, before any further input is read.
    func soon(_ work: @escaping () -> Void) {
      var event: Event?
      event = Event(on: self) {
        event = nil
        work()
      }
      event?.activate()
    }

    /// Reads a socket until its peer closes it, and then closes it. To close it with input unread would
    /// reset the connection, and the peer might never see the last answer.
    func discardInput(of socket: Int32, for limit: Duration) {
      guard socket >= 0 else { return }
      var events: [Event] = []
      func finish() {
        events = []
        close(socket)
      }
      events = [
        Event(on: self, action: finish),
        Event(on: self, descriptor: socket, for: EV_READ | EV_PERSIST) {
          let count = withUnsafeTemporaryAllocation(byteCount: 1 << 16, alignment: 1) {
            read(socket, $0.baseAddress, $0.count)
          }
          if count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR) { finish() }
        },
      ]
      events[0].add(after: limit)
      events[1].add()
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
