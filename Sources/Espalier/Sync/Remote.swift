import EspalierSQLite

/// A peer that a store remembers under a name. A hub's token is never in the store.
public struct Remote: Hashable, Sendable {
  /// What commands call it.
  public let name: String
  /// A hub's URL, or a store's absolute path.
  public let address: String
  /// Whom a hub has said that the token is for.
  public let user: String?
  /// A random value, from which the command line names the file with the token.
  package let salt: String

  /// Makes a remote for ``Store/addRemote(_:)``.
  public init(name: String, address: String, user: String? = nil) {
    self.init(name: name, address: address, user: user, salt: SyncFormat.makeSecret())
  }

  package init(name: String, address: String, user: String?, salt: String) {
    self.name = name
    self.address = address
    self.user = user
    self.salt = salt
  }
}

struct RemoteRepository {
  let connection: Connection

  func all() throws -> [Remote] {
    guard try connection.hasThirdFormat() else { return [] }
    return try connection.all("SELECT name, address, user, salt FROM remote ORDER BY name") {
      Remote(
        name: $0.string(0), address: $0.string(1), user: $0.optionalString(2), salt: $0.string(3))
    }
  }

  func add(_ remote: Remote) throws {
    try Limits.checkIdentifier("the remote's name", bytes: remote.name.utf8.count)
    try Limits.checkIdentifier("the remote's address", bytes: remote.address.utf8.count)
    guard !remote.name.utf8.contains(where: "/:".utf8.contains) else {
      throw EspalierError(
        .invalidInput, "a remote's name has no / or :, which would make it a path or a URL")
    }
    let others = try all()
    if let taken = others.first(where: {
      $0.name.isExactly(remote.name) && !$0.address.isExactly(remote.address)
    }) {
      throw EspalierError(
        .notAllowed,
        "the remote \(quoted(taken.name)) is \(taken.address) already; remove it, or take another name"
      )
    }
    try connection.execute(
      "INSERT OR REPLACE INTO remote (name, address, user, salt) VALUES (?, ?, ?, ?)", remote.name,
      remote.address,
      remote.user, remote.salt)
    guard let user = remote.user,
      try defaultUser() == nil
        || !others.contains(where: { $0.user != nil && !$0.name.isExactly(remote.name) })
    else { return }
    let key = try connection.profiles.findOrCreateUser(named: user)
    try connection.execute(
      "UPDATE user SET is_default = key = ?1 WHERE is_default OR key = ?1", key)
  }

  func remove(named name: String) throws {
    guard let remote = try all().first(where: { $0.name.isExactly(name) }) else {
      throw EspalierError(.nameNotFound, "there is no remote \(quoted(name))")
    }
    try connection.execute("DELETE FROM remote WHERE name = ?", name)
    try connection.execute("DELETE FROM last_sync WHERE peer = ?", remote.address)
  }

  func defaultUser() throws -> String? {
    guard try connection.hasThirdFormat() else { return nil }
    return try connection.first("SELECT name FROM user WHERE is_default") { $0.string(0) }
  }
}

extension RepositoryProvider {
  var remotes: RemoteRepository { RemoteRepository(connection: connection) }
}
