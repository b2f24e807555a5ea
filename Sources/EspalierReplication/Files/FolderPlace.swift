import EspalierBase

/// A storage with its key, and what this process remembers of the files there.
final class FolderPlace: Sendable {
  struct Memory {
    private static let mostBytes: Int = 32 << 20

    /// Why each file that could not be read was passed over.
    var unreadable: [FileName: String] = [:]
    /// The same for the files that the last list alone has ruled out, by their own names.
    var misfits: [String: String] = [:]
    /// How often a read has failed in each stream.
    var failures: [String: Int] = [:]
    /// Whether it has written or deleted anything since this was last cleared.
    var hasWritten: Bool = false
    private(set) var bodies: [FileName: [UInt8]] = [:]
    private var bytes: Int = 0

    mutating func keep(_ body: [UInt8], of name: FileName) {
      guard name.kind != .chunk, body.count < Self.mostBytes / 64 else { return }
      if bytes > Self.mostBytes {
        bodies = [:]
        bytes = 0
      }
      if bodies.updateValue(body, forKey: name) == nil { bytes += body.count }
    }

    /// Forgets the files that have gone, so that removed text leaves the memory too.
    mutating func forgetAll(but isThere: (FileName) -> Bool) {
      bodies = bodies.filter { isThere($0.key) }
      bytes = bodies.values.reduce(0) { $0 + $1.count }
      unreadable = unreadable.filter { isThere($0.key) }
    }
  }

  let storage: any FolderStorage
  let coder: FileCoder
  let memory: Locked<Memory> = Locked(Memory())

  init(_ storage: any FolderStorage, seal: (any FolderSeal)?) {
    self.storage = storage
    coder = FileCoder(seal: seal)
  }

  /// Makes a call to the storage. Whatever an app's storage throws means that it is out of reach.
  func reach<Value>(_ call: (any FolderStorage) async throws -> Value) async throws -> Value {
    do { return try await call(storage) } catch let error where !(error is EspalierError) {
      try Task.checkCancellation()
      throw EspalierError(.unreachable, "cannot reach the folder \(storage.name): \(error)")
    }
  }

  /// Writes a marker, unless there is one for this key already. Returns whether it has.
  func mark() async throws -> Bool {
    let markers = try await reach { try await $0.list() }.compactMap { FolderMarker($0.name) }
    try FolderMarker.require(markers, suit: coder, in: storage.name)
    guard markers.isEmpty else { return false }
    try await reach { [coder] in
      try await $0.put(Array(FolderMarker.contents.utf8), as: FolderMarker(for: coder).text)
    }
    return true
  }
}
