import Espalier

extension BrowserModel {
  func readConflicts() throws {
    conflicts = try tree.nodes.conflicts().filter {
      try outline.root == nil || outline.index(nearest: $0.node) != nil
    }
  }

  /// Goes to the next node that has a conflict, in the order of their list. The first follows the last.
  func showNextConflict() throws {
    var seen: Set<NodeID> = []
    let nodes = conflicts.map(\.node).filter { seen.insert($0).inserted }
    guard filter == nil, let first = nodes.first else {
      message =
        nodes.isEmpty
        ? "there are no conflicts" : "a filter may hide conflicts; f shows all rows again"
      return
    }
    // The max level may keep the highlight from reaching a node.
    let last = shownConflict?.shownAs == current?.id ? shownConflict?.node : current?.id
    let next = nodes.drop { $0 != last }.dropFirst().first ?? first
    try show(next)
    shownConflict = (next, current?.id)
    message =
      message ?? conflicts.filter { $0.node == next }.map(\.description).joined(separator: "; ")
  }

  func dismissConflicts(of row: Row) throws {
    guard conflicts.contains(where: { $0.node == row.id }) else {
      message = "this row has no conflict; c goes to the next"
      return
    }
    try tree.nodes.clearConflicts(of: row.id)
    try refresh()
  }
}
