import CSQLite

/// Makes all of a connection's checkpoints, in place of SQLite's automatic ones.
///
/// Up to 3.51.2, a checkpoint loses later commits if another connection starts the log again just
/// as it begins. So a second connection, the escort, reads meanwhile. If its snapshot needs the
/// log, nobody can start the log again. If not, it keeps the checkpoint from writing anything.
final class Checkpointer {
  /// How many pages a commit must leave in the log to be followed by a checkpoint.
  var threshold: Int32 = 1_000
  /// How many pages the last commit left in the log.
  var logPages: Int32 = 0
  var fileCheck: (any FileCheck)?

  private let connection: OpaquePointer
  private let path: String
  private var escort: Connection?

  /// Takes over the checkpoints of a connection, which must keep this object alive.
  init(connection: OpaquePointer, path: String) {
    self.connection = connection
    self.path = path
    sqlite3_wal_hook(
      connection,
      { context, _, _, pages in
        context.map { Unmanaged<Checkpointer>.fromOpaque($0).takeUnretainedValue() }?
          .didCommit(logPages: pages)
        return SQLITE_OK
      }, Unmanaged.passUnretained(self).toOpaque())
  }

  func checkpoint() throws {
    try fileCheck?.verify(OpenFile(connection: connection))
    do {
      let escort = try escort ?? Connection(path: path, mode: .readOnly, busyTimeout: .zero)
      self.escort = escort
      let pin = try Pin(escort)
      defer { pin.release() }
      let status = sqlite3_wal_checkpoint_v2(connection, nil, SQLITE_CHECKPOINT_PASSIVE, nil, nil)
      guard status == SQLITE_OK else { throw SQLiteError(code: status, connection: connection) }
    } catch let error as SQLiteError where error.kind == .busy {}
  }

  func dismissEscort() {
    escort = nil
  }

  private func didCommit(logPages: Int32) {
    self.logPages = logPages
    guard logPages >= threshold, sqlite3_txn_state(connection, nil) == SQLITE_TXN_NONE else {
      return
    }
    // The commit stands, and is whole in the log. The next one tries again.
    try? checkpoint()
  }
}
