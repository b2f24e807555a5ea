import Dispatch
import EspalierSystem

/// A database that is written under another name beside its place, and appears there whole or not
/// at all.
package struct PendingFile: Sendable {
  static let sideSuffixes: [String] = ["-wal", "-shm", "-journal"]

  let path: String
  private let target: String
  private let name: String

  /// Creates the file, empty. `target` is absolute, and `name` is for messages.
  init(target: String, name: String, permissions: mode_t) throws {
    self.target = target
    self.name = name
    // A file's name has at most 255 bytes, and the side files add to it.
    let folder = Platform.folder(of: target)
    let stem = target.utf8.count - folder.utf8.count < 220 ? target : folder + "espalier"
    path = "\(stem).partial-\(UInt32.random(in: 0...UInt32.max))"
    let descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions)
    try require(descriptor >= 0 && close(descriptor) == 0)
  }

  /// Opens the file to the accounts that all of some files are open to. A disk without permissions refuses that.
  func takePermissions(of files: [Platform.FileStatus?]) throws {
    guard let own = try Platform.status(of: path) else { return }
    let shared = files.reduce(0o066 as mode_t) {
      $0 & ($1?.permissions(forCopyIn: own.group) ?? $0)
    }
    try require(chmod(path, 0o600 | shared) == 0 || errno == EPERM || errno == ENOTSUP)
  }

  /// The suffix of a file that is in the way. A log that is left from another database would be
  /// replayed into this one.
  static func obstacle(at target: String) throws -> String? {
    try ["", "-wal", "-journal"].first { try Platform.status(of: target + $0) != nil }
  }

  /// Runs `body`, which must close the database, and meanwhile syncs the file now and then on another thread.
  /// The commit's own sync then has little left to wait for.
  func syncingMeanwhile<Value>(_ body: () throws -> Value) throws -> Value {
    let descriptor = open(path, O_WRONLY | O_CLOEXEC)
    try require(descriptor >= 0)
    defer { close(descriptor) }
    let queue = DispatchQueue(label: "Espalier.PendingFile")
    let failure = Locked<Int32?>(nil)
    let timer = DispatchSource.makeTimerSource(queue: queue)
    timer.setEventHandler {
      if fsync(descriptor) != 0 { failure.withLock { [errno] in $0 = errno } }
    }
    timer.schedule(deadline: .now() + 0.25, repeating: 0.25)
    timer.resume()
    let result = Result(catching: body)
    queue.sync { timer.cancel() }
    let value = try result.get()
    // A system may report a failed write only once.
    if let code = failure.withLock({ $0 }) {
      errno = code
      try require(false)
    }
    return value
  }

  /// Gives the file its final name, or returns false if that has been taken meanwhile. It must be closed.
  func publish() throws -> Bool {
    guard try Self.obstacle(at: target) == nil else { return false }
    // Unlike a rename, a link spares a file that appears just now. Some disks have no links.
    if link(path, target) == 0 {
      try require(unlink(path) == 0)
    } else {
      guard errno != EEXIST else { return false }
      try require(rename(path, target) == 0)
    }
    try Platform.synchronize(folder: Platform.folder(of: target))
    return true
  }

  /// Removes whatever is left under the other name. Any thread may call it.
  package func discard() {
    for suffix in [""] + Self.sideSuffixes { unlink(path + suffix) }
  }

  private func require(_ succeeded: Bool) throws {
    try Platform.require(succeeded, toWrite: name)
  }
}
