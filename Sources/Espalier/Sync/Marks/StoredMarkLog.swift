import EspalierSQLite

/// One user's change log in a store, for the length of a transaction.
package final class StoredMarkLog: MarkLog, StampedLog {
  package let transaction: Transaction
  /// The user's key. It is 0, which matches no row, until the store knows the user.
  package private(set) var user: Int64
  /// The one tree whose marks it gives and takes, or nil for all.
  let tree: String?
  /// The trees whose marks it neither gives nor takes.
  var withheld: Set<ExactText> = []
  private let userName: String
  private let newestStamp: Int64

  package init(user name: String, only tree: String? = nil, in transaction: Transaction) throws {
    try Limits.checkIdentifier("the user's name", bytes: name.utf8.count)
    self.tree = tree
    self.transaction = transaction
    userName = name
    let row = try transaction.connection.first(
      "SELECT key, newest_stamp FROM user WHERE name = ?", name
    ) { (key: $0.int64(0), newestStamp: $0.int64(1)) }
    user = row?.key ?? 0
    newestStamp = row?.newestStamp ?? 0
  }

  package var connection: Connection { transaction.connection }
  private var entries: LogRepository { LogRepository(connection: connection, user: user) }

  var needsRestamping: Bool { newestStamp > StampClock.horizon(now: transaction.now) }

  package func skipEntry() throws {
    guard user != 0 else { return }
    try ChangeLog.writing(user: user, in: transaction) { $0.skipEntry() }
  }

  /// Drops the marks in a tree with its name, and returns the newest stamp among them, or 0.
  package func removeTree(named name: String) throws -> Int64 {
    guard let tree = try transaction.trees.find(name),
      let profile = try transaction.profiles.find(user: userName, tree: tree.key)
    else { return 0 }
    let newest = try transaction.profiles.remove(profile)
    try transaction.trees.removeIfUnused(tree)
    connection.hasForgotten = true
    try skipEntry()
    return newest
  }

  package func restampIfNeeded() throws {
    if needsRestamping { try Restamper(transaction: transaction).restamp(user: user) }
  }

  package func lastSequence() throws -> Int64 {
    try entries.lastSequence()
  }

  package func cursor(at sequence: Int64) throws -> Cursor {
    try RunRepository(connection: connection, user: user).cursor(at: sequence)
  }

  /// Visits the marks that may leave the store. One on a node that a synced tree has removed would give its id
  /// away, so it stays here, and is logged anew if the node comes back.
  package func scan(after sequence: Int64, while body: (Int64, Change) throws -> Bool) throws {
    var last: (name: String, synced: SyncedTree?)?
    try entries.scan(after: sequence) { number, change in
      guard covers(change) else { return true }
      if last?.name.isExactly(change.tree) != true {
        last = (change.tree, try transaction.syncedTree(named: change.tree))
      }
      return try last?.synced?.hasRemoved(change.node) == true || body(number, change)
    }
  }

  package func merge(_ changes: [Change]) throws -> MergeOutcome {
    if user == 0 { user = try transaction.profiles.findOrCreateUser(named: userName) }
    let covered = tree == nil && withheld.isEmpty ? changes : changes.filter(covers)
    var outcome = try MarkMerger(transaction: transaction, userName: userName, user: user)
      .merge(covered)
    outcome.leftOut += changes.count - covered.count
    return outcome
  }

  private func covers(_ change: Change) -> Bool {
    tree.map { $0.isExactly(change.tree) }
      ?? (withheld.isEmpty || !withheld.contains(ExactText(change.tree)))
  }
}

extension Database {
  /// Lends a user's change log, or one tree's part of it.
  package func withMarkLog<Value>(
    of user: String, only tree: String? = nil, writing: Bool = false,
    _ body: (StoredMarkLog) throws -> Value
  ) throws -> Value {
    try withLog(
      writing: writing, open: { try StoredMarkLog(user: user, only: tree, in: $0) }, body: body)
  }

  /// Answers one round of a sync of marks, as a peer.
  package func answer(_ request: SyncRequest) throws -> SyncResponse {
    try request.check()
    return try withMarkLog(of: request.user, writing: !request.changes.isEmpty) {
      try $0.answer(request, now: options.clock())
    }
  }
}
