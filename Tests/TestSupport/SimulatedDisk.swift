import Espalier
import EspalierSQLite
import Foundation

/// A device's store and clock, whose contents can be saved and put back.
///
/// Opening stores is most of a history's time, so disks are reused, and an image is usually put
/// back row by row under the open store, as SQLite's own restore does. With `copiesFiles` the
/// store is closed and its file replaced.
package final class SimulatedDisk: @unchecked Sendable {
  package enum Image {
    case file(Data)
    /// Each table's rows, as a list for `VALUES`.
    case rows([String])
  }

  package var now: Int64 = 0
  package var copiesFiles = false
  package let mergeDepth: Int
  private let sandbox: Sandbox
  private let batchSize: Int
  private let mergeBulk: Int
  private var opened: (store: Store, raw: Connection)?
  private var tables: [(name: String, save: SQL)] = []

  package init(batchSize: Int, mergeDepth: Int = Limits.depth, mergeBulk: Int = 16) throws {
    self.mergeDepth = mergeDepth
    self.mergeBulk = mergeBulk
    sandbox = try Sandbox()
    self.batchSize = batchSize
    let raw = try open().raw
    tables = try raw.all("SELECT name FROM sqlite_schema WHERE type = 'table'") { row in
      let table = row.string(0)
      let columns = try raw.all("SELECT name FROM pragma_table_info(?)", table) { $0.string(0) }
      let values = columns.map { "quote(\($0))" }.joined(separator: " || ',' || ")
      return (
        table, SQL(stringLiteral: "SELECT group_concat('(' || \(values) || ')') FROM \(table)")
      )
    }
  }

  package var store: Store {
    get throws { try open().store }
  }

  package func image() throws -> Image {
    guard copiesFiles else {
      let raw = try open().raw
      return .rows(try tables.flatMap { try raw.all($0.save) { $0.string(0) } })
    }
    try close()
    return .file(try Data(contentsOf: URL(filePath: sandbox.storePath)))
  }

  /// Those of some texts that any row has, in a column of text or of bytes.
  package func holds(_ texts: [String]) throws -> [String] {
    guard case .rows(let rows) = try image() else { return [] }
    let dump = Array(rows.joined().utf8CString)
    return texts.filter { text in
      let hex = text.utf8.map { String($0, radix: 16, uppercase: true) }.joined()
      return strstr(dump, text) != nil || strstr(dump, hex) != nil
    }
  }

  package func restore(_ image: Image) throws {
    switch image {
    case .file(let data):
      try close()
      try data.write(to: URL(filePath: sandbox.storePath))
    case .rows(let rows):
      let raw = try open().raw
      try raw.write {
        for table in tables { try raw.execute(SQL(stringLiteral: "DELETE FROM \(table.name)")) }
        for (table, list) in zip(tables, rows) where !list.isEmpty {
          try raw.execute(script: "INSERT INTO \(table.name) VALUES \(list)")
        }
      }
    }
  }

  private func close() throws {
    try opened?.store.close()
    opened = nil
  }

  private func open() throws -> (store: Store, raw: Connection) {
    if let opened { return opened }
    let store = try sandbox.store {
      $0.tuning.blockSize = 2
      $0.tuning.comparedBytes = 0
      $0.syncBatchSize = batchSize
      $0.tuning.watchesForCommits = false
      $0.tuning.mergeDepth = mergeDepth
      $0.tuning.mergeBulk = mergeBulk
      $0.tuning.freeRecounts = mergeBulk.isMultiple(of: 2) ? 10_000 : -20
      $0.tuning.listedAdds = mergeBulk
      $0.clock = { [unowned self] in now }
    }
    let pair = (store, try sandbox.connection())
    opened = pair
    return pair
  }
}
