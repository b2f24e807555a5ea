extension Store {
  /// Lets go of every lock and file watch, as an app must before it is stopped in the background.
  ///
  /// Work that is under way gets a tenth of a second to end, and is then rolled back. Until
  /// ``resume()``, calls throw ``EspalierError/Code/suspended``. Live syncs, node feeds and loads of
  /// children wait instead, and outlines keep their counts.
  ///
  /// - Throws: ``EspalierError/Code/busy`` if a closure of yours, such as an edit, has not returned
  ///   after five seconds. The store is suspended all the same, and lets go when it does return.
  /// - Complexity: O(size of the `-wal` file)
  public func suspend() throws {
    try database.shut(as: .suspended)
  }

  /// Ends a suspension. Outlines that have missed something are signalled to refresh.
  ///
  /// - Throws: ``EspalierError/Code/closed`` if the store has been closed.
  public func resume() throws {
    try database.resume()
  }

  /// Lets go of the file as ``suspend()`` does, for good. Later calls throw
  /// ``EspalierError/Code/closed``, as do live syncs, and streams of signals end.
  ///
  /// - Complexity: O(size of the `-wal` file)
  public func close() throws {
    try database.close()
  }

  /// Moves the commits into the store's own file before a program ends, without waiting for its threads.
  package func releaseResources() throws {
    database.dropIdleConnections()
    try database.foldLog()
  }
}
