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
      guard let undone = events.first?.step else {
        throw EspalierError(.notAllowed, "the history of \(quoted(treeName)) has no step \(number)")
      }
      guard !undone.isUndone else {
        throw EspalierError(.notAllowed, "step \(number) has been undone already")
      }
      let added = Set(events.lazy.map(\.event).filter { $0.kind == .added }.map(\.id))
      try undoing(step: number, called: "step \(number)") {
        try refuseLaterWork(on: events.map(\.event), after: number)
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
    case .renamed: try revertName(of: event.id, to: event.old ?? "", from: event.new ?? "")
    case .data: try revertData(of: event.id, to: event.old, from: event.new)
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
      throw EspalierError(.notAllowed, "what a purge has erased is gone")
    }
  }

  /// Refuses if a later step has placed a node that this one placed, or has worked in a subtree that it added.
  ///
  /// Names and data are compared as each is put back.
  private func refuseLaterWork(on events: [Event], after number: Int) throws {
    let placings: [HistoryEntry.Kind] = [.moved, .reordered]
    let placed = Set(events.filter { placings.contains($0.kind) }.map(\.id))
    let sorted = Set(events.filter { $0.kind == .reordered }.map(\.spot.parent))
    var isInAdded: [Int64: Bool] = [:]
    for event in events where [.added, .restored, .imported].contains(event.kind) {
      let key =
        event.id == .anchor
        ? editor.tree.anchor : try nodes.key(of: event.id, tree: editor.tree.key)
      if let key { isInAdded[key] = true }
    }
    guard !placed.isEmpty || !isInAdded.isEmpty else { return }
    // What the step has moved into a subtree that it added is moved out again first.
    for key in try placed.compactMap({ try nodes.key(of: $0, tree: editor.tree.key) }) {
      isInAdded[key] = isInAdded[key] ?? false
    }
    try step.history.forEachStandingEvent(after: number) { later in
      let event = later.event
      guard let key = try nodes.key(of: event.id, tree: editor.tree.key) else { return }
      let path = try climb(from: key, until: { isInAdded[$0] != nil }, reading: nodes.record)
      let isInside = isInAdded[path.last?.parent ?? key] ?? false
      for node in path { isInAdded[node.key] = isInside }
      guard
        isInside || placings.contains(event.kind) && placed.contains(event.id)
          || event.kind == .reordered && sorted.contains(event.spot.parent)
      else { return }
      let what =
        event.kind == .data
        ? "given other data" : event.kind == .laziness ? "loaded" : "\(event.kind)"
      throw EspalierError(
        .changedSince,
        "\(quoted(event.id)) has been \(what) since, in step \(later.step.number)\(later.step.author.map { " by \(quoted($0))" } ?? "")"
      )
    }
  }
}
