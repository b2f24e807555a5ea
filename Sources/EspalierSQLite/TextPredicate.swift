import CSQLite

/// A test of text that SQL calls as `satisfies(?, column)`, so that a scan passes over the rows that
/// fail without handing each of them out.
package final class TextPredicate: Bindable {
  private static let pointerType: StaticString = "TextPredicate"

  private let test: (UnsafeBufferPointer<UInt8>) -> Bool
  private let isUnwanted: () -> Bool
  @exclusivity(unchecked) private var testCount: Int = 0

  /// Makes a predicate. Once `isUnwanted` holds, a text soon passes whatever it is, which gets a scan back to
  /// its caller.
  package init(
    until isUnwanted: @escaping () -> Bool = { false },
    _ test: @escaping (UnsafeBufferPointer<UInt8>) -> Bool
  ) {
    self.test = test
    self.isUnwanted = isUnwanted
  }

  package func bind(to statement: Statement, at index: Int32) {
    statement.bind(self, type: Self.typeName, at: index)
  }

  static func install(on connection: OpaquePointer) -> Int32 {
    sqlite3_create_function_v2(
      connection, "satisfies", 2, SQLITE_UTF8 | SQLITE_DIRECTONLY, nil,
      { context, _, values in
        sqlite3_result_int(context, TextPredicate.call(context, values) ? 1 : 0)
      },
      nil, nil, nil)
  }

  private static var typeName: UnsafePointer<CChar> {
    UnsafeRawPointer(pointerType.utf8Start).assumingMemoryBound(to: CChar.self)
  }

  private static func call(
    _ context: OpaquePointer?, _ values: UnsafeMutablePointer<OpaquePointer?>?
  ) -> Bool {
    // The pointer is kept with the statement, since checking its type takes a comparison of strings.
    var known = sqlite3_get_auxdata(context, 0)
    if known == nil {
      known = sqlite3_value_pointer(values?[0], typeName)
      sqlite3_set_auxdata(context, 0, known, nil)
    }
    guard let bound = known else { return false }
    let text = UnsafeBufferPointer(
      start: sqlite3_value_text(values?[1]), count: Int(sqlite3_value_bytes(values?[1])))
    return Unmanaged<TextPredicate>.fromOpaque(bound)._withUnsafeGuaranteedRef { $0.passes(text) }
  }

  private func passes(_ text: UnsafeBufferPointer<UInt8>) -> Bool {
    testCount &+= 1
    return test(text) || testCount & 0xFFF == 0 && isUnwanted()
  }
}
