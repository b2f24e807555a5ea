/// What exists only in a tree's log, and would go with it, worded for `OnlyCopy`.
extension StoredTreeLog {
  /// For each peer that this store has synced the tree with, the changes that it is not known to have.
  func lossOfUnsentChanges() throws -> [String] {
    try peersBehind().map {
      "drop \(counted($0.count, "change")) to \(quoted(name)) not yet sent to \($0.name)"
    }
  }

  /// The other members' part in a tree that a hub keeps.
  func lossToMembers(owner: String) throws -> [String] {
    let others = try members().map(\.user).filter { !$0.isExactly(owner) }
    return others.isEmpty ? [] : ["take \(quoted("\(owner)/\(name)")) from \(listed(others))"]
  }
}

extension SyncedTree {
  /// The values that merges have replaced, which only the list of conflicts still has.
  func lossOfListedValues() throws -> [String] {
    let lost = try ConflictRepository(synced: self).all().filter { $0.kind == .lost }
    guard !lost.isEmpty else { return [] }
    let nodes = listed(lost.map(\.node.text))
    return ["drop \(counted(lost.count, "lost value")) that its conflicts list, for \(nodes)"]
  }
}
