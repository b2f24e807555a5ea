import CSQLite

/// A prepared statement. Parameters count from 1 and columns from 0, as in SQLite.
package final class Statement {
  private let handle: OpaquePointer
  private let sealCheck: SealCheck?
  @exclusivity(unchecked) private var bindStatus: Int32 = SQLITE_OK
  @exclusivity(unchecked) private var holdsObjects: Bool = false

  init(_ sql: SQL, connection: OpaquePointer, sealCheck: SealCheck?) throws {
    var prepared: OpaquePointer?
    let status = sqlite3_prepare_v2(connection, sql.text, -1, &prepared, nil)
    guard status == SQLITE_OK, let prepared else {
      try sealCheck?.seal.verify()
      throw SQLiteError(code: status, connection: connection, sql: sql.text)
    }
    handle = prepared
    self.sealCheck = sealCheck
  }

  deinit {
    sqlite3_finalize(handle)
  }

  /// Whether it has been stepped, and has neither finished nor been reset.
  var isRunning: Bool { sqlite3_stmt_busy(handle) != 0 }

  /// Moves to the next row, and returns false after the last. A failed bind is thrown here.
  package func step() throws -> Bool {
    guard bindStatus == SQLITE_OK else {
      throw SQLiteError(code: bindStatus, connection: nil, sql: text)
    }
    let status = sqlite3_step(handle)
    try sealCheck?.verify(afterStep: status)
    guard status == SQLITE_ROW || status == SQLITE_DONE else {
      throw SQLiteError(code: status, connection: sqlite3_db_handle(handle), sql: text)
    }
    return status == SQLITE_ROW
  }

  package func reset() {
    // Its status repeats the one that `step` has thrown.
    sqlite3_reset(handle)
    bindStatus = SQLITE_OK
    guard holdsObjects else { return }
    // An object may refer to the connection, which could then never close.
    holdsObjects = false
    sqlite3_clear_bindings(handle)
  }

  private var text: String { String(cString: sqlite3_sql(handle)) }

  // MARK: Parameters

  func bindAll<each Value: Bindable>(_ values: repeat each Value) {
    var index: Int32 = 0
    func next() -> Int32 {
      index += 1
      return index
    }
    // A `for` loop would first gather the values in a tuple.
    repeat (each values).bind(to: self, at: next())
  }

  package func bind(_ value: Int64, at index: Int32) {
    note(sqlite3_bind_int64(handle, index, value))
  }

  package func bind(_ value: String, at index: Int32) {
    var value = value
    let transient = unsafeBitCast(-1, to: sqlite3_destructor_type?.self)
    value.withUTF8 { bind(text: $0, at: index, destructor: transient) }
  }

  /// Binds UTF-8 text without copying it. The bytes must outlive the statement's next run.
  package func bind(borrowing text: UnsafeBufferPointer<UInt8>, at index: Int32) {
    bind(text: text, at: index, destructor: nil)
  }

  package func bind(blob: [UInt8], at index: Int32) {
    let transient = unsafeBitCast(-1, to: sqlite3_destructor_type?.self)
    // SQLite would take a null pointer for NULL.
    note(
      blob.isEmpty
        ? sqlite3_bind_zeroblob(handle, index, 0)
        : sqlite3_bind_blob64(handle, index, blob, UInt64(blob.count), transient))
  }

  /// Binds a pointer to an object, which it keeps alive until it is reset.
  func bind(_ object: AnyObject, type: UnsafePointer<CChar>, at index: Int32) {
    holdsObjects = true
    note(
      sqlite3_bind_pointer(handle, index, Unmanaged.passRetained(object).toOpaque(), type) {
        $0.map { Unmanaged<AnyObject>.fromOpaque($0).release() }
      })
  }

  package func bindNull(at index: Int32) {
    note(sqlite3_bind_null(handle, index))
  }

  private func bind(
    text: UnsafeBufferPointer<UInt8>, at index: Int32, destructor: sqlite3_destructor_type?
  ) {
    // SQLite would take a null pointer for NULL.
    let empty: StaticString = ""
    let start = UnsafeRawPointer(text.baseAddress ?? empty.utf8Start)
    note(
      sqlite3_bind_text64(
        handle, index, start.assumingMemoryBound(to: CChar.self), UInt64(text.count), destructor,
        UInt8(SQLITE_UTF8)))
  }

  private func note(_ status: Int32) {
    if status != SQLITE_OK { bindStatus = status }
  }

  // MARK: Columns

  /// The column as an integer, with 0 for NULL.
  package func int64(_ column: Int32) -> Int64 {
    sqlite3_column_int64(handle, column)
  }

  package func int(_ column: Int32) -> Int {
    Int(clamping: int64(column))
  }

  package func bool(_ column: Int32) -> Bool {
    int64(column) != 0
  }

  package func isNull(_ column: Int32) -> Bool {
    sqlite3_column_type(handle, column) == SQLITE_NULL
  }

  /// The column's UTF-8, valid until the next step. NULL is empty.
  package func bytes(_ column: Int32) -> UnsafeBufferPointer<UInt8> {
    guard let start = sqlite3_column_text(handle, column) else {
      return UnsafeBufferPointer(start: nil, count: 0)
    }
    return UnsafeBufferPointer(start: start, count: Int(sqlite3_column_bytes(handle, column)))
  }

  /// The column's bytes, valid until the next step. NULL is empty.
  package func blob(_ column: Int32) -> UnsafeBufferPointer<UInt8> {
    let start = sqlite3_column_blob(handle, column)?.assumingMemoryBound(to: UInt8.self)
    return UnsafeBufferPointer(
      start: start, count: start == nil ? 0 : Int(sqlite3_column_bytes(handle, column)))
  }

  package func string(_ column: Int32) -> String {
    String(decoding: bytes(column), as: UTF8.self)
  }

  package func optionalString(_ column: Int32) -> String? {
    isNull(column) ? nil : string(column)
  }
}
