import Espalier

/// The stores that a command has opened, so that none is left open when the process ends. Most close with
/// their last reference, but a task that has just ended may still hold one, whose commits would then be only
/// in the `-wal` file.
final class OpenedStores {
  private struct Opened {
    weak var database: Database?
    let sentinel: FileSentinel
  }

  private var opened: [Opened] = []

  func add(_ store: Store) {
    opened.removeAll { $0.database == nil }
    opened.append(Opened(database: store.database, sentinel: store.database.sentinel))
  }

  /// Closes the stores. Throws if a file has been replaced, which a store that closed by itself could not say.
  func closeAll() throws {
    for entry in opened {
      try entry.database?.close()
      if let replacement = entry.sentinel.replacement { throw replacement }
    }
  }
}
