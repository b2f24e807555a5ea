import EspalierSystem

/// The few system calls that the library makes. Foundation would double a command's start-up time.
enum Platform {
  struct FileStatus {
    let size: Int
    let isRegular: Bool
    let inode: UInt64
    let permissions: mode_t
    let owner: uid_t
    let group: gid_t
    let modified: Duration

    var isPipe: Bool { permissions & S_IFMT == S_IFIFO }

    /// The permissions that open a copy to nobody new. Another group gets only what everyone has.
    func permissions(forCopyIn other: gid_t) -> mode_t {
      other == group ? permissions : permissions & (0o707 | (permissions & 0o007) << 3)
    }
  }

  /// What the system knows of the file at a path, or nil if nothing is there.
  static func status(of path: String) throws -> FileStatus? {
    var info = stat()
    guard stat(path, &info) == 0 else {
      if errno == ENOENT { return nil }
      throw EspalierError(.storage, "cannot reach \(path): \(String(cString: strerror(errno)))")
    }
    #if canImport(Darwin)
      let time = info.st_mtimespec
    #else
      let time = info.st_mtim
    #endif
    return FileStatus(
      size: Int(info.st_size), isRegular: info.st_mode & S_IFMT == S_IFREG,
      inode: UInt64(info.st_ino), permissions: info.st_mode, owner: info.st_uid, group: info.st_gid,
      modified: .seconds(time.tv_sec) + .nanoseconds(time.tv_nsec))
  }

  /// Whether both the file and its folder, where SQLite keeps side files, may be written to.
  static func isWritable(_ path: String) -> Bool {
    access(path, W_OK) == 0 && access(folder(of: path), W_OK) == 0
  }

  /// Whether another process has the index of a database's log open.
  ///
  /// No connection of this process may have it open, since closing the index would drop its locks.
  static func isLogIndexInUse(beside path: String) throws -> Bool {
    let descriptor = open(path + "-shm", O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { return false }
    defer { close(descriptor) }
    // With a length of 0, it asks about the whole file.
    var lock = flock()
    lock.l_type = Int16(F_WRLCK)
    try require(fcntl(descriptor, F_GETLK, &lock) == 0, toWrite: path)
    return lock.l_type != Int16(F_UNLCK)
  }

  static func move(_ path: String, to target: String) throws {
    try require(rename(path, target) == 0, toWrite: target)
  }

  static func remove(_ path: String) throws {
    try require(unlink(path) == 0 || errno == ENOENT, toWrite: path)
  }

  /// Gives a file another's owner and group, as only root may in every case.
  static func giveIfAllowed(_ path: String, toOwnerOf model: FileStatus) {
    guard chown(path, model.owner, model.group) != 0 else { return }
    _ = chown(path, geteuid(), model.group)
  }

  /// Throws the error of a system call that has just failed.
  static func require(_ succeeded: Bool, toWrite name: String) throws {
    guard !succeeded else { return }
    throw EspalierError(.storage, "cannot write \(name): \(String(cString: strerror(errno)))")
  }

  static func folder(of absolutePath: String) -> String {
    String(absolutePath[...(absolutePath.lastIndex(of: "/") ?? absolutePath.startIndex)])
  }

  /// The path from the root, through any links, which is where SQLite puts its side files.
  static func absolutePath(_ path: String) throws -> String {
    if let resolved = resolve(path) { return resolved }
    if path.utf8.first == UInt8(ascii: "/") { return path }
    guard let folder = resolve(".") else {
      throw EspalierError(.storage, "cannot reach \(path): the current folder is gone")
    }
    return folder + "/" + path
  }

  /// Takes a folder's entries to the disk. A folder that may not be read has to do without.
  static func synchronize(folder: String) throws {
    let descriptor = open(folder, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { return }
    defer { close(descriptor) }
    #if canImport(Darwin)
      // Not every file system has it.
      if fcntl(descriptor, F_FULLFSYNC) == 0 { return }
    #endif
    guard fsync(descriptor) == 0 || errno == EINVAL else {
      throw EspalierError(
        .storage, "cannot write \(folder) to its disk: \(String(cString: strerror(errno)))")
    }
  }

  /// Empties the cache of the drive that holds a file which has just been synced. Apple's SQLite
  /// only orders its writes there, even with `fullfsync`. Elsewhere the sync has done it.
  static func flushDrive(holding absolutePath: String) throws {
    #if canImport(Darwin)
      try synchronize(folder: folder(of: absolutePath))
    #endif
  }

  private static func resolve(_ path: String) -> String? {
    guard let resolved = realpath(path, nil) else { return nil }
    defer { free(resolved) }
    return String(cString: resolved)
  }
}
