import EspalierSQLite
import TestSupport
import Testing

struct ConnectionTests {
  let sandbox: Sandbox
  let connection: Connection

  init() throws {
    sandbox = try Sandbox()
    connection = try sandbox.connection()
    try connection.execute(script: "PRAGMA journal_mode = WAL; CREATE TABLE t (v UNIQUE)")
  }

  func count() throws -> Int64 { try connection.integer("SELECT count(*) FROM t") }

  @Test(arguments: ["", "plain", "nul\0inside", "'); DROP TABLE t; --", "北京"])
  func textComesBackWhole(text: String) throws {
    try connection.execute("INSERT INTO t VALUES (?)", text)
    #expect(try connection.all("SELECT v FROM t") { $0.optionalString(0) } == [text])
  }

  @Test func anErrorCarriesTheSQLButNotTheValues() throws {
    try connection.execute("INSERT INTO t VALUES (?)", "secret")
    let error = try #require(throws: SQLiteError.self) {
      try connection.execute("INSERT INTO t VALUES (?)", "secret")
    }
    #expect(error.description.contains("INSERT INTO t"))
    #expect(!error.description.contains("secret"))
  }

  @Test func aFailedBindIsThrown() {
    #expect(throws: SQLiteError.self) { try connection.execute("SELECT ?", 1, 2) }
  }

  @Test func aFailedWriteIsRolledBackAndKeepsItsError() throws {
    struct Stop: Error {}
    #expect(throws: Stop.self) {
      try connection.write {
        try connection.execute("INSERT INTO t VALUES (1)")
        throw Stop()
      }
    }
    #expect(try count() == 0)
    #expect(!connection.isInTransaction)
  }

  @Test func aStatementMayRunInsideItself() throws {
    try connection.execute("INSERT INTO t VALUES (1), (2)")
    let sql: SQL = "SELECT v FROM t ORDER BY v"
    let pairs = try connection.all(sql) { outer in
      try connection.all(sql) { outer.int(0) * 10 + $0.int(0) }
    }
    #expect(pairs == [[11, 12], [21, 22]])
  }

  @Test func aPinSeesItsOwnCommitAndNoOther() throws {
    let other = try sandbox.connection()
    let pin = try Pin(connection)
    #expect(try connection.beginWriteIfCurrent())
    try connection.commit { try connection.execute("INSERT INTO t VALUES (1)") }
    try other.execute("INSERT INTO t VALUES (2)")
    #expect(try count() == 1)
    #expect(try !connection.beginWriteIfCurrent())
    #expect(try count() == 1)
    pin.release()
    #expect(try count() == 2)
  }

  @Test func aPinHoldsOnAnEmptyDatabase() throws {
    let empty = try Sandbox()
    let reader = try empty.connection()
    let writer = try empty.connection()
    try writer.enableWriteAheadLog()
    let pin = try Pin(reader)
    try writer.execute("PRAGMA user_version = 7")
    #expect(try reader.integer("PRAGMA user_version") == 0)
    pin.release()
    #expect(try reader.integer("PRAGMA user_version") == 7)
  }

  @Test func aWriterGivesUpAfterTheBusyTimeout() throws {
    let impatient = try Connection(
      path: sandbox.storePath, mode: .readWrite, busyTimeout: .milliseconds(20))
    try connection.execute("BEGIN IMMEDIATE")
    let error = #expect(throws: SQLiteError.self) { try impatient.write {} }
    #expect(error?.kind == .busy)
  }

  @Test func anImmutableFileMayHaveAnyName() throws {
    let path = sandbox.path("a ?#%41.db")
    try Connection(path: path, mode: .create, busyTimeout: .zero).execute("PRAGMA user_version = 7")
    #expect(
      try Connection(path: path, mode: .immutable, busyTimeout: .zero).integer(
        "PRAGMA user_version") == 7)
  }
}
