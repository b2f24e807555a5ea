/// One flag at one node: all that is needed to tell its value, and to count the subtree.
///
/// A tally holds only while it has a mark that is newer than the inherited one. So a new `below`
/// mark retires every tally under it without touching any.
struct FlagState {
  var node: NodeRecord
  var tally: Tally
  /// The newest `below` mark among the node's ancestors.
  var inherited: MarkValue
  /// The node's level, which is 0 for the anchor.
  var level: Int

  var isOn: Bool { max(tally.marks.own, inherited).isOn }

  /// What the children inherit.
  var passedDown: MarkValue { max(tally.marks.below, inherited) }

  var hasLiveMarksInside: Bool { tally.inside > passedDown }
  var liveNested: Int { hasLiveMarksInside ? tally.nested : 0 }
  var liveDelta: Int { tally.newest > inherited ? tally.delta : 0 }

  /// The number of rows under the node when it is open, if the flag is `open`.
  var innerRows: Int {
    (passedDown.isOn ? node.subtree.size - 1 : node.subtree.children) + liveNested
  }

  /// The number of rows under the node as it is, if the flag is `open`.
  var shownRows: Int { isOn ? innerRows : 0 }

  /// How many of the subtree's tips are selected, if the flag is `selected`.
  var selectedTips: Int {
    guard node.subtree.children > 0 else { return isOn ? 1 : 0 }
    return (passedDown.isOn ? node.subtree.tips : 0) + liveNested
  }

  /// The delta that follows from the marks and `nested`.
  func computedDelta(for flag: Flag) -> Int {
    switch flag {
    case _ where node.isAnchor: 0
    case .open: 1 + shownRows - (inherited.isOn ? node.subtree.size : 1)
    case .selected: selectedTips - (inherited.isOn ? node.subtree.tips : 0)
    }
  }

  func child(_ node: NodeRecord, tally: Tally) -> FlagState {
    FlagState(node: node, tally: tally, inherited: passedDown, level: level + 1)
  }
}

extension FlagState {
  init(anchor: NodeRecord, tally: Tally) {
    self.init(node: anchor, tally: tally, inherited: .absent, level: 0)
  }
}
