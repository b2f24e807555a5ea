import Dispatch
import EspalierSystem

/// Calls back when any process writes to a store's log, and on Linux also when its file is touched or replaced.
final class FileNotifier {
  /// The milliseconds for which its silence may be trusted. Elsewhere only a look shows that the file was replaced:
  /// watching that takes a descriptor, whose closing would release SQLite's locks.
  #if os(Linux)
    static let longestPause: Int = 10_000
  #else
    static let longestPause: Int = 1_000
  #endif

  private let source: any DispatchSourceProtocol

  /// Starts to watch a store, or fails if it has no log or the system has no watches left.
  init?(store path: String, queue: DispatchQueue, onWrite: @escaping @Sendable () -> Void) {
    #if os(Linux)
      let descriptor = inotify_init1(Int32(IN_NONBLOCK | IN_CLOEXEC))
      guard descriptor >= 0 else { return nil }
      guard inotify_add_watch(descriptor, path + "-wal", UInt32(IN_MODIFY)) >= 0,
        inotify_add_watch(descriptor, path, UInt32(IN_MODIFY | IN_ATTRIB | IN_MOVE_SELF)) >= 0
      else {
        close(descriptor)
        return nil
      }
      source = DispatchSource.makeReadSource(fileDescriptor: descriptor, queue: queue)
      source.setEventHandler {
        withUnsafeTemporaryAllocation(byteCount: 4_096, alignment: 8) { events in
          while read(descriptor, events.baseAddress, events.count) > 0 {}
        }
        onWrite()
      }
    #else
      // SQLite holds no lock on its log, so closing this descriptor releases none.
      let descriptor = open(path + "-wal", O_EVTONLY | O_CLOEXEC)
      guard descriptor >= 0 else { return nil }
      source = DispatchSource.makeFileSystemObjectSource(
        fileDescriptor: descriptor, eventMask: [.write, .extend], queue: queue)
      source.setEventHandler(handler: onWrite)
    #endif
    source.setCancelHandler { close(descriptor) }
    source.activate()
  }

  deinit {
    source.cancel()
  }
}
