/// The streams that are told when there is something new to look at.
final class Signals: Sendable {
  /// The streams' continuations, or nil once they have ended.
  private let listeners: Locked<[Int: AsyncStream<Void>.Continuation]?> = Locked([:])

  deinit {
    end()
  }

  var hasListeners: Bool { listeners.withLock { $0?.isEmpty == false } }

  func stream() -> AsyncStream<Void> {
    AsyncStream(bufferingPolicy: .bufferingNewest(1)) { listener in
      let number = Int.random(in: .min ... .max)
      guard listeners.withLock({ $0?[number] = listener }) != nil else { return listener.finish() }
      listener.onTermination = { [weak self] _ in self?.listeners.withLock { $0?[number] = nil } }
    }
  }

  func send() {
    for (_, listener) in listeners.withLock({ $0 ?? [:] }) { listener.yield() }
  }

  func end() {
    for (_, listener) in listeners.withLock({ $0.take() ?? [:] }) { listener.finish() }
  }
}
