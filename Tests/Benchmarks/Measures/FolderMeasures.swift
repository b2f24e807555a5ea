import Espalier
import Foundation

/// What a folder costs a join, and what its service has to carry.
enum FolderMeasures {
  /// A folder on the disk, which counts what is read and written.
  private final class CountingStorage: FolderStorage {
    struct Counts {
      var opened: Int = 0
      var written: Int = 0
      var bytes: Int = 0
    }

    private let base: DirectoryStorage
    private let counts: Locked<Counts> = Locked(Counts())

    init(path: String) throws {
      base = try DirectoryStorage(path: path)
    }

    var name: String { base.name }

    func list() throws -> [FolderFile] { try base.list() }

    func get(_ name: String) throws -> [UInt8]? {
      counts.withLock { $0.opened += 1 }
      return try base.get(name)
    }

    func put(_ bytes: [UInt8], as name: String) throws {
      counts.withLock {
        $0.written += 1
        $0.bytes += bytes.count
      }
      try base.put(bytes, as: name)
    }

    func delete(_ name: String) throws { try base.delete(name) }

    /// Syncs as a new process would, and returns what that alone has done.
    @discardableResult
    func sync(_ user: UserStore) async throws -> Counts {
      try await user.sync(with: SyncFolder(self))
      return counts.withLock { exchange(&$0, with: Counts()) }
    }
  }

  private static let edits: Int = 1_000
  private static let syncs: Int = 10_000

  static func run(_ subject: Subject) async throws -> [Finding] {
    let paths = try ["source.db", "plain", "sealed", "key"].map(subject.scratchPath)
    defer { for path in paths { try? FileManager.default.removeItem(atPath: path) } }
    let joins = try measureJoins(
      subject, source: paths[0], plain: paths[1], sealed: paths[2], key: paths[3])
    let user = try Store(path: paths[0]).user(named: Subject.user)
    return try await joins
      + measureEdits(subject, by: user, through: CountingStorage(path: paths[1])) + [
        countFiles(subject)
      ]
  }

  private static func measureJoins(
    _ subject: Subject, source: String, plain: String, sealed: String, key: String
  ) throws -> [Finding] {
    let command = [subject.espalier, "--db", source]
    try Shell.run(subject.command("backup", source))
    try Shell.run(command + ["tree", "sync", "on"])
    try Shell.run(command + ["folder", "init", plain])
    try Shell.output(of: command + ["folder", "init", sealed, "--encrypt"]).write(
      toFile: key, atomically: false, encoding: .utf8)
    let peers = [[source], [plain], [sealed, "--key-file", key]]
    for peer in peers.dropFirst() { try Shell.run(command + ["sync", "--tree", "main"] + peer) }
    let joiner = try subject.scratchPath("joiner.db")
    let times = try Timing.race(
      rounds: 3,
      peers.map { peer in
        Timing.Contender(
          prepare: { _ in _ = try subject.scratchPath("joiner.db") },
          work: { _ in try Shell.run([subject.espalier, "--db", joiner, "tree", "join"] + peer) })
      })
    _ = try subject.scratchPath("joiner.db")
    return [
      Finding("`tree join` from a folder / from a store", times[1], atMost: 1.3, times: times[0]),
      Finding(
        "`tree join` from a sealed folder / from a store", times[2], atMost: 1.3, times: times[0]),
    ]
  }

  /// Syncs after each of some renames, moves and adds all over the tree, and then after one removal.
  private static func measureEdits(
    _ subject: Subject, by user: UserStore, through storage: CountingStorage
  ) async throws -> [Finding] {
    let base = try storage.list().reduce(0) { $0 + $1.size }
    let leaves = try subject.distinctSample(edits + 1, where: "children = 0")
    try await storage.sync(user)
    var counts: [CountingStorage.Counts] = []
    for (turn, leaf) in leaves.dropFirst().enumerated() {
      try user.tree().edit { editor in
        switch turn % 3 {
        case 0: try editor.rename(leaf, to: "Name \(turn)")
        case 1: try editor.move(leaf, to: .after(leaves[turn]))
        default: try editor.add("Node \(turn)", at: .after(leaf))
        }
      }
      counts.append(try await storage.sync(user))
    }
    let idle = try await storage.sync(user)
    try user.tree().edit { try $0.remove(leaves[0]) }
    let removal = try await storage.sync(user)
    let uploaded = counts.reduce(0) { $0 + $1.bytes }
    return [
      Finding(
        "Files that an idle sync opens or writes", Double(idle.opened + idle.written), atMost: 0,
        unit: "files"),
      Finding(
        "Files that a first edit writes", Double(counts[0].written), atMost: 1, unit: "files"),
      Finding("Their size", Double(counts[0].bytes), atMost: 999, unit: "B"),
      Finding(
        "What 1,000 synced edits upload, as a share of the base",
        100 * Double(uploaded) / Double(base), atMost: 5, unit: "%"),
      Finding("What a removal from the base uploads", Double(removal.bytes) / 1_000, unit: "kB"),
    ]
  }

  /// Has three devices take turns to edit or tick a small tree and sync.
  private static func countFiles(_ subject: Subject) async throws -> Finding {
    let storage = try CountingStorage(path: subject.scratchPath("small"))
    try await SyncFolder(storage).create()
    let devices = try (0..<3).map { _ in try Store.temporary().user(named: Subject.user) }
    let ids = (0..<20).map { NodeID("\($0)") }
    for device in devices {
      try device.tree().edit { editor in for id in ids { try editor.add(id.text, id: id) } }
      try device.tree().startSyncing()
    }
    var most = 0
    for turn in 0..<syncs {
      let tree = devices[turn % 3].tree()
      let id = ids[scattered(turn, below: ids.count)]
      if turn.isMultiple(of: 2) {
        try tree.edit { try $0.rename(id, to: "Name \(turn)") }
      } else {
        try tree.outline().select([id])
      }
      try await storage.sync(devices[turn % 3])
      most = max(most, try storage.list().count)
    }
    return Finding(
      "The most files in 10,000 syncs of three devices", Double(most), atMost: 100, unit: "files")
  }
}
