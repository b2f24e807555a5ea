import Espalier

/// One user's marks for one flag, read by the rule itself: the newest mark that covers a node wins.
struct ModelFlag {
  struct Mark {
    let stamp: Int
    let isOn: Bool
  }

  var own: [NodeID: Mark] = [:]
  var below: [NodeID: Mark] = [:]
  var stamp = 0

  mutating func beginAction() {
    stamp += 1
  }

  mutating func set(_ id: NodeID, own ownValue: Bool? = nil, below belowValue: Bool? = nil) {
    if let ownValue { own[id] = Mark(stamp: stamp, isOn: ownValue) }
    if let belowValue { below[id] = Mark(stamp: stamp, isOn: belowValue) }
  }

  func isOn(_ id: NodeID, in tree: ModelTree) -> Bool {
    Self.winner([own[id]] + tree.ancestors(of: id).map { below[$0] })
  }

  /// What a new child of the node would get.
  func isOn(below id: NodeID, in tree: ModelTree) -> Bool {
    Self.winner(([id] + tree.ancestors(of: id)).map { below[$0] })
  }

  static func winner(_ marks: [Mark?]) -> Bool {
    let marks = marks.compactMap { $0 }
    let newest = marks.map(\.stamp).max()
    return marks.contains { $0.stamp == newest && $0.isOn }
  }
}
