import Espalier

/// The state of the browser's edits.
struct Editing {
  /// What the status line asks before an edit is made.
  enum Question: Equatable {
    /// Asks for the name of a node that goes beside or under the highlighted row.
    case add(Spot)
    case rename(NodeID)
    case remove(Node)
    /// Asks whether to erase a subtree, of which so many nodes are shown.
    case purge(NodeID, name: String, shownCount: Int)
    case undo(StepSummary)
  }

  var question: Question?
  var answer: TextField = TextField()
  /// What the field held when the question was asked.
  var offered: String = ""
  /// The node that was highlighted then. Somebody else may remove it before the answer.
  var askedAt: NodeID?
  /// The node that has been picked up, to be put elsewhere.
  var carried: (id: NodeID, name: String)?
  /// The steps that could not be reversed since the last edit, and that undo and redo now pass over.
  var skippedSteps: Set<Int> = []

  var takesText: Bool {
    switch question {
    case .add, .rename: true
    case .remove, .purge, .undo, nil: false
    }
  }
}
