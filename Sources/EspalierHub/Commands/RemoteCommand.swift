import Espalier
import EspalierCommandLine
import EspalierHTTP

extension Command {
  /// What `espalier remote` hands over to.
  static let remoteHub: Command = remotes { invocation, action in
    switch action {
    case .add(let address):
      let url = try invocation.hubURL(address)
      let credentials = try invocation.credentials(for: Peer(address: address))
      let hub = try HubClient(url: url, credentials: credentials)
      let user = try runToEnd { try await hub.account() }.user
      if let given = invocation.givenUser, !given.isExactly(user) {
        throw Failure(
          "the token is for the user \(quoted(user)), not \(quoted(given)); leave out --user and $ESPALIER_USER, or use a token of \(quoted(given))"
        )
      }
      try invocation.addRemote(at: hub.name, user: user, credentials: credentials)
    case .remove(let name):
      let remote = try invocation.remote(named: name)
      if invocation.arguments.has(.revoke) || invocation.arguments.has(.deleteAccount) {
        try invocation.signOut(of: remote)
      }
      try invocation.removeRemote(remote)
    case .trees(let word):
      let hub = try invocation.hub(word)
      let user = try invocation.userForAsking()
      try invocation.print(runToEnd { try await user.offeredTrees(on: hub) })
    }
  }
}

extension Invocation {
  /// Revokes a remote's token or deletes its account, and never those of another user.
  fileprivate func signOut(of remote: Remote) throws {
    let hub = try hub(remote.name)
    let given = try credentials(for: Peer(address: remote.address, remote: remote)).token
    if try given != Credentials(of: remote)?.token {
      let holder = try runToEnd { try await hub.account() }.user
      guard holder.isExactly(remote.user ?? user) else {
        throw Failure(
          "the token is for the user \(quoted(holder)), but the remote for \(quoted(remote.user ?? user)); use a token of theirs"
        )
      }
    }
    guard arguments.has(.deleteAccount) else { return try runToEnd { try await hub.revokeToken() } }
    let account = try store(.write).user(named: remote.user ?? user)
    try runToEnd { try await hub.deleteAccount(force: arguments.has(.force)) }
    let kept = try account.keepTrees(of: hub)
    let rest = kept.isEmpty ? "" : "; this store keeps \(listed(kept)), which it no longer syncs"
    Terminal.note("deleted the account of \(quoted(account.name))\(rest)")
  }
}
