/// A value that threads share. It can be reached only under its lock.
package final class Locked<Value>: @unchecked Sendable {
  private let lock: RecursiveLock = RecursiveLock()
  private var value: Value

  package init(_ value: Value) {
    self.value = value
  }

  /// `body` must not come back to this value.
  package func withLock<Outcome>(_ body: (inout Value) throws -> Outcome) rethrows -> Outcome {
    try lock.withLock { try body(&value) }
  }
}
