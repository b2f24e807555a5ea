/// What a link to a peer remembers of the synced trees, to tell when they need another sync.
struct TreeWatch {
  /// Each tree as it was before the last sync. One that was refused stays unsent.
  private var tried: [ExactText: SyncState.Tree] = [:]
  private var refusals: [ExactText: TreeRefusal] = [:]
  /// What the last wait told of each tree.
  private var heard: [ExactText: TreePosition] = [:]

  /// The trees to wait for, at the positions that the peer is taken to have. None if it knows no trees.
  func positions(of states: [SyncState.Tree]) -> [TreePosition] {
    guard !refusals.values.contains(.oldHub) else { return [] }
    return states.prefix(TreePosition.waitLimit).map { state in
      let name = ExactText(state.position.tree)
      guard refusals[name] != nil else { return state.position }
      return heard[name] ?? TreePosition(tree: name.text, cursor: nil, role: nil)
    }
  }

  /// Whether a tree has been turned on, joined or turned off since the last sync.
  func hasOtherTrees(_ states: [SyncState.Tree]) -> Bool {
    states.count != tried.count
      || states.contains { tried[ExactText($0.position.tree)]?.origin != $0.origin }
  }

  func hasUnsent(_ states: [SyncState.Tree]) -> Bool {
    states.contains { $0.hasUnsent && $0.logEnd != tried[ExactText($0.position.tree)]?.logEnd }
  }

  /// Takes the answer to a wait, and returns whether it holds news.
  mutating func hear(_ answer: [TreePosition], at states: [SyncState.Tree]) -> Bool {
    let expected = Self.byName(positions(of: states)) { $0.tree }
    heard = Self.byName(answer) { $0.tree }
    // A store tells of no role, whatever a hub has said.
    return answer.contains { news in
      expected[ExactText(news.tree)].map {
        $0.cursor != news.cursor || news.role ?? $0.role != $0.role
      } ?? false
    }
  }

  /// Takes the outcome of a sync, and returns whether the refusals are other than after the sync before.
  mutating func note(_ summary: SyncSummary, from states: [SyncState.Tree]) -> Bool {
    let before = refusals
    tried = Self.byName(states) { $0.position.tree }
    refusals = Self.byName(summary.trees) { $0.tree }.compactMapValues(\.reason)
    for name in summary.skippedTrees { refusals[ExactText(name)] = .notSynced }
    return refusals != before
  }

  private static func byName<Value>(_ values: [Value], _ name: (Value) -> String) -> [ExactText:
    Value]
  {
    Dictionary(values.map { (ExactText(name($0)), $0) }) { first, _ in first }
  }
}
