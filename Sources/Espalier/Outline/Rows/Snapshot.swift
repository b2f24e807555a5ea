import EspalierSQLite

/// Says which outline is meant. It holds names, since the tree, the user, the root and the view may come and go.
struct OutlineScope {
  let tree: String
  let user: String
  let root: NodeID?
  let view: String?
}

/// An outline's rows at one moment, held still on a connection of its own.
final class Snapshot {
  /// Everything that tells one moment from another, for one outline.
  struct Version: Equatable {
    var tree: TreeRecord?
    var profile: Profile?
    var settings: OutlineSettings = OutlineSettings()
    /// The key of the root node, or of the anchor. Nil if there is none, and so no rows.
    var root: Int64?
    /// The end of the user's change log.
    var sequence: Int64 = 0
    /// The end of the journal.
    var revision: Int64 = 0
    var view: ViewRecord?
    /// The end of the view's own journal.
    var viewRevision: Int64 = 0

    var space: KeySpace { view?.space ?? .tree }

    /// Whether the nodes stand as they do in another.
    func hasSameShape(as other: Version) -> Bool {
      revision == other.revision && view == other.view && viewRevision == other.viewRevision
    }
  }

  private static let keptStateLimit: Int = 1_000

  let connection: Connection
  let scope: OutlineScope
  var version: Version = Version() {
    didSet { keptReaders = [:] }
  }
  /// What the max level hides. It is made when needed, and dropped by whoever opens or closes a node here.
  var levelLimit: LevelLimit?
  private let database: Database
  private var pin: Pin?
  private var nodeCache: NodeCache = NodeCache()
  /// The path that the last action wrote. The next action is most often near it.
  private var lastWritten: FlagReader?
  /// What has been read at this version. Most windows and refreshes pass through the same upper levels.
  private var keptReaders: [Flag: FlagReader] = [:]
  private var knownSums: (view: ViewRecord, keys: [String])?

  /// The newest snapshot. With `writing`, it also holds the write lock, in an open transaction.
  init(scope: OutlineScope, database: Database, writing: Bool = false) throws {
    self.scope = scope
    self.database = database
    connection = try database.borrow()
    if writing { try connection.beginWrite() }
    try moveToNewest()
  }

  deinit {
    pin = nil
    database.giveBack(connection)
  }

  /// Whether it is still held, with its seal unbroken. Once it is not, only its version means anything.
  var isPinned: Bool { pin != nil && (try? connection.seal?.verify() ?? ()) != nil }

  var transaction: Transaction { Transaction(on: connection, of: database) }

  var walks: WalkRepository {
    WalkRepository(connection: connection, profile: version.profile?.key ?? 0)
  }

  func queries() throws -> QueryRepository? {
    try QueryRepository(connection: connection, treeName: scope.tree)
  }

  /// The keys that the view sums.
  func summedKeys() throws -> [String] {
    guard let view = version.view else { return [] }
    if knownSums?.view != view {
      knownSums = (view, try connection.views.definition(of: view).summedKeys)
    }
    return knownSums?.keys ?? []
  }

  func reader(_ flag: Flag) -> FlagReader {
    FlagReader(
      connection: connection, set: MarkSet(profile: version.profile?.key ?? 0, flag: flag),
      nodeCache: nodeCache)
  }

  /// A reader that knows what earlier ones have read at this version. No action may start from it.
  func keptReader(_ flag: Flag) -> FlagReader {
    let kept = keptReaders[flag] ?? reader(flag)
    keptReaders[flag] = kept
    kept.forgetSmallBranches(past: 2 * Self.keptStateLimit)
    return kept
  }

  /// A reader for an action to start from. What it knows is out of date once the action writes.
  func takeReader(_ flag: Flag) -> FlagReader {
    defer { lastWritten = nil }
    return lastWritten.flatMap { $0.tallies.set.flag == flag ? $0 : nil } ?? reader(flag)
  }

  /// Keeps the reader of a committed action for the next one, unless it has grown large.
  func keep(_ reader: FlagReader) {
    lastWritten = reader.knownCount <= Self.keptStateLimit ? reader : nil
  }

  /// The newest snapshot of the same outline.
  func successor(writing: Bool = false) throws -> Snapshot {
    let next = try Snapshot(scope: scope, database: database, writing: writing)
    next.knownSums = knownSums
    if next.version.hasSameShape(as: version) { next.nodeCache = nodeCache }
    if next.version == version { next.levelLimit = levelLimit }
    return next
  }

  /// A locator of the rows, or nil if there are none to locate.
  func locator(_ open: FlagReader? = nil) throws -> RowLocator? {
    guard let key = version.root else { return nil }
    let open = open ?? keptReader(.open)
    let root = try open.state(of: key)
    if levelLimit == nil, let maxLevel = version.settings.maxLevel,
      maxLevel < root.node.subtree.height
    {
      levelLimit = try LevelLimit(under: root, maxLevel: maxLevel, tallies: open.tallies)
    }
    return RowLocator(open: open, root: root, limit: levelLimit)
  }

  func unpin() {
    pin = nil
  }

  /// Lets go of the write-ahead log, folds it into the database, and pins the newest snapshot.
  func checkpoint() throws {
    unpin()
    try connection.checkpoint()
    try moveToNewest()
  }

  /// Makes sure that the tree and the user exist. The write lock must be held.
  @discardableResult
  func createProfile() throws -> Profile {
    if let profile = version.profile { return profile }
    let tree = try connection.trees.findOrCreate(scope.tree)
    let profile = try connection.profiles.findOrCreate(user: scope.user, tree: tree.key)
    try reloadVersion()
    return profile
  }

  func reloadVersion() throws {
    var version = Version()
    version.tree = try connection.trees.find(scope.tree)
    if let tree = version.tree {
      version.revision = try connection.journal.revision(tree: tree.key)
      version.profile = try connection.profiles.find(user: scope.user, tree: tree.key)
      version.root =
        try scope.root.map {
          try connection.nodes.key(of: $0, tree: tree.key)
        } ?? tree.anchor
    }
    if let profile = version.profile {
      version.settings = try connection.profiles.settings(of: profile)
      version.sequence = try LogRepository(connection: connection, user: profile.user)
        .lastSequence()
    }
    if let name = scope.view { try enter(viewNamed: name, in: &version) }
    if !version.hasSameShape(as: self.version) { nodeCache = NodeCache() }
    if version != self.version { levelLimit = nil }
    lastWritten = nil
    self.version = version
  }

  /// Puts a view's row in the place of the root. There is none if the view is gone, or leaves the root out.
  private func enter(viewNamed name: String, in version: inout Version) throws {
    version.view = try version.profile.flatMap { try connection.views.find(name, of: $0) }
    guard let view = version.view else {
      version.root = nil
      return
    }
    version.viewRevision = try connection.journal.revision(tree: view.journalKey)
    version.root = try version.root.flatMap { try connection.nodes.key(for: $0, in: view.space) }
  }

  private func moveToNewest() throws {
    pin = try Pin(connection)
    try reloadVersion()
  }
}
