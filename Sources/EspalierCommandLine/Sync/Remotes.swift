import Espalier

extension Option {
  package static let remoteName: Option = Option(
    name: "name", value: "NAME", help: "For add: what to call it (origin)")
  package static let revoke: Option = Option(
    name: "revoke", help: "For remove: have the hub revoke the token too")
  package static let deleteAccount: Option = Option(
    name: "delete-account", help: "For remove: delete your account on the hub, with your own trees")
}

/// What `remote` is asked to do.
package enum RemoteAction {
  case add(String)
  case remove(String)
  case trees(String?)
}

extension Command {
  /// Declares `remote`, which both programs have: `espalier` hands what needs a hub over to `espalier-hub`.
  package static func remotes(_ run: @escaping @Sendable (Invocation, RemoteAction) throws -> Void)
    -> Command
  {
    Command(
      name: "remote",
      summary: "Remember a hub, a folder or a store by name, or list the trees there",
      details: """
        A remote's name stands for its PEER in any command, and a store's only remote may be left out.
        A hub says whose the token is, and the store's commands then act as that user. A token or a key is
        saved under $XDG_CONFIG_HOME, and never in the store. To give a remote a new one, add it again.
        """,
      operands: Operands(
        usage: "add PEER | list | remove NAME | trees [PEER]", count: 1...2,
        offering: .words(["add", "list", "remove", "trees"])),
      options: [.remoteName, .revoke, .deleteAccount, .force, .keyFile] + Option.hubOptions,
      example: "\(ThisProcess.name) remote add https://hub.example.org --token-file token"
    ) { invocation in
      let arguments = invocation.arguments
      let word = arguments.operands.dropFirst().first
      if arguments.operands[0] != "add" {
        try arguments.refuse([.remoteName], because: "only add gives a name")
      }
      if arguments.operands[0] != "remove" {
        try arguments.refuse([.revoke, .deleteAccount], because: "only remove signs out")
      }
      if !arguments.has(.deleteAccount) {
        try arguments.refuse([.force], because: "that drops nothing")
      }
      switch (arguments.operands[0], word) {
      case ("add", let peer?): try run(invocation, .add(peer))
      case ("list", nil): try invocation.listRemotes()
      case ("remove", let name?): try run(invocation, .remove(name))
      case ("trees", let peer): try run(invocation, .trees(peer))
      default: throw arguments.misuse("remote needs add PEER, list, remove NAME, or trees [PEER]")
      }
    }
  }
}

extension Invocation {
  /// Remembers a peer in the store, which is created if need be. One that it has already keeps its name.
  package func addRemote(at address: String, user: String? = nil, credentials: Credentials? = nil)
    throws
  {
    let remotes = try existingStore()?.remotes() ?? []
    let former = remotes.first { $0.address.isExactly(address) && $0.user == user }
    let free = (1...).lazy.map { $0 == 1 ? "origin" : "origin\($0)" }.first { name in
      !remotes.contains { $0.name == name }
    }
    let name = arguments.value(.remoteName) ?? former?.name ?? free ?? "origin"
    let replaced = remotes.filter { $0 != former && $0.name.isExactly(name) }
    // With the same salt, a watch that is running finds the new token.
    let remote = Remote(
      name: name, address: address, user: user, salt: former?.salt ?? SyncFormat.makeSecret())

    try credentials?.save(for: remote)
    do {
      try creatingStore { store in
        try store.database.limitAccess(toThatOf: credentials == nil ? address : nil)
        try store.addRemote(remote)
        if let former, !former.name.isExactly(name) { try store.removeRemote(named: former.name) }
      }
    } catch {
      if former == nil { try Credentials.remove(of: remote) }
      throw error
    }
    try (replaced + (credentials == nil ? [remote] : [])).forEach(Credentials.remove)
    try print(remote)
    try noteUserChange(from: self.user)
  }

  package func removeRemote(_ remote: Remote) throws {
    try store(.write).removeRemote(named: remote.name)
    try Credentials.remove(of: remote)
    try printer.removal(of: remote.name)
  }

  package func print(_ offers: [OfferedTree]) throws {
    for offer in offers {
      let cells = [
        offer.name, offer.role?.rawValue ?? "", offer.isJoined ? "joined" : "not joined",
        offer.title ?? "",
      ]
      try printer.line(cells) { json in
        json.add("tree", offer.name)
        json.add("title", offer.title)
        json.add("role", offer.role?.rawValue)
        json.add("joined", json: "\(offer.isJoined)")
      }
    }
  }

  fileprivate func listRemotes() throws {
    try store(.read).remotes().forEach(print)
  }

  private func print(_ remote: Remote) throws {
    try printer.line([remote.name, remote.address] + [remote.user].compactMap { $0 }) { json in
      json.add("name", remote.name)
      json.add("peer", remote.address)
      json.add("user", remote.user)
    }
  }

  /// Says so if the store's commands now act as another user than one who has marks or trees in it.
  private func noteUserChange(from former: String) throws {
    let store = try store(.read)
    guard givenUser == nil, let user = try store.defaultUserName(), !user.isExactly(former),
      try store.userNames().contains(where: former.isExactly)
    else { return }
    Terminal.note(
      "commands on \(storePath) now act as \(quoted(user)); what \(quoted(former)) has opened, ticked and synced here stays theirs, with --user \(shellWord(former))"
    )
  }
}
