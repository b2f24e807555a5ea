#if Hub
  import CPostgres

  /// What a statement returns, in binary. It is empty until its connection has been flushed.
  final class Rows: RandomAccessCollection {
    struct Row {
      fileprivate let rows: Rows
      fileprivate let index: Int32

      func isNull(_ column: Int32) -> Bool { PQgetisnull(rows.result, index, column) == 1 }

      /// An integer of any width, or a boolean. A null is 0.
      func int64(_ column: Int32) -> Int64 { Self.integer(bytes(column)[...]) }

      func optionalInt64(_ column: Int32) -> Int64? { isNull(column) ? nil : int64(column) }

      func string(_ column: Int32) -> String { String(decoding: bytes(column), as: UTF8.self) }

      func optionalString(_ column: Int32) -> String? { isNull(column) ? nil : string(column) }

      func blob(_ column: Int32) -> [UInt8] { Array(bytes(column)) }

      func key(_ column: Int32) -> Key { Key(bytes: bytes(column)) }

      func integers(_ column: Int32) -> [Int64] {
        let bytes = bytes(column)
        return stride(from: 0, to: bytes.count, by: 8).map { Self.integer(bytes[$0...].prefix(8)) }
      }

      private func bytes(_ column: Int32) -> UnsafeRawBufferPointer {
        UnsafeRawBufferPointer(
          start: PQgetvalue(rows.result, index, column),
          count: Int(PQgetlength(rows.result, index, column)))
      }

      private static func integer(_ bytes: Slice<UnsafeRawBufferPointer>) -> Int64 {
        bytes.reduce(0) { $0 << 8 | Int64($1) }
      }
    }

    var result: OpaquePointer?

    deinit {
      PQclear(result)
    }

    var startIndex: Int { 0 }
    var endIndex: Int { Int(PQntuples(result)) }

    subscript(position: Int) -> Row { Row(rows: self, index: Int32(position)) }
  }
#endif
