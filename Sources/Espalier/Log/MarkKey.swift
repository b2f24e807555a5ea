import EspalierSQLite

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

extension Flag: Bindable {}
extension Reach: Bindable {}
extension MarkValue: Bindable {}
