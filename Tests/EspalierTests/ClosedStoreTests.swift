import CSQLite
import Espalier
import Foundation
import TestSupport
import Testing

struct ClosedStoreTests {
  /// Has SQLite keep the side files of each store that is named `kept.db`, as Apple's does with all.
  private static let keepsSideFiles: Bool = {
    #if canImport(Darwin)
      return true
    #else
      let onOpen: @convention(c) (OpaquePointer?) -> Int32 = { connection in
        guard let path = sqlite3_db_filename(connection, "main"),
          String(cString: path).hasSuffix("/kept.db")
        else { return SQLITE_OK }
        var isOn: Int32 = 1
        return sqlite3_file_control(connection, "main", SQLITE_FCNTL_PERSIST_WAL, &isOn)
      }
      return sqlite3_auto_extension(unsafeBitCast(onOpen, to: (@convention(c) () -> Void).self))
        == SQLITE_OK
    #endif
  }()

  @Test func aClosedStoreIsOneFileWhereSQLiteWouldKeepItsLog() throws {
    try #require(Self.keepsSideFiles)
    let sandbox = try Sandbox()
    let path = sandbox.path("kept.db")
    let store = try Store(path: path)
    try store.defaultUser.tree().import(TreeSource("A(a)"))
    try store.defaultUser.tree().outline().expand(["A"])
    try store.close()
    #expect(try Array(sandbox.contents().keys) == ["kept.db"])

    try FileManager.default.removeItem(atPath: path)
    try Store.temporary().backUp(to: path)
    #expect(try Array(sandbox.contents().keys) == ["kept.db"])
  }
}
