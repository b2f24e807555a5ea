/// One SQLite file that holds any number of trees, and what each user has opened in them.
///
/// A store may be used from any thread, and any number of processes may open the same file.
/// It closes with ``close()``, or when the last reference to it, its trees and its outlines is gone.
public final class Store: Sendable {
  /// How a store is opened.
  public struct Options: Sendable {
    /// Whether a store is created if the path has none. The default is true.
    public var createsIfMissing: Bool = true

    /// Whether writes are refused. A read-only store is never created, and is read in the format
    /// that it has.
    public var isReadOnly: Bool = false

    /// How long a write waits for another to finish. The default is a minute.
    public var busyTimeout: Duration = .seconds(60)

    /// The wall clock that stamps follow, in milliseconds since 1970.
    public var clock: @Sendable () -> Int64 = WallClock.millisecondsSince1970

    /// The most changes that a sync asks for, or sends, in one message. The default is the limit, 50,000.
    public var syncBatchSize: Int = SyncFormat.batchChanges

    package var tuning: Tuning = Tuning()

    /// The default options.
    public init() {}

    var storage: StorageOptions {
      StorageOptions(
        createsIfMissing: createsIfMissing, isReadOnly: isReadOnly, busyTimeout: busyTimeout,
        clock: clock, syncBatchSize: syncBatchSize, tuning: tuning,
        convertTreeLogs: ReleasedLogs.convert(in:), updateViews: ViewKeeper.updateViews(in:))
    }
  }

  package let database: Database

  /// Opens the store at `path`, creating it if need be.
  ///
  /// ```swift
  /// let store = try Store(path: path)
  /// ```
  ///
  /// A store of an earlier format is upgraded by the first write that succeeds. A newer store, another
  /// program's database and any other file are refused untouched.
  public init(path: String, options: Options = Options()) throws {
    database = try Database(file: StoreFile(path: path, name: path, options: options.storage))
  }

  init(file: StoreFile, in folder: TemporaryFolder? = nil) throws {
    database = try Database(file: file, in: folder)
  }

  /// Makes a new, empty store for a preview or a test. Its file is removed with the last reference to it,
  /// its trees and its outlines.
  public static func temporary(options: Options = Options()) throws -> Store {
    let folder = try TemporaryFolder()
    return try Store(
      file: StoreFile(
        path: folder.storePath, name: "the temporary store", options: options.storage), in: folder)
  }

  /// The names of the trees that have nodes or are synced, in byte order. Those that a hub keeps are `OWNER/NAME`.
  public func treeNames() throws -> [String] {
    try database.read {
      let logs = $0.treeLogs()
      let onHub = try logs.addressesOnHub().map { "\($0.owner)/\($0.name)" }
      return try Self.inByteOrder($0.trees.names() + logs.all().map(\.name) + onHub)
    }
  }

  /// Removes all of a tree's nodes. Its users' marks stay, and apply again if the nodes come back. A
  /// synced tree stops being one, so its peers keep theirs.
  ///
  /// - Parameters:
  ///   - name: The tree's name.
  ///   - force: Whether to go ahead where ``Tree/stopSyncing(force:)`` would not, or in a hub's store,
  ///     where the tree has other members than its owner.
  /// - Returns: The peers that this store has synced the tree with, which keep it.
  /// - Complexity: O(nodes in the store)
  @discardableResult
  public func removeTree(named name: String, force: Bool = false) throws -> [String] {
    try database.write {
      try Removals(transaction: $0).removeTree(named: name, force: force)
    }
  }

  /// The names of the users who have written marks or settings, in byte order.
  public func userNames() throws -> [String] {
    try database.read {
      try Self.inByteOrder(
        $0.profiles.userNames() + $0.treeLogs().userNames())
    }
  }

  /// Drops a user's marks, settings and sync cursors, for all trees, from this store. On a hub, the
  /// user's tokens, roles and own synced trees go too.
  ///
  /// The nodes of the user's trees stay, so before another person uses the store, remove those too.
  ///
  /// - Parameters:
  ///   - name: The user's name.
  ///   - force: Whether to go ahead if the user alone could send some changes to a synced tree, or on a
  ///     hub, owns a tree that has other members.
  /// - Complexity: O(the user's marks)
  public func removeUser(named name: String, force: Bool = false) throws {
    try database.write {
      try Removals(transaction: $0).removeUser(named: name, force: force)
    }
  }

  /// Whether the store has ever held anything of a tree: nodes, marks or settings.
  package func knowsTree(named name: String) throws -> Bool {
    try database.read { transaction in
      guard let tree = try transaction.trees.find(name) else { return false }
      return try transaction.nodes.record(key: tree.anchor).subtree.children > 0
        || transaction.journal.revision(tree: tree.key) > 0
        || !transaction.profiles.all(tree: tree.key).isEmpty
        || transaction.history(ofTreeNamed: name)?.keptDays ?? History.usualDays
          != History.usualDays
    }
  }

  /// Whether a tree has nodes, is synced, or has a history from which nodes could come back.
  package func holdsTree(named name: String) throws -> Bool {
    try database.read { transaction in
      guard let tree = try transaction.trees.find(name) else { return false }
      return try transaction.nodes.record(key: tree.anchor).subtree.children > 0
        || transaction.treeLogs().find(name) != nil
        || transaction.history(ofTreeNamed: name)?.hasEvents() == true
    }
  }

  private static func inByteOrder(_ names: [String]) -> [String] {
    Set(names.map { ExactText($0) }).sorted().map(\.text)
  }
}
