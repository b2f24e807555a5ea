/// The two things that a user can turn on for a node.
package enum Flag: Int, CaseIterable, Sendable { case open, selected }

/// What a mark applies to: its node, or all that is under it.
package enum Reach: Int, Sendable { case own, below }

/// A mark's stamp and setting in one number, so that `max` is the whole merge rule: the newer
/// mark wins, and at equal stamps on wins.
@usableFromInline
package struct MarkValue: Comparable, Hashable, RawRepresentable, Sendable {
  /// No mark. It behaves as off, with the oldest stamp.
  @inlinable package static var absent: MarkValue { MarkValue(rawValue: 0) }
  /// A default, which any action beats.
  package static let onByDefault: MarkValue = MarkValue(stamp: 0, isOn: true)

  @usableFromInline package let rawValue: Int64

  @inlinable
  package init(rawValue: Int64) {
    self.rawValue = rawValue
  }

  package init(stamp: Int64, isOn: Bool) {
    rawValue = stamp << 1 | (isOn ? 1 : 0)
  }

  @inlinable package var isOn: Bool { rawValue & 1 == 1 }
  @inlinable package var stamp: Int64 { rawValue >> 1 }

  @inlinable
  package static func < (left: MarkValue, right: MarkValue) -> Bool {
    left.rawValue < right.rawValue
  }
}
