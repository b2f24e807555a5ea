import Espalier
import EspalierEncryption
import Foundation
import Testing

struct FolderSamples {
  @Test func aFolder() async throws {
    let root = FileManager.default.temporaryDirectory.appending(path: "espalier-\(UUID())")
    try FileManager.default.createDirectory(at: root, withIntermediateDirectories: true)
    defer { try? FileManager.default.removeItem(at: root) }
    let path = root.path + "/plain"
    let sealedPath = root.path + "/sealed"
    let ana = try Store(path: root.path + "/ana.db").user(named: "ana")

    let folder = try SyncFolder(path: path)
    try await folder.create()
    try await ana.sync(with: folder)
    try await ana.joinAll(from: folder)
    #expect(try await folder.owner() == "ana")

    let key = try FolderKey()
    try await SyncFolder(path: sealedPath, key: key).create()
    let sameKey = try FolderKey(text: key.text)
    #expect(sameKey.text == key.text)

    let storage = try DirectoryStorage(path: sealedPath)
    var remote = SyncFolder(storage, key: key)
    remote.pollInterval = .seconds(20)
    #expect(try await remote.create() == false)
  }
}
