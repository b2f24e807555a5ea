import EspalierSQLite

enum Flag: Int, CaseIterable, Bindable {
  case open, selected
}

/// What a mark applies to: its node, or all that is under it.
enum Reach: Int, Bindable {
  case own, below
}

/// A mark's stamp and setting in one number, so that `max` is the whole merge rule: the newer
/// mark wins, and at equal stamps on wins.
struct MarkValue: Comparable, Hashable, RawRepresentable, Bindable {
  /// No mark. It behaves as off, with the oldest stamp.
  static let absent: MarkValue = MarkValue(rawValue: 0)
  /// A default, which any action beats.
  static let onByDefault: MarkValue = MarkValue(stamp: 0, isOn: true)

  let rawValue: Int64

  var isOn: Bool { rawValue & 1 == 1 }
  var stamp: Int64 { rawValue >> 1 }

  static func < (left: MarkValue, right: MarkValue) -> Bool {
    left.rawValue < right.rawValue
  }
}

extension MarkValue {
  init(stamp: Int64, isOn: Bool) {
    rawValue = stamp << 1 | (isOn ? 1 : 0)
  }
}

/// The two marks that a node can hold for one flag.
struct MarkPair: Equatable {
  var own: MarkValue = .absent
  var below: MarkValue = .absent

  mutating func merge(_ value: MarkValue, reach: Reach) {
    switch reach {
    case .own: own = max(own, value)
    case .below: below = max(below, value)
    }
  }

  mutating func merge(_ other: MarkPair) {
    own = max(own, other.own)
    below = max(below, other.below)
  }
}

/// One user's marks for one flag in one tree.
struct MarkSet: Hashable {
  /// 0, which matches no row, for a user who has written nothing.
  let profile: Int64
  let flag: Flag
}

struct MarkKey: Hashable {
  let set: MarkSet
  let node: NodeID
  let reach: Reach
}

extension Statement {
  func flag(_ column: Int32) -> Flag {
    bool(column) ? .selected : .open
  }

  func reach(_ column: Int32) -> Reach {
    bool(column) ? .below : .own
  }

  func mark(_ column: Int32) -> MarkValue {
    MarkValue(rawValue: int64(column))
  }
}
