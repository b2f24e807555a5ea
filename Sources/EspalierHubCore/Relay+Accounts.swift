import EspalierBase
import EspalierReplication

/// What users do with their own accounts. Each is one commit.
extension Relay {
  /// Lists a signed token at its first use, which makes its user known. It throws if that has been revoked.
  ///
  /// - Parameter issued: When the token was issued, in seconds since 1970, if it says so.
  package func signIn(_ token: TokenRecord, issued: Int64?) throws {
    try writer.commit {
      _ = try writer.lock([token.user])
      let removal = try writer.revocation(hash: hashOfName(token.user))
      guard try writer.revocation(hash: token.hash) == nil,
        issued ?? .max >= removal.map({ $0.time / 1_000 }) ?? .min
      else { throw EspalierError(.unauthorized, "the token was revoked") }
      try writer.add(token)
    }
  }

  package func revokeToken(hash: String, of user: String) throws {
    _ = try writer.commit { try writer.removeTokens(of: user, hashPrefix: hash) }
    didChange([Topic(of: user)])
  }

  /// Deletes the account of a token's user, with their own trees. One that has members needs `force`.
  package func deleteAccount(of user: String, tokenHash: String, force: Bool) throws {
    let users = try HubRemovals.users(aroundAccountOf: user, in: storage)
    let removals = HubRemovals(storage: storage, writer: writer, effects: TreeEffects())
    try writer.commit {
      guard try writer.lock(users, tokenHashes: [tokenHash])[0] != nil else {
        throw EspalierError(.unauthorized, "the token was revoked")
      }
      _ = try removals.removeUser(named: user, for: .deleted, force: force)
      try writer.announce(removals.effects.topics)
    }
    forgetCounts()
    didChange(removals.effects.topics)
  }
}
