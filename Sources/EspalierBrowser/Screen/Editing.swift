import Espalier

/// The state of the browser's edits.
struct Editing {
  /// What the status line asks before an edit is made.
  enum Question: Equatable {
    /// Asks for the name of a node that goes beside or under the highlighted row.
    case add(Spot)
    case rename(NodeID)
    case remove(Node)
  }

  /// An edit that can be undone or redone, with the node to show afterwards.
  struct Step {
    let undo: TreeUndo
    let node: NodeID
  }

  /// The most edits that can be undone. There is a limit because a step holds the nodes that it removed.
  private static let stepLimit: Int = 100

  var question: Question?
  var answer: TextField = TextField()
  /// What the field held when the question was asked.
  var offered: String = ""
  /// The node that was highlighted then. Somebody else may remove it before the answer.
  var askedAt: NodeID?
  /// The node that has been picked up, to be put elsewhere.
  var carried: (id: NodeID, name: String)?
  var undos: [Step] = []
  var redos: [Step] = []

  var takesText: Bool {
    switch question {
    case .add, .rename: true
    case .remove, nil: false
    }
  }

  mutating func record(_ step: Step) {
    guard !step.undo.isEmpty else { return }
    undos = undos.suffix(Self.stepLimit - 1) + [step]
    redos = []
  }
}
