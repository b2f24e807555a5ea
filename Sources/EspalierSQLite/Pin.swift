/// Holds a connection on one snapshot, by leaving a query unfinished.
///
/// Unlike `BEGIN`, this survives the connection's own commits and rollbacks: the snapshot then
/// takes in that commit and no other, with no gap for another writer to slip into.
package final class Pin {
  private let connection: Connection
  private var query: Statement?

  package init(_ connection: Connection) throws {
    self.connection = connection
    // A count gives a row even in an empty database. A query without one would finish at once.
    query = try connection.cachedStatement("SELECT count(*) FROM sqlite_schema")
    _ = try query?.step()
  }

  deinit {
    release()
  }

  package func release() {
    query?.reset()
    query = nil
  }
}
