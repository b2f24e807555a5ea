/// Where a store stands with a peer, as a live link looks at it after each commit.
struct SyncState: Sendable {
  /// Where one synced tree stands.
  struct Tree: Sendable {
    let position: TreePosition
    let origin: String
    let logEnd: Int64
    let hasUnsent: Bool
  }

  /// How much of the peer's log of marks this store has.
  let cursor: String
  let hasUnsentMarks: Bool
  let trees: [Tree]

  init(of scope: SyncScope) throws {
    let (progress, logEnd) = try scope.withMarkLog { try ($0.progress(), $0.lastSequence()) }
    cursor = progress.cursor ?? Cursor.start.description
    hasUnsentMarks = progress.sent != logEnd
    trees = try scope.syncedTrees(in: scope.database) { log in
      let progress = try log.progress(of: scope.user, with: scope.peer)
      let role = try log.role(of: scope.user)
      return Tree(
        position: TreePosition(tree: log.name, cursor: progress.exchange.cursor, role: role),
        origin: log.origin, logEnd: log.lastSequence(),
        hasUnsent: progress.exchange.sent != log.lastSequence())
    }
  }
}
