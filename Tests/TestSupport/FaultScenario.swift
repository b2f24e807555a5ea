import Espalier
import Foundation

/// A write that the fault tests interrupt, on the stores of a folder.
package enum FaultScenario: String, CaseIterable, Sendable {
  case creation, upgrade, firstImport, exclusiveImport, reimport, edit, action, sync, repair
  case startSyncing, join, merge, optimize, indexedImport
  case releasedUpgrade, reload, unload, sort, syncedEdit, stopSyncing, leaveOut

  package static let storeNames = ["espalier.db", "peer.db"]
  private static let laterMigration =
    "ALTER TABLE node ADD note; UPDATE node SET name = upper(name)"

  /// Whether it has reached the disk once it returns.
  package var isDurable: Bool { self != .action && self != .creation }

  private var usesPeer: Bool { [.sync, .join, .merge].contains(self) }

  package func prepare(in folder: String) throws {
    guard self != .creation else { return }
    guard self != .releasedUpgrade else {
      let released = Sandbox.projectRoot.appending(path: "Tests/Fixtures/format-1/store.sqlite")
      return try Data(contentsOf: released).write(to: URL(filePath: "\(folder)/espalier.db"))
    }

    let store = try Self.open("espalier.db", in: folder)
    guard self != .firstImport, self != .exclusiveImport else { return }
    try store.defaultUser.tree().import(Self.source(fanOut: 5))
    try store.defaultUser.tree().outline().expand(["0", "2"])
    try store.defaultUser.tree().outline().select(["3"])
    if self == .indexedImport { try store.defaultUser.tree().nodes.buildIndexes() }
    if self == .syncedEdit || self == .stopSyncing {
      try store.defaultUser.tree().startSyncing()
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
    if self == .merge { try trees[0].startSyncing() }
    try trees[0].edit {
      try $0.add("Kept", id: "kept", at: .under("6"))
      try $0.move("2", to: .under("3"))
    }
  }

  /// Returns the stores, still open.
  @discardableResult
  package func run(in folder: String) throws -> [Store] {
    let store = try Self.open("espalier.db", in: folder, upgrading: self == .upgrade)
    var options = ImportOptions.with(.replace)
    switch self {
    case .creation: break
    case .upgrade, .releasedUpgrade: try store.database.write { _ in }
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
      try store.defaultUser.tree().import(Self.source(fanOut: 7), options: options)
    case .edit, .syncedEdit: try Self.edit(store.defaultUser.tree())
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

  private static func edit(_ tree: UserTree) throws {
    try tree.edit {
      try $0.add("New", id: "new", at: .first(under: "2"))
      try $0.move("3", to: .under("new"))
      try $0.remove("1", recursively: true)
    }
  }

  private static func state(of store: Store) throws -> String {
    var lines = try store.check().map(\.description)
    lines += try store.defaultUser.tree().nodes.origin().map { [$0] } ?? []
    lines += try store.defaultUser.tree().nodes.conflicts().map(\.description)
    lines += try store.defaultUser.tree().nodes.descendants(of: nil).map {
      "\($0.id) \($0.level) \($0.name)"
    }
    lines += try store.defaultUser.tree().nodes.nodes(matching: "de 20").map(\.name)
    if try store.database.read({ try $0.connection.integer("PRAGMA user_version") }) == 1 {
      lines.append("format 1")
    }
    if try store.database.read({ $0.connection.hasTable("indexed_tree") }) {
      lines.append("indexed")
    }
    lines += try store.defaultUser.tree().outline().rows(in: 0...).map { "\($0.id) \($0.check)" }
    try store.forEachChange(user: "default") {
      lines.append("\($0.fields.node ?? "") \($0.fields.flag)")
    }
    return lines.joined(separator: "\n")
  }

  private static func source(fanOut: Int) throws -> TreeSource {
    try TreeSource(count: 30 * fanOut) { $0 == 0 ? nil : ($0 - 1) / fanOut }
  }

  private static func open(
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
