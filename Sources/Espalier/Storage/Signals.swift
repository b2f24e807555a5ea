/// The streams that are told when there is something new to look at.
final class Signals: Sendable {
  private let listeners: Locked<[Int: AsyncStream<Void>.Continuation]> = Locked([:])

  deinit {
    for listener in listeners.withLock({ $0.values }) { listener.finish() }
  }

  var hasListeners: Bool { listeners.withLock { !$0.isEmpty } }

  func stream() -> AsyncStream<Void> {
    AsyncStream(bufferingPolicy: .bufferingNewest(1)) { listener in
      let number = Int.random(in: .min ... .max)
      listeners.withLock { $0[number] = listener }
      listener.onTermination = { [weak self] _ in self?.listeners.withLock { $0[number] = nil } }
    }
  }

  func send() {
    for listener in listeners.withLock({ $0.values }) { listener.yield() }
  }
}
