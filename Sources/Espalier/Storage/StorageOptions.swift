import EspalierMigrations
import EspalierSQLite

/// How a store was opened. `Store.Options` describes the members.
package struct StorageOptions: Sendable {
  let createsIfMissing: Bool
  let isReadOnly: Bool
  let busyTimeout: Duration
  package let clock: @Sendable () -> Int64
  let syncBatchSize: Int
  let tuning: Tuning
  /// Does the part of an upgrade that SQL can't, which belongs to a higher layer.
  let convertTreeLogs: @Sendable (Transaction) throws -> Void
  /// Brings the views in line with the nodes at the end of a write, which belongs to a higher layer too.
  let updateViews: @Sendable (Transaction) throws -> Void
}

/// The options that only this package's programs and tests set.
package struct Tuning: Sendable {
  /// Whether open outlines are watched over in the background. A short command has no need.
  package var watchesForCommits: Bool = true

  /// How much of each end of the file is compared, to notice that it was written over. With 0, as suits a
  /// short command, only its size is.
  package var comparedBytes: Int = 1 << 20

  /// A hook that is called with each new connection, so that a program can observe it.
  package var prepareConnection: @Sendable (Connection) -> Void = { _ in }

  /// A hook that is called when a write has brought a store of an earlier format up to date.
  package var didUpgrade: @Sendable () -> Void = {}

  /// A hook that is told which references were taken as aliases, and of which nodes.
  package var didUseAliases: @Sendable ([(alias: String, id: NodeID)]) -> Void = { _ in }

  /// Whether a user may start to sync a tree that another user of the store syncs. A person who asks
  /// for that by a command has the tree before them, but an app makes the call for whoever signs in.
  package var letsUsersShareTrees: Bool = false

  /// Waits between a live link's tries. Tests shorten that.
  package var pause: @Sendable (Duration) async throws -> Void = { try await Task.sleep(for: $0) }
  /// How long a peer may be quiet before it is probed, and how long it then has to answer. Tests shorten them.
  package var quietTime: Duration = .seconds(5)
  package var probeTime: Duration = .seconds(3.5)
  /// How many entries a block of siblings is cut to. Tests make it tiny.
  package var blockSize: Int = 64
  /// The cost up to which a re-import is always made edit by edit. Tests vary it.
  package var freePatchCost: Int = 400
  /// The level past which a merge puts a node at the top. Tests make it tiny.
  package var mergeDepth: Int = Limits.depth
  /// How many new nodes at the end of one list make a merge write them as an import does. Tests vary it.
  package var mergeBulk: Int = 16
  /// How many more ancestors than the tree has nodes a batch of edits recounts, before it leaves all counts
  /// for one pass at its end. Tests vary it.
  package var freeRecounts: Int = 10_000
  /// The most added nodes that one step's history lists one by one. Tests vary it.
  package var listedAdds: Int = 1_000
  /// The number of rows from which a query shares its reading with a second thread. Tests make it tiny.
  package var sharedRows: Int = 50_000
  /// The scripts that make the schema. Tests add one, to stand for a later version.
  package var migrations: [String] = Migrations.scripts
}
