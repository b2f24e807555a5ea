extension Store {
  /// The peers that the store remembers by name, in the order of their names.
  public func remotes() throws -> [Remote] {
    try database.read { try $0.remotes.all() }
  }

  /// Remembers a peer, in the place of one with the same name and address.
  ///
  /// Its user becomes the store's ``defaultUserName()``, unless another remote has given the store one.
  public func addRemote(_ remote: Remote) throws {
    try database.write { try $0.remotes.add(remote) }
  }

  /// Forgets a remote's name. The trees stay, and so does how far their syncs have come.
  public func removeRemote(named name: String) throws {
    try database.write { try $0.remotes.remove(named: name) }
  }

  /// The user whom the command line acts as unless it is told of another, if a remote has given the store one.
  public func defaultUserName() throws -> String? {
    try database.read { try $0.remotes.defaultUser() }
  }
}
