import Espalier
import Foundation

/// A folder in memory, which notes its calls and can fail from one of them on.
package final class MemoryStorage: FolderStorage, @unchecked Sendable {
  package struct Failure: Error {
    package init() {}
  }

  package let name = "memory"
  package var files: [String: [UInt8]] = [:]
  /// Each call but for the lists, as `get`, `put` or `delete` and the file's name.
  package var calls: [(verb: String, name: String)] = []
  /// How many further puts and deletions succeed.
  package var writesLeft = Int.max
  var didWrite: (String, [UInt8]?) -> Void = { _, _ in }
  private let lock = NSLock()

  package init() {}

  package func list() -> [FolderFile] {
    lock.withLock { files.map { FolderFile(name: $0, size: $1.count) } }
  }

  package func get(_ name: String) -> [UInt8]? {
    lock.withLock {
      calls.append(("get", name))
      return files[name]
    }
  }

  package func put(_ bytes: [UInt8], as name: String) throws { try write(bytes, as: name) }

  package func delete(_ name: String) throws { try write(nil, as: name) }

  /// Those of some texts that any file has, in its name or its bytes.
  package func holds(_ texts: [String]) -> [String] {
    let all = Data(files.flatMap { Array($0.utf8) + $1 })
    return texts.filter { all.range(of: Data($0.utf8)) != nil }
  }

  private func write(_ bytes: [UInt8]?, as name: String) throws {
    try lock.withLock {
      guard writesLeft > 0 else { throw Failure() }
      writesLeft -= 1
      calls.append((bytes == nil ? "delete" : "put", name))
      files[name] = bytes
      didWrite(name, bytes)
    }
  }
}

/// Carries a folder between devices as badly as any real service has been seen to.
final class SimulatedService {
  let replicas: [MemoryStorage]
  private var pending: [(to: Int, name: String, bytes: [UInt8]?)] = []
  /// The files as the last write of each has left them.
  private var truth: [String: [UInt8]] = [:]
  private var everWritten: [(name: String, bytes: [UInt8])] = []

  init(devices: Int) {
    replicas = (0..<devices).map { _ in MemoryStorage() }
    for (index, replica) in replicas.enumerated() {
      replica.didWrite = { [unowned self] name, bytes in
        truth[name] = bytes
        if let bytes { everWritten.append((name, bytes)) }
        pending += replicas.indices.filter { $0 != index }.map { ($0, name, bytes) }
      }
    }
  }

  /// Delivers some writes in any order, and some of them twice, in halves, or as a conflicted copy.
  func deliverSome(_ random: inout SeededRandom) {
    for _ in 0..<random.below(pending.count + 1) {
      let index = random.below(pending.count)
      let (to, name, bytes) = pending[index]
      switch (random.below(12), bytes) {
      case (0, let bytes?): replicas[to].files[name] = Array(bytes.prefix(bytes.count / 2))
      case (1, let bytes?): replicas[to].files[name] = bytes.map { _ in 0 }
      case (2, let bytes?): spread(bytes, as: "\(name) (conflicted copy)")
      case (3, _): replicas[to].files[name] = bytes
      default:
        replicas[to].files[name] = bytes
        pending.remove(at: index)
      }
    }
  }

  /// Loses or damages a file, brings an old one back, or leaves a stray one. Returns what it did.
  func misbehave(_ random: inout SeededRandom) -> String {
    let (name, bytes) = random.pick(everWritten)
    switch random.below(4) {
    case 0 where !name.hasPrefix("espalier-"):
      spread(nil, as: name)
      return "loses \(name)"
    case 1 where truth[name] != nil:
      spread(Array(bytes.dropLast()), as: name)
      return "cuts \(name) off"
    case 2:
      spread(bytes, as: name)
      return "brings \(name) back"
    default:
      spread([1, 2, 3], as: random.pick([".DS_Store", "notes.txt", "0-l0-0-3"]))
      return "leaves a stray file"
    }
  }

  /// Makes all replicas alike, and returns whether any write was on its way.
  @discardableResult
  func deliverAll() -> Bool {
    for replica in replicas { replica.files = truth }
    defer { pending = [] }
    return !pending.isEmpty
  }

  private func spread(_ bytes: [UInt8]?, as name: String) {
    truth[name] = bytes
    pending += replicas.indices.map { ($0, name, bytes) }
  }
}
