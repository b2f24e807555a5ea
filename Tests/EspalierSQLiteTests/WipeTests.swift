import EspalierSQLite
import Foundation
import TestSupport
import Testing

struct WipeTests {
  #if os(Linux)
    /// With `secure_delete` alone, a few of these rows stay in pages that were rebuilt.
    @Test func noDeletedRowStaysInTheFileOrItsLog() throws {
      let sandbox = try Sandbox()
      let connection = try Connection(path: sandbox.storePath, mode: .create, busyTimeout: .zero)
      try connection.enableWriteAheadLog()
      try connection.execute(
        script:
          "PRAGMA secure_delete = ON; PRAGMA synchronous = OFF; CREATE TABLE t (key INTEGER PRIMARY KEY, text)"
      )
      for round in 0..<12 {
        try connection.write {
          try connection.execute(
            """
            WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
            INSERT INTO t (text)
            SELECT iif(i % 4, 'secret', 'public') || substr(hex(zeroblob(60)), i * i * 7919 % 101) FROM n
            """)
          try connection.execute(
            "DELETE FROM t WHERE text LIKE 'secret%' AND key * key % 7919 % 3 = ? % 3", round)
        }
      }
      try connection.write {
        try connection.execute("DELETE FROM t WHERE text LIKE 'secret%'")
        connection.hasForgotten = true
      }
      #expect(!connection.hasForgotten)
      for suffix in ["", "-wal"] {
        let bytes = try Data(contentsOf: URL(filePath: sandbox.storePath + suffix))
        #expect(bytes.range(of: Data("secret".utf8)) == nil)
      }
      #expect(try connection.first("PRAGMA integrity_check") { $0.string(0) } == "ok")
      #expect(try connection.integer("SELECT count(*) FROM t") == 30_000)
    }
  #endif
}
