import Foundation

/// A command that bash runs, in a process group of its own.
///
/// Foundation's `Process` can crash in a program that has over a thousand descriptors open, as the tests do.
package final class ChildProcess {
  #if canImport(Darwin)
    private typealias Actions = posix_spawn_file_actions_t?
    private typealias Attributes = posix_spawnattr_t?
    private static var blank: (Actions, Attributes) { (nil, nil) }
  #else
    private typealias Actions = posix_spawn_file_actions_t
    private typealias Attributes = posix_spawnattr_t
    private static var blank: (Actions, Attributes) { (Actions(), Attributes()) }
  #endif

  package private(set) var processIdentifier: pid_t = 0
  private var status: Int32?

  /// Starts a script. `descriptors` become its standard input and output, in that order.
  package init(
    _ script: String, environment: [String: String] = ProcessInfo.processInfo.environment,
    descriptors: [Int32] = []
  ) throws {
    var (actions, attributes) = Self.blank
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for (target, descriptor) in zip(Int32(0)..., descriptors) {
      posix_spawn_file_actions_adddup2(&actions, descriptor, target)
    }
    // Glibc has this, but doesn't declare it to Swift.
    if let closeFrom = dlsym(dlopen(nil, RTLD_NOW), "posix_spawn_file_actions_addclosefrom_np") {
      typealias CloseFrom = @convention(c) (UnsafeMutableRawPointer, Int32) -> Int32
      _ = withUnsafeMutablePointer(to: &actions) {
        unsafeBitCast(closeFrom, to: CloseFrom.self)($0, 3)
      }
    }
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETPGROUP))
    let words = ["/bin/bash", "-o", "pipefail", "-c", script].map { (word: String) in strdup(word) }
    let variables = environment.map { strdup("\($0)=\($1)") }
    defer { for text in words + variables { free(text) } }
    let result = posix_spawn(
      &processIdentifier, "/bin/bash", &actions, &attributes, words + [nil], variables + [nil])
    guard result == 0 else { throw POSIXError(POSIXErrorCode(rawValue: result) ?? .EIO) }
  }

  package var isRunning: Bool { reap(options: WNOHANG) == nil }

  /// Waits for its end, and returns its exit status, or the number of the signal that ended it.
  package var terminationStatus: Int32 { reap(options: 0) ?? -1 }

  private func reap(options: Int32) -> Int32? {
    while status == nil {
      var raw: Int32 = 0
      let result = waitpid(processIdentifier, &raw, options)
      if result == processIdentifier { status = raw & 0x7F == 0 ? raw >> 8 & 0xFF : raw & 0x7F }
      if result == 0 || result < 0 && errno != EINTR { break }
    }
    return status
  }
}
