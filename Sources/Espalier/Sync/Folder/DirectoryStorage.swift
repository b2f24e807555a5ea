import EspalierSystem

/// A folder on a disk as a ``FolderStorage``. Its subfolders are left alone.
public struct DirectoryStorage: FolderStorage {
  private static let draftPrefix: String = ".espalier-draft-"
  /// The age at which a draft is taken for that of a write which was cut off.
  private static let draftLife: Duration = .seconds(600)

  /// The folder's absolute path, with a last slash.
  public let name: String

  /// Takes a folder's path. The folder need not be there yet.
  public init(path: String) throws {
    let absolute = try Platform.absolutePath(path)
    name = absolute.utf8.last == UInt8(ascii: "/") ? absolute : absolute + "/"
  }

  /// Its files, which are none while the folder is not there. It deletes what a write that was cut off has left.
  public func list() throws -> [FolderFile] {
    guard let folder = opendir(name) else {
      guard errno == ENOENT else { throw failure(toRead: name) }
      return []
    }
    defer { closedir(folder) }
    var files: [FolderFile] = []
    while true {
      errno = 0
      guard let entry = readdir(folder) else { break }
      let file = withUnsafePointer(to: &entry.pointee.d_name) {
        String(cString: UnsafeRawPointer($0).assumingMemoryBound(to: CChar.self))
      }
      // A foreign link that leads nowhere must not block the rest.
      guard let status = try? Platform.status(of: name + file), status.isRegular else { continue }
      if !file.hasPrefix(Self.draftPrefix) {
        files.append(FolderFile(name: file, size: status.size))
      } else if status.modified + Self.draftLife < .milliseconds(WallClock.millisecondsSince1970())
      {
        try Platform.remove(name + file)
      }
    }
    guard errno == 0 else { throw failure(toRead: name) }
    return files
  }

  /// A file's bytes, or nil if it is gone.
  public func get(_ file: String) throws -> [UInt8]? {
    let descriptor = open(name + file, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
    guard descriptor >= 0 else {
      guard errno == ENOENT else { throw failure(toRead: name + file) }
      return nil
    }
    defer { close(descriptor) }
    let size = Int(lseek(descriptor, 0, SEEK_END))
    guard size >= 0 else { throw failure(toRead: name + file) }
    try Limits.check("the file", bytes: size, limit: FolderFile.largest)
    var bytes = [UInt8](repeating: 0, count: size)
    var done = 0
    while done < size {
      let count = bytes[done...].withUnsafeMutableBytes {
        pread(descriptor, $0.baseAddress, $0.count, off_t(done))
      }
      guard count >= 0 || errno == EINTR else { throw failure(toRead: name + file) }
      guard count != 0 else { return nil }
      done += max(count, 0)
    }
    return bytes
  }

  /// Writes a hidden draft, and renames that once it is on the disk. The file is as open to others as the folder is.
  public func put(_ bytes: [UInt8], as file: String) throws {
    // Only a marker makes the folder, so that a disk which has gone away is not stood in for.
    if file.hasPrefix("espalier-"), try Platform.status(of: name) == nil {
      try Platform.require(mkdir(name, 0o700) == 0, toWrite: name)
    }
    let draft = name + Self.draftPrefix + SyncFormat.makeSecret()
    let permissions = try Platform.status(of: name)?.permissions ?? 0o600
    let descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions & 0o666)
    try Platform.require(descriptor >= 0, toWrite: name + file)
    defer {
      close(descriptor)
      unlink(draft)
    }
    var done = 0
    while done < bytes.count {
      let count = bytes[done...].withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
      try Platform.require(count >= 0 || errno == EINTR, toWrite: name + file)
      done += max(count, 0)
    }
    try Platform.require(fsync(descriptor) == 0, toWrite: name + file)
    try Platform.move(draft, to: name + file)
    try Platform.synchronize(folder: name)
  }

  /// Deletes a file, if it is there.
  public func delete(_ file: String) throws {
    try Platform.remove(name + file)
  }

  private func failure(toRead path: String) -> EspalierError {
    EspalierError(.unreachable, "cannot read \(path): \(String(cString: strerror(errno)))")
  }
}

extension SyncFolder {
  /// Makes a peer of a folder on a disk. It reads nothing yet.
  ///
  /// - Parameters:
  ///   - path: The folder's path.
  ///   - key: The key of an encrypted folder.
  public init(path: String, key: (any FolderSeal)? = nil) throws {
    try self.init(DirectoryStorage(path: path), key: key)
  }
}
