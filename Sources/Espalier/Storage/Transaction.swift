import EspalierSQLite

/// An open transaction on a store: the connection that holds it, and the store that lent that.
///
/// `Database.read` and `Database.write` begin and end one. It must not outlive their closures.
package struct Transaction: RepositoryProvider {
  package let connection: Connection
  package let database: Database

  /// Wraps a connection on which the caller begins and ends the transaction itself.
  package init(on connection: Connection, of database: Database) {
    self.connection = connection
    self.database = database
  }

  var tuning: Tuning { database.options.tuning }

  /// The store's clock, in milliseconds since 1970.
  var now: Int64 { database.options.clock() }
}

/// What the repositories are reached through, as in `transaction.nodes`. Each adds its own property.
protocol RepositoryProvider {
  var connection: Connection { get }
}

/// Code that needs nothing of the store but its tables holds the connection alone.
extension Connection: RepositoryProvider {
  var connection: Connection { self }
}
