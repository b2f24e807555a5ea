import Dispatch
import Espalier
import EspalierSystem

/// Holds SIGINT, SIGTERM and SIGHUP back, so that a command can put its files in order. The process
/// then ends by that signal, as a shell expects.
package enum Interruption {
  /// The seconds after a signal until SIGALRM ends a stuck command. A store survives that, as it does a kill.
  private static let grace: UInt32 = 10

  // A signal handler can reach nothing but globals. The pipe is made before the handler is set.
  private nonisolated(unsafe) static var received: sig_atomic_t = 0
  private nonisolated(unsafe) static var pipeEnds: (read: Int32, write: Int32) = (-1, -1)

  package static var hasCome: Bool { received != 0 }

  /// Starts to hold the signals back, and returns a descriptor that is readable once one has come.
  @discardableResult
  package static func expect(_ numbers: [Int32] = endingSignals) throws -> Int32 {
    guard pipeEnds.read < 0 else { return pipeEnds.read }
    var ends: [Int32] = [0, 0]
    guard pipe(&ends) == 0 else {
      throw Failure("cannot start: \(String(cString: strerror(errno)))")
    }
    pipeEnds = (ends[0], ends[1])
    received = 0
    var signals = sigset_t()
    sigemptyset(&signals)
    for number in numbers {
      sigaddset(&signals, number)
      signal(number) { Interruption.handle($0) }
    }
    pthread_sigmask(SIG_UNBLOCK, &signals, nil)
    return pipeEnds.read
  }

  /// Runs `body`. If a signal comes meanwhile, `action` runs on another thread.
  package static func during<Value>(
    _ body: () throws -> Value, onSignal action: @escaping @Sendable () -> Void
  ) throws -> Value {
    let watch = try watch(then: action)
    defer { watch.cancel() }
    return try body()
  }

  /// Runs `action` once a signal comes. It holds no thread meanwhile, or a machine with two cores would stall.
  private static func watch(then action: @escaping @Sendable () -> Void) throws
    -> any DispatchSourceRead
  {
    let source = DispatchSource.makeReadSource(fileDescriptor: try expect())
    source.setEventHandler {
      source.cancel()
      action()
    }
    source.activate()
    return source
  }

  /// Waits until a signal has come, or the time has passed.
  package static func wait(milliseconds: Int32 = -1) {
    var watch = pollfd(fd: pipeEnds.read, events: Int16(POLLIN), revents: 0)
    while poll(&watch, 1, milliseconds) < 0, errno == EINTR {}
  }

  /// The signals that ask a program to end. SIGHUP is left out if it is ignored, as it is under `nohup`.
  package static var endingSignals: [Int32] { [SIGINT, SIGTERM] + [SIGHUP].filter(isHeeded) }

  /// Runs `body`, which names each unfinished file. A signal meanwhile removes those, and ends the process.
  package static func discardingOnSignal<Value>(
    _ body: (_ willCreate: (PendingFile) throws -> Void) throws -> Value
  ) throws -> Value {
    var watches: [any DispatchSourceRead] = []
    defer {
      for watch in watches { watch.cancel() }
    }
    return try body { file in
      try expect([SIGINT, SIGTERM, SIGHUP].filter(isHeeded))
      watches.append(
        try watch {
          file.discard()
          endProcessIfSignalled()
        })
    }
  }

  private static func isHeeded(_ number: Int32) -> Bool {
    let before = signal(number, SIG_IGN)
    signal(number, before)
    return unsafeBitCast(before, to: Int.self) != unsafeBitCast(SIG_IGN, to: Int.self)
  }

  package static func endProcessIfSignalled() {
    guard hasCome else { return }
    signal(received, SIG_DFL)
    kill(getpid(), received)
  }

  private static func handle(_ number: Int32) {
    guard received == 0 else { return }
    let saved = errno
    received = number
    alarm(grace)
    var byte: UInt8 = 0
    _ = write(pipeEnds.write, &byte, 1)
    errno = saved
  }
}
