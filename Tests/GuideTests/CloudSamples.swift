import Espalier
import Foundation

// This needs iCloud, so it is only compiled. On Linux, the end of this file stands in for what Foundation lacks.

struct CloudStorage: FolderStorage {
  let name = "iCloud"
  let folder: URL
  let undownloaded: @Sendable () async throws -> [FolderFile]

  func list() async throws -> [FolderFile] {
    let away = try await undownloaded()
    let here = try DirectoryStorage(path: folder.path).list()
    return Array(Set(here + away))
  }

  func get(_ name: String) throws -> [UInt8]? {
    let url = folder.appending(path: name)
    guard FileManager.default.fileExists(atPath: url.path) else {
      try FileManager.default.startDownloadingUbiquitousItem(at: url)
      return nil
    }
    var bytes: Result<Data, any Error>?
    var failure: NSError?
    NSFileCoordinator().coordinate(readingItemAt: url, options: [], error: &failure) { url in
      bytes = Result { try Data(contentsOf: url) }
    }
    if let failure { throw failure }
    return try bytes.map { Array(try $0.get()) }
  }

  func put(_ bytes: [UInt8], as name: String) throws {
    try change(name, .forReplacing) { try Data(bytes).write(to: $0, options: .atomic) }
  }

  func delete(_ name: String) throws {
    do {
      try change(name, .forDeleting) { try FileManager.default.removeItem(at: $0) }
    } catch CocoaError.fileNoSuchFile {}
  }

  private func change(
    _ name: String, _ options: NSFileCoordinator.WritingOptions, _ body: (URL) throws -> Void
  ) throws {
    var outcome: Result<Void, any Error>?
    var failure: NSError?
    let url = folder.appending(path: name)
    NSFileCoordinator().coordinate(writingItemAt: url, options: options, error: &failure) { url in
      outcome = Result { try body(url) }
    }
    if let failure { throw failure }
    try outcome?.get()
  }
}

#if os(Linux)
  private final class NSFileCoordinator {
    enum WritingOptions { case forReplacing, forDeleting }

    func coordinate(
      readingItemAt: URL, options: [Never], error: inout NSError?, byAccessor: (URL) -> Void
    ) {}

    func coordinate(
      writingItemAt: URL, options: WritingOptions, error: inout NSError?, byAccessor: (URL) -> Void
    ) {}
  }

  extension FileManager {
    fileprivate func startDownloadingUbiquitousItem(at url: URL) throws {}
  }
#endif
