import Espalier
import Foundation

/// The files of a sync folder, in memory.
private final class Files: FolderStorage {
  let name = "memory"
  let files: Locked<[String: [UInt8]]>

  init(_ files: [String: [UInt8]] = [:]) {
    self.files = Locked(files)
  }

  func list() -> [FolderFile] { files.withLock { $0.map { FolderFile(name: $0, size: $1.count) } } }
  func get(_ name: String) -> [UInt8]? { files.withLock { $0[name] } }
  func put(_ bytes: [UInt8], as name: String) { files.withLock { $0[name] = bytes } }
  func delete(_ name: String) { files.withLock { $0[name] = nil } }
}

/// A seal that hides nothing and checks nothing, so that changed bytes get as far as the parsers.
private struct NoSeal: FolderSeal {
  func digest(of bytes: [UInt8]) -> [UInt8] {
    (0..<32).map { UInt8(truncatingIfNeeded: (bytes + [$0]).hashValue) }
  }

  func seal(_ bytes: [UInt8], nonce: [UInt8], label: String) -> [UInt8] { bytes }
  func open(_ bytes: [UInt8], label: String) -> [UInt8]? { bytes }
}

/// A folder with a base, a title, edits, a removal and marks. Its files are sorted by their sizes.
private let original: [(name: String, bytes: [UInt8])] = {
  let storage = Files()
  let filling = Result {
    try wait {
      let folder = SyncFolder(storage, key: NoSeal())
      let user = try Store.temporary().user(named: "ana")
      try await folder.create()
      try user.tree().edit { try $0.paste("a\n  b\n    c\nd", at: .under(nil)) }
      try user.tree().startSyncing()
      try await user.sync(with: folder)
      let ids = try user.tree().nodes.descendants(of: nil).map(\.id)
      try user.tree().setTitle("Letters")
      try user.tree().outline().select([ids[3]])
      try user.tree().edit {
        try $0.add("e", id: "e", at: .first(under: ids[0]), data: #"{"k":1}"#)
        try $0.move(ids[3], to: .under("e"))
        try $0.remove(ids[2])
      }
      try await user.sync(with: folder)
    }
  }
  precondition((try? filling.get()) != nil, "\(filling)")
  return storage.files.withLock { $0 }.sorted { $0.value.count < $1.value.count }.map { ($0, $1) }
}()

/// The first byte picks a file, and the rest flip the bits of its end. A store that joins must stay whole.
@Sendable func joinDamagedFolder(_ bytes: [UInt8]) throws {
  var files = Dictionary(uniqueKeysWithValues: original)
  var (name, contents) = original[Int(bytes.first ?? 0) % original.count]
  for (offset, mask) in zip(contents.indices.reversed(), bytes.dropFirst()) {
    contents[offset] ^= mask
  }
  files[name] = contents
  let folder = SyncFolder(Files(files), key: NoSeal())
  let store = try Store.temporary()
  let outcome = Result {
    try wait {
      try await store.user(named: "ana").joinAll(from: folder)
      try await store.user(named: "ana").sync(with: folder)
    }
  }
  let faults = try store.check()
  precondition(faults.isEmpty, "\(faults)")
  try outcome.get()
}

private func wait(_ work: @escaping @Sendable () async throws -> Void) throws {
  let done = DispatchSemaphore(value: 0)
  let failure = Locked<(any Error)?>(nil)
  Task {
    do { try await work() } catch { failure.withLock { $0 = error } }
    done.signal()
  }
  done.wait()
  if let error = failure.withLock({ $0 }) { throw error }
}
