/// Undoes the steps of the history.
extension EditSession {
  /// Reverses a step, or with nil the user's last that stands, and returns it.
  func revertStep(_ wanted: Int?) throws -> HistoryStep {
    try guarded {
      guard let number = try wanted ?? step.history.stepToUndo(of: user, skipping: [])?.number
      else {
        throw EspalierError(
          .notAllowed, "the history of \(quoted(treeName)) has no step of \(quoted(user)) to undo")
      }
      let events = try step.history.events(ofStep: number)
      guard let undone = events.first(where: { $0.event.kind != .forgotten })?.step else {
        throw EspalierError(.notAllowed, "the history of \(quoted(treeName)) has no step \(number)")
      }
      guard !undone.isUndone else {
        throw EspalierError(.notAllowed, "step \(number) has been undone already")
      }
      let added = Set(events.lazy.map(\.event).filter { $0.kind == .added }.map(\.id))
      try undoing(step: number, called: "step \(number)") {
        var work = try StepWork(events.map(\.event), tree: editor.tree, nodes: nodes)
        try step.history.forEachStandingEvent(after: number) { try work.refuseIfOverriding($0) }
        // A node that came with its parent goes with it.
        for stored in events.reversed()
        where stored.event.kind != .added || !added.contains(NodeID(stored.event.new ?? "")) {
          try revert(stored)
        }
      }
      return undone
    }
  }

  private func revert(_ stored: StoredEvent) throws {
    let event = stored.event
    let id = event.id == .anchor ? nil : event.id
    switch event.kind {
    case .renamed:
      guard let name = event.old else {
        throw EspalierError(
          .notAllowed, "this store never had the former name of \(quoted(event.id))")
      }
      try revertName(of: event.id, to: name, from: event.new ?? "")
    case .data: try revertData(of: event.id, to: event.old, from: event.new)
    case .moved where event.old == "":
      throw EspalierError(
        .notAllowed, "this store does not know the former parent of \(quoted(event.id))")
    case .moved, .reordered:
      if try event.kind == .moved || isShown(event.id) {
        try revertMove(of: event.id, to: event.spot, from: NodeID(event.new ?? ""))
      }
    case .added, .restored:
      if try isShown(event.id) { try remove(event.id, recursively: true) }
    case .imported:
      for child in try nodes.children(of: key(of: id)).reversed() {
        try remove(nodes.id(of: child.key), recursively: true)
      }
    case .laziness:
      try editor.set(Loading(isLazy: event.new == nil), key: key(of: id))
      try step.add(Event(making: event.id, lazy: event.new == nil))
    case .removed:
      // If it has been restored and removed again, the newer removal stands for this one.
      let removals = try step.history.removals(of: event.id)
      let same = removals.first {
        $0.step.number == stored.step.number && $0.number == stored.number
      }
      if let removal = try same ?? (isShown(event.id) ? nil : removals.first) {
        _ = try restore(removal)
      }
    default:
      throw EspalierError(
        .notAllowed, "part of it has been erased, or belongs to the tree that a join replaced")
    }
  }
}
