import EspalierSQLite

/// One user's marks for one flag in one tree.
struct MarkSet: Hashable {
  /// The profile's key. It is 0, which matches no row, for a user who has written nothing.
  let profile: Int64
  let flag: Flag

  var columns: [Int64] { [profile, Int64(flag.rawValue)] }
}

struct MarkKey: Hashable {
  let set: MarkSet
  let node: NodeID
  let reach: Reach
}

extension BatchStatement.Parameters {
  mutating func append(nodeAndReachOf key: MarkKey) {
    append(key.node.text)
    append(Int64(key.reach.rawValue))
  }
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

// These are bound so often that the generic way shows in a profile.
extension Flag: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    statement.bind(Int64(rawValue), at: index)
  }
}

extension Reach: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    statement.bind(Int64(rawValue), at: index)
  }
}

extension MarkValue: Bindable {
  package func bind(to statement: Statement, at index: Int32) {
    statement.bind(rawValue, at: index)
  }
}
