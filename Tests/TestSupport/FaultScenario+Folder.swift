import Espalier
import Foundation

extension FaultScenario {
  /// Is called before each write to a sync folder, which so counts as a step.
  nonisolated(unsafe) package static var willWriteToFolder: () throws -> Void = {}

  /// A sync folder that keeps its name when the files of a trial are copied.
  private struct SharedFolder: FolderStorage {
    let name = "shared"
    let directory: DirectoryStorage

    func list() throws -> [FolderFile] { try directory.list() }
    func get(_ file: String) throws -> [UInt8]? { try directory.get(file) }

    func put(_ bytes: [UInt8], as file: String) throws {
      try willWriteToFolder()
      try directory.put(bytes, as: file)
    }

    func delete(_ file: String) throws {
      try willWriteToFolder()
      try directory.delete(file)
    }
  }

  private static func syncFolder(in folder: String) throws -> SyncFolder {
    SyncFolder(SharedFolder(directory: try DirectoryStorage(path: "\(folder)/shared")))
  }

  /// The tree that a new device gets from the sync folder. It works on a copy, since a join may write there.
  package static func joinersTree(in folder: String) async throws -> String {
    let copy = try Sandbox()
    try FileManager.default.copyItem(atPath: "\(folder)/shared", toPath: copy.path("shared"))
    let user = try copy.store().defaultUser
    try await user.joinAll(from: syncFolder(in: copy.folder.path))
    return try user.tree().nodes.notation()
  }

  func prepareFolder(in folder: String) async throws {
    let shared = try Self.syncFolder(in: folder)
    try await shared.create()
    let user = try Self.open("espalier.db", in: folder).defaultUser
    let first = self == .folderUpload ? user : try Store.temporary().defaultUser
    try first.tree().import(Self.source(fanOut: 5))
    try first.tree().startSyncing()
    guard self != .folderUpload else { return }
    try await first.sync(with: shared)
    if self != .folderJoin { try await user.joinAll(from: shared) }
    guard self != .folderDeletion else { return }
    try first.tree().edit { try $0.rename("4", to: "Theirs") }
    try await first.sync(with: shared)
    if self == .folderSync { try Self.edit(user.tree()) }
  }

  func runWithFolder(in folder: String, on store: Store) async throws {
    let shared = try Self.syncFolder(in: folder)
    let user = store.defaultUser
    if self == .folderJoin { try await user.joinAll(from: shared) }
    if self == .folderDeletion, try user.tree().nodes.origin() != nil {
      _ = try await user.tree().delete(on: shared)
    }
    // One tree's failure is only its refusal.
    for tree in try await user.sync(with: shared).trees {
      if let refusal = tree.refusal { throw EspalierError(.storage, refusal.description) }
    }
  }
}
