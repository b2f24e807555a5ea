/// Text that is compared, hashed and ordered by its bytes, as SQLite does. Swift's `String` holds
/// two Unicode spellings of one word equal.
@usableFromInline
package struct ExactText: Hashable, Comparable, Sendable, ExpressibleByStringInterpolation,
  CustomStringConvertible
{
  @usableFromInline package let text: String

  @inlinable
  package init(_ text: String) {
    self.text = text
  }

  @inlinable
  package init(stringLiteral text: String) {
    self.text = text
  }

  @inlinable package var description: String { text }

  @inlinable
  package static func == (left: ExactText, right: ExactText) -> Bool {
    left.text.isExactly(right.text)
  }

  @inlinable
  package static func < (left: ExactText, right: ExactText) -> Bool {
    left.text.utf8.lexicographicallyPrecedes(right.text.utf8)
  }

  @inlinable
  package func hash(into hasher: inout Hasher) {
    text.withBytes { hasher.combine(bytes: UnsafeRawBufferPointer($0)) }
    hasher.combine(0xFF as UInt8)
  }
}

extension String {
  /// Whether the two have the same bytes.
  @inlinable
  package func isExactly(_ other: String) -> Bool {
    utf8.count == other.utf8.count && withBytes { bytes in other.withBytes(bytes.equals) }
  }
}
