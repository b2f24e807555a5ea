import Espalier
import EspalierHubCore
import EspalierHubSQLite
import EspalierMigrations
import EspalierSQLite
import Foundation

/// A write that the fault tests interrupt, on the stores of a folder.
package enum FaultScenario: String, CaseIterable, Sendable {
  case creation, upgrade, firstImport, exclusiveImport, reimport, edit, action, sync, repair
  case startSyncing, join, merge, optimize, indexedImport
  case releasedUpgrade, reload, unload, sort, syncedEdit, stopSyncing, leaveOut
  case restore, undo, purge, emptyTrash, settle, hubMerge, syncedUpgrade, hubUpgrade
  case view, viewedEdit, viewRemoval, title, keepDays, remote, treeRemoval, backupRestore
  case hubInvitation, hubLeave, hubDeletion
  case folderUpload, folderJoin, folderSync, folderDeletion

  package static let storeNames = ["espalier.db", "peer.db"]
  private static let laterMigration =
    "ALTER TABLE node ADD note; UPDATE node SET name = upper(name)"

  /// Whether it has reached the disk once it returns.
  package var isDurable: Bool { self != .action && self != .creation }

  /// Whether it goes through a sync folder. That takes several commits, so a store may stop between the two states.
  package var usesFolder: Bool {
    [.folderUpload, .folderJoin, .folderSync, .folderDeletion].contains(self)
  }

  private var usesPeer: Bool { [.sync, .join, .merge].contains(self) }

  private var isSynced: Bool {
    [.syncedEdit, .stopSyncing, .restore, .purge, .emptyTrash, .settle, .title].contains(self)
  }

  /// The released store that it starts from.
  private var fixture: String? {
    switch self {
    case .releasedUpgrade: "format-1/store.sqlite"
    case .syncedUpgrade: "shared-1.1/ana.sqlite"
    case .hubUpgrade, .hubMerge, .hubInvitation, .hubLeave, .hubDeletion: "shared-1.1/hub.sqlite"
    default: nil
    }
  }

  package func prepare(in folder: String) async throws {
    guard self != .creation else { return }
    guard !usesFolder else { return try await prepareFolder(in: folder) }
    if let fixture {
      let released = Sandbox.projectRoot.appending(path: "Tests/Fixtures/\(fixture)")
      try Data(contentsOf: released).write(to: URL(filePath: "\(folder)/espalier.db"))
      if fixture.hasSuffix("hub.sqlite"), self != .hubUpgrade {
        try await Self.hubUpgrade.run(in: folder)
      }
      return
    }

    let store = try Self.open("espalier.db", in: folder)
    guard self != .firstImport, self != .exclusiveImport else { return }
    try store.defaultUser.tree().import(Self.source(fanOut: 5))
    try store.defaultUser.tree().outline().expand(["0", "2"])
    try store.defaultUser.tree().outline().select(["3"])
    if self == .indexedImport { try store.defaultUser.tree().nodes.buildIndexes() }
    if self == .viewedEdit || self == .viewRemoval { try await Self.view.run(in: folder) }
    if self == .backupRestore {
      try store.backUp(to: "\(folder)/backup.db")
      try Self.edit(store.defaultUser.tree())
    }
    if isSynced { try store.defaultUser.tree().startSyncing() }
    if [.restore, .undo, .purge, .emptyTrash, .settle, .keepDays, .treeRemoval].contains(self) {
      try Self.edit(store.defaultUser.tree())
    }
    guard usesPeer else { return }
    let peer = try Self.open("peer.db", in: folder)
    try peer.defaultUser.tree().import(Self.source(fanOut: 5))
    guard self != .sync else {
      try peer.defaultUser.tree().outline().expand(["1", "4"])
      return
    }
    let trees = [store, peer].map { $0.defaultUser.tree() }
    try trees[1].startSyncing()
    try Self.edit(trees[1])
    // The peer would otherwise settle, in a commit of its own, when it is first read.
    _ = try trees[1].nodes.forEachChange { _ in }
    if self == .merge { try trees[0].startSyncing() }
    try trees[0].edit {
      try $0.add("Kept", id: "kept", at: .under("6"))
      try $0.move("2", to: .under("3"))
    }
  }

  /// Returns the stores, still open.
  @discardableResult
  package func run(in folder: String) async throws -> [Store] {
    guard self != .backupRestore else {
      try Store.restore(from: "\(folder)/backup.db", to: "\(folder)/espalier.db")
      return []
    }
    let store = try Self.open("espalier.db", in: folder, upgrading: self == .upgrade)
    var options = ImportOptions.with(.replace)
    switch self {
    case .creation, .backupRestore: break
    case .upgrade, .releasedUpgrade, .syncedUpgrade, .hubUpgrade: try store.database.write { _ in }
    case .restore: try store.defaultUser.tree().restore("1")
    case .undo: try store.defaultUser.tree().undoStep()
    case .purge: try store.defaultUser.tree().purge("1")
    case .emptyTrash: try store.defaultUser.tree().nodes.emptyTrash()
    case .settle: _ = try store.defaultUser.tree().nodes.forEachChange { _ in }
    case .hubMerge: try Self.eraseBase(onHub: store)
    case .hubInvitation, .hubLeave, .hubDeletion: try changeMembers(onHub: store)
    case .folderUpload, .folderJoin, .folderSync, .folderDeletion:
      try await runWithFolder(in: folder, on: store)
    case .viewRemoval: try store.defaultUser.tree().removeView("mine")
    case .title: try store.defaultUser.tree().setTitle("Plans")
    case .keepDays: try store.defaultUser.tree().nodes.setKeepDays(0)
    case .remote: try store.addRemote(Remote(name: "home", address: "/shared", user: "default"))
    case .treeRemoval: try store.removeTree(named: "main")
    case .reload:
      var listing = TreeSource.Builder()
      for id in ["20", "new", "11"] { try listing.add(NodeID(id), name: "Listed") }
      try store.defaultUser.tree().import(listing.build(), options: .with(.replacing(under: "2")))
    case .unload: try store.defaultUser.tree().edit { try $0.unloadChildren(of: "2") }
    case .sort:
      try store.defaultUser.tree().edit {
        try $0.sortChildren(of: nil, descending: true, recursively: true)
      }
    case .stopSyncing: try store.defaultUser.tree().nodes.stopSyncing()
    case .leaveOut: try store.defaultUser.tree().setSyncedFlags(.selected)
    case .optimize: try store.defaultUser.tree().nodes.buildIndexes()
    case .firstImport, .exclusiveImport, .reimport, .indexedImport:
      if self == .exclusiveImport { options.locksOutReadersPast = 0 }
      let source = try Self.source(fanOut: 7)
      source.records.deletedIDs = ["gone", "lost"]
      try store.defaultUser.tree().import(source, options: options)
    case .view:
      try store.defaultUser.tree().defineView(
        "mine", as: ViewDefinition(sort: .name, descending: true))
    case .edit, .syncedEdit, .viewedEdit: try Self.edit(store.defaultUser.tree())
    case .startSyncing: try store.defaultUser.tree().startSyncing()
    case .join, .merge:
      let peer = try Self.open("peer.db", in: folder)
      let tree = store.defaultUser.tree()
      if self == .join {
        try tree.join(from: peer, mode: .merge)
      } else {
        var changes: [TreeChange] = []
        let origin = try peer.defaultUser.tree().nodes.forEachChange { changes.append($0) }.origin
        try tree.nodes.apply(changes, origin: origin)
      }
      return [store, peer]
    case .action: try store.defaultUser.tree().outline().expand(["1", "4", "9"])
    case .repair: try store.repair()
    case .sync:
      let peer = try Self.open("peer.db", in: folder)
      try store.defaultUser.sync(with: peer)
      return [store, peer]
    }
    return [store]
  }

  /// All that a user could see of each store, and its faults. No store counts as an empty one.
  package static func states(in folder: String) throws -> [String] {
    try storeNames.map { name in
      do {
        return try state(of: open(name, in: folder, reading: true))
      } catch let error as EspalierError where error.code == .newerFormat {
        return "upgraded " + (try state(of: open(name, in: folder, upgrading: true, reading: true)))
      } catch let error as EspalierError where error.code == .storeNotFound {
        return ""
      }
    }
  }

  private static func eraseBase(onHub store: Store) throws {
    let storage = SQLiteHubStorage(store: store)
    let origin = try storage.read(treesOf: "ana") { try $0.tree(named: "main")?.origin }
    var request = TreeRequest(.sync, user: "ana", tree: "main", origin: origin)
    request.cursor = try storage.answer(pull: request).cursor
    request.changes = [TreeChange(blanking: 1...4, turn: 1, author: Authorship())]
    _ = try Relay(storage: storage, markLimit: .max, treeLimit: 1).answer([request])[0].get()
  }

  private func changeMembers(onHub store: Store) throws {
    var request =
      self == .hubLeave
      ? TreeRequest(.leave, user: "bob", tree: "ana/main", origin: nil)
      : TreeRequest(
        self == .hubDeletion ? .delete : .invite, user: "ana", tree: "main", origin: nil)
    if self == .hubInvitation {
      request.role = .reader
      request.lifetime = 3_600
    }
    let relay = try Relay(storage: SQLiteHubStorage(store: store), markLimit: .max, treeLimit: 1)
    _ = try relay.answer([request])[0].get()
  }

  /// Makes one step, which puts a subtree into the trash.
  static func edit(_ tree: UserTree) throws {
    try tree.edit {
      try $0.add("New", id: "new", at: .first(under: "2"))
      try $0.move("3", to: .under("new"))
      try $0.remove("1", recursively: true)
    }
  }

  private static func state(of store: Store) throws -> String {
    var lines = try store.check().map(\.description)
    lines += try store.defaultUser.tree().nodes.origin().map { [$0] } ?? []
    lines += try store.defaultUser.tree().nodes.title().map { [$0] } ?? []
    lines += try store.remotes().map(\.name)
    lines += try store.defaultUser.tree().nodes.conflicts().map(\.description)
    lines += try store.defaultUser.tree().nodes.descendants(of: nil).map {
      "\($0.id) \($0.level) \($0.name)"
    }
    lines += try store.defaultUser.tree().nodes.nodes(matching: "de 20").map(\.name)
    lines += try store.defaultUser.tree().nodes.trash().map { "trash \($0.id) \($0.nodeCount)" }
    lines += try store.defaultUser.tree().nodes.history().map { "\($0.kind) \($0.id?.text ?? "")" }
    lines += try store.database.read { try logs(on: $0.connection) }
    if try store.database.read({ $0.connection.hasTable("indexed_tree") }) {
      lines.append("indexed")
    }
    lines += try store.defaultUser.tree().outline().rows(in: 0...).map { "\($0.id) \($0.check)" }
    for (name, _) in try store.defaultUser.tree().views() {
      lines.append(try store.defaultUser.tree().outline(view: name).ids())
    }
    try store.forEachChange(user: "default") {
      lines.append("\($0.fields.node ?? "") \($0.fields.flag)")
    }
    return lines.joined(separator: "\n")
  }

  /// The format if that is an old one, and otherwise each synced tree's amount of text and packed base.
  private static func logs(on connection: Connection) throws -> [String] {
    let format = try connection.integer("PRAGMA user_version")
    guard format >= Migrations.scripts.count else { return format == 0 ? [] : ["format \(format)"] }
    return try connection.all(
      """
      SELECT 'text ' || text_bytes FROM tree_log WHERE is_whole
      UNION ALL SELECT hex(body) FROM base_piece JOIN tree_log ON key = log WHERE is_whole
      UNION ALL SELECT 'deleted ' || id FROM deleted_id
      UNION ALL SELECT 'member ' || user FROM tree_member
      UNION ALL SELECT 'invited ' || role FROM invitation
      UNION ALL SELECT 'ended ' || cause FROM ending
      """
    ) { $0.string(0) }
  }

  static func source(fanOut: Int) throws -> TreeSource {
    try TreeSource(count: 30 * fanOut) { $0 == 0 ? nil : ($0 - 1) / fanOut }
  }

  static func open(
    _ name: String, in folder: String, upgrading: Bool = false, reading: Bool = false
  ) throws -> Store {
    var options = Store.Options()
    options.tuning.blockSize = 3
    options.tuning.watchesForCommits = false
    options.isReadOnly = reading
    if upgrading { options.tuning.migrations.append(laterMigration) }
    return try Store(path: "\(folder)/\(name)", options: options)
  }
}
