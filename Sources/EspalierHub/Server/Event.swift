#if Hub
  import CEspalierServer
  import Foundation

  /// A timer, a signal or a descriptor's event. It ends with its last reference.
  final class Event {
    private var handle: OpaquePointer?
    private let action: () -> Void

    init(
      on loop: EventLoop, descriptor: Int32 = -1, for events: Int32 = 0,
      action: @escaping () -> Void
    ) {
      self.action = action
      handle = event_new(
        loop.base, descriptor, Int16(events),
        { _, _, context in
          let action = context.map { Unmanaged<Event>.fromOpaque($0).takeUnretainedValue().action }
          action?()
        }, Unmanaged.passUnretained(self).toOpaque())
    }

    deinit {
      if handle != nil { event_free(handle) }
    }

    func add() {
      event_add(handle, nil)
    }

    func add(after delay: Duration) {
      var time = timeval(
        tv_sec: Int(delay.components.seconds),
        tv_usec: .init(delay.components.attoseconds / 1_000_000_000_000))
      event_add(handle, &time)
    }

    func remove() {
      event_del(handle)
    }
  }
#endif
