/// A value that threads share. It can be reached only under its lock.
@usableFromInline
package final class Locked<Value>: @unchecked Sendable {
  @usableFromInline let lock: RecursiveLock = RecursiveLock()
  @usableFromInline var value: Value

  @inlinable
  package init(_ value: Value) {
    self.value = value
  }

  /// Runs `body` on the value under the lock. `body` must not come back to this value.
  @inlinable
  package func withLock<Outcome>(_ body: (inout Value) throws -> Outcome) rethrows -> Outcome {
    try lock.withLock { try body(&value) }
  }
}
