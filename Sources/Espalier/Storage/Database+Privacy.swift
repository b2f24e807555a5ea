import EspalierSystem

extension Database {
  /// Makes the store no more open to other accounts than a file or a folder, or with nil, than a hub.
  ///
  /// Another account's store stays as it is, and so does one on a disk without permissions.
  func limitPermissions(toThoseOf source: String?) throws {
    let status = try source.flatMap(Platform.status)
    // A pipe's permissions say nothing about what comes through it.
    guard status?.isPipe != true else { return }
    guard let own = try Platform.status(of: file.path) else { return }
    _ = try limitPermissions(to: status?.permissions(forCopyIn: own.group) ?? 0)
  }

  /// Takes all rights to the store's files from everyone but their owner.
  package func restrictToOwner() throws {
    guard try !limitPermissions(to: 0) else { return }
    throw EspalierError(
      .storage,
      "others can open \(file.name), and its mode cannot be changed; run this as the file's owner, or give the file to this account"
    )
  }

  /// Takes from the group and from others what is not allowed, or returns false if this account may not.
  ///
  /// The store's own file comes first, since SQLite gives its mode to any side file that it makes later.
  private func limitPermissions(to allowed: mode_t) throws -> Bool {
    let excess = 0o077 & ~allowed
    for path in [file.path] + PendingFile.sideSuffixes.map({ file.path + $0 }) {
      guard let mode = try Platform.status(of: path)?.permissions, mode & excess != 0,
        chmod(path, mode & 0o777 & ~excess) != 0, errno != ENOENT
      else { continue }
      try Platform.require(errno == EPERM, toWrite: file.name)
      return false
    }
    return true
  }
}
