import Dispatch

/// Waits for asynchronous work. An interruption cancels it.
package func runToEnd<Value>(_ work: @escaping () async throws -> Value) throws -> Value {
  // This thread touches nothing while it waits.
  nonisolated(unsafe) let work = work
  nonisolated(unsafe) var result: Result<Value, any Error> = .failure(CancellationError())
  let done = DispatchSemaphore(value: 0)
  let task = Task.detached { @Sendable in
    do { result = .success(try await work()) } catch { result = .failure(error) }
    done.signal()
  }
  try Interruption.during(done.wait) { task.cancel() }
  return try result.get()
}
