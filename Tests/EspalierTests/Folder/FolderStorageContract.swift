import Espalier
import TestSupport
import Testing

/// What every storage of a folder must do. For a storage of your own, copy `check`.
struct FolderStorageContract {
  private func check(_ storage: some FolderStorage) async throws {
    let name = "0123456789abcdef-b32767-0123456789abcdef0123456789abcdef-8388608"
    let large = [UInt8](repeating: 7, count: 8 << 20)
    #expect(try await storage.list() == [])
    #expect(try await storage.get(name) == nil)
    try await storage.delete(name)

    for bytes in [[], [0, 10, 13, 255], large] {
      try await storage.put(bytes, as: name)
      #expect(try await storage.list() == [FolderFile(name: name, size: bytes.count)])
      #expect(try await storage.get(name) == bytes)
    }
    try await storage.put([1], as: "other")
    try await storage.delete(name)
    #expect(try await storage.list().map(\.name) == ["other"])
    #expect(try await storage.get(name) == nil)
  }

  @Test func aDirectoryKeepsIt() async throws {
    let sandbox = try Sandbox()
    try await check(DirectoryStorage(path: sandbox.folder.path))
    #expect(try Array(sandbox.contents().keys) == ["other"])
  }

  @Test func theTestsOwnStorageKeepsIt() async throws {
    try await check(MemoryStorage())
  }
}
