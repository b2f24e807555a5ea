// What C's macros and callbacks do for a GTK program.
import CGTK

typealias Widget = UnsafeMutablePointer<GtkWidget>

/// An object as one of its classes.
func cast<Class>(_ object: Widget) -> UnsafeMutablePointer<Class> {
  UnsafeMutableRawPointer(object).assumingMemoryBound(to: Class.self)
}

/// Calls `body` with the argument of each signal of a name. For a signal that has none, that is nil.
@MainActor func connect(
  _ object: UnsafeMutableRawPointer?, _ signal: String, hasArgument: Bool = false,
  _ body: @escaping @MainActor (OpaquePointer?) -> Void
) {
  typealias Pointer = UnsafeMutableRawPointer
  let withArgument: @convention(c) (Pointer, OpaquePointer?, Pointer) -> Void = {
    _, argument, handler in
    Handler.call(handler, with: argument)
  }
  let plain: @convention(c) (Pointer, Pointer) -> Void = { _, handler in
    Handler.call(handler, with: nil)
  }
  g_signal_connect_data(
    object, signal,
    hasArgument
      ? unsafeBitCast(withArgument, to: GCallback.self) : unsafeBitCast(plain, to: GCallback.self),
    Unmanaged.passRetained(Handler(body)).toOpaque(),
    { handler, _ in handler.map { Unmanaged<Handler>.fromOpaque($0).release() } }, GConnectFlags(0))
}

/// Has GTK's loop run the main actor's work. It wakes only when there is some.
func drainMainQueueInGTKLoop() {
  g_unix_fd_add(
    _dispatch_get_main_queue_handle_4CF(), G_IO_IN,
    { descriptor, _, _ in
      var count: UInt64 = 0
      _ = read(descriptor, &count, MemoryLayout<UInt64>.size)
      _dispatch_main_queue_callback_4CF(nil)
      return 1
    }, nil)
}

private final class Handler: Sendable {
  private let body: @MainActor (OpaquePointer?) -> Void

  init(_ body: @escaping @MainActor (OpaquePointer?) -> Void) {
    self.body = body
  }

  static func call(_ pointer: UnsafeMutableRawPointer, with argument: OpaquePointer?) {
    let handler = Unmanaged<Handler>.fromOpaque(pointer).takeUnretainedValue()
    let address = UInt(bitPattern: argument)
    MainActor.assumeIsolated { handler.body(OpaquePointer(bitPattern: address)) }
  }
}
