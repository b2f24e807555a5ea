/// The streams that are told when there is something new to look at.
final class Signals: @unchecked Sendable {
  private let lock: RecursiveLock = RecursiveLock()
  private var listeners: [Int: AsyncStream<Void>.Continuation] = [:]
  private var nextNumber: Int = 0

  deinit {
    for listener in listeners.values { listener.finish() }
  }

  var hasListeners: Bool { lock.withLock { !listeners.isEmpty } }

  func stream() -> AsyncStream<Void> {
    AsyncStream(bufferingPolicy: .bufferingNewest(1)) { listener in
      lock.withLock {
        let number: Int = nextNumber
        nextNumber += 1
        listeners[number] = listener
        listener.onTermination = { [weak self] _ in self?.remove(number) }
      }
    }
  }

  func send() {
    for listener in lock.withLock({ listeners.values }) { listener.yield() }
  }

  private func remove(_ number: Int) {
    lock.withLock { listeners[number] = nil }
  }
}
