import CSQLite

/// Zeroes the unused middle of each leaf page on its way into a database's file.
///
/// `secure_delete` overwrites a row that is deleted. But when SQLite rebuilds a page, it may leave a copy of a
/// row in the space before the page's first cell, which outlives the row.
enum PageWiper {
  private typealias Methods = UnsafePointer<sqlite3_io_methods>

  private static let pageSize: Int = 4_096
  /// The first bytes of the leaves of an index and of a table. Other pages start with a page's number, whose
  /// first byte is less in a file of up to `largestFile` bytes, or with a kind of pointer, which is less too.
  private static let leafKinds: [UInt8] = [10, 13]
  private static let largestFile: Int64 = 1 << 38
  private static let headerSize: Int = 8

  /// Has a file's writes wiped. Each set of the system's methods is copied once, with `xWrite` replaced.
  static func install(on file: UnsafeMutablePointer<sqlite3_file>) {
    guard let system = file.pointee.pMethods else { return }
    let lock = sqlite3_mutex_alloc(SQLITE_MUTEX_STATIC_VFS3)
    sqlite3_mutex_enter(lock)
    defer { sqlite3_mutex_leave(lock) }
    if copies[system] == nil {
      // The system's own methods follow the copy, where `write` finds them.
      let pair = UnsafeMutablePointer<sqlite3_io_methods>.allocate(capacity: 2)
      pair.initialize(repeating: system.pointee, count: 2)
      pair.pointee.xWrite = { PageWiper.write($0, $1, $2, $3) }
      copies[system] = UnsafePointer(pair)
    }
    file.pointee.pMethods = copies[system]
  }

  nonisolated(unsafe) private static var copies: [Methods: Methods] = [:]

  private static func write(
    _ file: UnsafeMutablePointer<sqlite3_file>?, _ bytes: UnsafeRawPointer?, _ count: Int32,
    _ offset: Int64
  ) -> Int32 {
    guard let system = file?.pointee.pMethods?[1] else { return SQLITE_MISUSE }
    let page = UnsafeRawBufferPointer(start: bytes, count: Int(count))
    var size: Int64 = 0
    guard offset > 0, let gap = unusedMiddle(of: page), page[gap].contains(where: { $0 != 0 }),
      system.xFileSize(file, &size) == SQLITE_OK, size < largestFile
    else { return system.xWrite(file, bytes, count, offset) }
    var wiped = Array(page)
    wiped.replaceSubrange(gap, with: repeatElement(0, count: gap.count))
    return system.xWrite(file, wiped, count, offset)
  }

  /// The bytes between a leaf's list of cells and its first cell, by SQLite's "Database File Format".
  private static func unusedMiddle(of page: UnsafeRawBufferPointer) -> Range<Int>? {
    guard page.count == pageSize, leafKinds.contains(page[0]) else { return nil }
    let start = headerSize + 2 * (Int(page[3]) << 8 | Int(page[4]))
    let end = Int(page[5]) << 8 | Int(page[6])
    return start < end && end <= pageSize ? start..<end : nil
  }
}
