/// Moves several nodes at once, as an outliner does. Every move is planned and checked before any is made.
extension EditSession {
  private typealias Move = (id: NodeID, place: Place)

  func move(_ ids: [NodeID], to place: Place, in view: String?) throws {
    try guarded {
      let arrangement = try Arrangement(view: view, in: self)
      let ids = try arrangement.topmost(of: ids).map(\.id)
      guard let first = ids.first else { return }
      let start = try ids.count > 1 ? withoutIndex(place, moving: ids) : place
      let parent = try target(start, moving: record(first)).parent
      for id in ids { try checkMove(of: id, under: parent) }
      if try ids.allSatisfy({ try record($0).parent == parent }) {
        try arrangement.refuseIfSorted()
      }
      try move(first, to: start)
      for (previous, id) in zip(ids, ids.dropFirst()) { try move(id, to: .after(previous)) }
    }
  }

  func indent(_ ids: [NodeID], in view: String?) throws -> [NodeID] {
    try guarded {
      let arrangement = try Arrangement(view: view, in: self)
      // Siblings in a row all go under the one before the first of them.
      var parents: [NodeID: NodeID?] = [:]
      var moves: [Move] = []
      for member in try arrangement.topmost(of: ids) {
        let parent = try arrangement.neighbour(of: member, isBefore: true).flatMap {
          parents[$0] ?? $0
        }
        parents[member.id] = .some(parent)
        if let parent { moves.append((member.id, .under(parent))) }
      }
      let moved = try make(moves)
      try open(moves.compactMap(\.place.node))
      return moved
    }
  }

  func outdent(_ ids: [NodeID], within root: NodeID?, in view: String?) throws -> [NodeID] {
    try guarded {
      let moves = try Arrangement(view: view, in: self).topmost(of: ids).compactMap {
        member -> Move? in
        let parent = try nodes.id(of: member.record.parent)
        return parent == .anchor || parent == root ? nil : (member.id, .after(parent))
      }
      return try make(moves.reversed()).reversed()
    }
  }

  /// Moves each node past the sibling that is shown before it, or after it.
  func shift(_ ids: [NodeID], isUp: Bool, in view: String?) throws -> [NodeID] {
    try guarded {
      let arrangement = try Arrangement(view: view, in: self)
      try arrangement.refuseIfSorted()
      let members = try arrangement.topmost(of: ids)
      // Siblings in a row all pass the one that the first of them passes.
      var passed: [NodeID: NodeID?] = [:]
      var moves: [Move] = []
      for member in isUp ? members : members.reversed() {
        let other = try arrangement.neighbour(of: member, isBefore: isUp).flatMap {
          passed[$0] ?? $0
        }
        passed[member.id] = .some(other)
        if let other { moves.append((member.id, isUp ? .before(other) : .after(other))) }
      }
      let moved = try make(moves)
      return isUp ? moved : moved.reversed()
    }
  }

  private func make(_ moves: [Move]) throws -> [NodeID] {
    for (id, place) in moves { try checkMove(of: id, under: target(place).parent) }
    for (id, place) in moves { try move(id, to: place) }
    return moves.map(\.id)
  }

  /// Turns an index into the sibling that has it among those that stay, since the others leave one by one.
  private func withoutIndex(_ place: Place, moving ids: [NodeID]) throws -> Place {
    guard var index = place.index else { return place }
    let parent = try nodes.record(key: key(of: place.node))
    let leaving = try ids.map(record).filter { $0.parent == parent.key }.map(\.position).sorted()
    let staying = parent.subtree.children - leaving.count
    guard (0...staying).contains(index) else { throw EspalierError.noPlace(index, last: staying) }
    guard index < staying else { return .under(place.node) }
    for position in leaving
    where try position <= editor.connection.blocks.position(ofChild: index, in: parent) {
      index += 1
    }
    return .before(try nodes.id(of: child(at: index, in: parent).key))
  }

  /// Opens those of some branches that the user has closed. An accordion keeps only the way to the last open.
  private func open(_ ids: [NodeID]) throws {
    guard !ids.isEmpty else { return }
    let profile = try editor.connection.profiles.findOrCreate(user: user, tree: editor.tree.key)
    let reader = FlagReader(connection: editor.connection, set: profile.set(.open))
    var action = Action()
    for key in try Set(ids).map(key(of:)) where try !reader.state(of: key).isOn {
      action.set(.own, true, at: key)
    }
    if try editor.connection.profiles.settings(of: profile).expansion == .accordion,
      let last = ids.last
    {
      action = Action()
      action.set(.below, false, at: editor.tree.anchor)
      for state in try reader.path(to: key(of: last)).dropFirst() {
        action.set(.own, true, at: state.node.key)
      }
    }
    guard !action.marks.isEmpty else { return }
    _ = try Action.commit([action], for: profile, after: reader, in: editor.transaction)
  }
}
