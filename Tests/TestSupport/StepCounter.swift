import CSQLite
import Espalier
import EspalierSQLite

/// Counts the steps of SQLite's virtual machine, which measure work without a clock.
package final class StepCounter: @unchecked Sendable {
  /// The stores don't watch for commits, so only the test's own thread counts.
  private var steps = 0

  package init() {}

  package func store(in sandbox: Sandbox, name: String = "espalier.db") throws -> Store {
    var options = Store.Options()
    options.tuning.watchesForCommits = false
    options.tuning.prepareConnection = { [self] connection in
      sqlite3_progress_handler(
        connection.handle, 1,
        { context in
          context.map { Unmanaged<StepCounter>.fromOpaque($0).takeUnretainedValue() }?.steps += 1
          return 0
        }, Unmanaged.passUnretained(self).toOpaque())
    }
    return try Store(path: sandbox.path(name), options: options)
  }

  package func steps<Value>(of work: () throws -> Value) rethrows -> Int {
    let before = steps
    _ = try work()
    return steps - before
  }
}
