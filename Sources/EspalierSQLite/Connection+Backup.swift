import CSQLite

extension Connection {
  /// Copies one snapshot of the database over another's. Writers go on meanwhile.
  package func copy(to target: Connection) throws {
    guard let backup = sqlite3_backup_init(target.handle, "main", handle, "main") else {
      throw SQLiteError(code: sqlite3_extended_errcode(target.handle), connection: target.handle)
    }
    let stepped = sqlite3_backup_step(backup, -1)
    let finished = sqlite3_backup_finish(backup)
    try seal?.verify()
    guard stepped == SQLITE_DONE, finished == SQLITE_OK else {
      throw SQLiteError(
        code: stepped == SQLITE_DONE ? finished : stepped, connection: target.handle)
    }
  }
}
