/// The text of a statement. It interpolates only other `SQL`, so a value can reach SQLite only as a
/// bound parameter.
package struct SQL: Equatable, Sendable, ExpressibleByStringInterpolation {
  package let text: String

  package init(stringLiteral text: String) {
    self.text = text
  }

  package init(stringInterpolation: StringInterpolation) {
    text = stringInterpolation.text
  }

  /// A comma-separated list of `count` copies of `item`.
  package init(repeating item: SQL, count: Int) {
    text = [String](repeating: item.text, count: count).joined(separator: ", ")
  }

  package struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var text: String = ""

    package init(literalCapacity: Int, interpolationCount: Int) {}

    package mutating func appendLiteral(_ literal: String) {
      text += literal
    }

    package mutating func appendInterpolation(_ fragment: SQL) {
      text += fragment.text
    }
  }
}
