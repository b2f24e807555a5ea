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

extension MarkPair {
  init(_ value: MarkValue, reach: Reach) {
    self.init()
    merge(value, reach: reach)
  }
}
