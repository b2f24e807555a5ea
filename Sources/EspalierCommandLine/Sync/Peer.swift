import Espalier
import EspalierSystem

/// The hub, folder or store that a command is to talk to.
package struct Peer {
  /// A hub's URL, a folder's absolute path with a last slash, or a store's path.
  package let address: String
  /// The store's remote with that address, if it has one.
  package let remote: Remote?

  package init(address: String, remote: Remote? = nil) {
    self.address = address
    self.remote = remote
  }

  package var isHub: Bool { Self.isURL(address) }

  package var isFolder: Bool { !isHub && address.utf8.last == UInt8(ascii: "/") }

  /// The address of what lies at a path.
  package static func address(of path: String) throws -> String {
    var status = stat()
    let isFolder =
      path.utf8.last == UInt8(ascii: "/")
      || stat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFDIR
    return try isFolder && !isURL(path) ? DirectoryStorage(path: path).name : path
  }

  package static func isURL(_ text: String) -> Bool {
    text.drop(while: \.isLetter).hasPrefix("://")
  }
}

extension Invocation {
  /// Finds the peer that a word stands for: a remote's name, a URL or a path, or with nil the store's one remote.
  /// The command then acts as that remote's user, unless it is given another.
  package func peer(_ word: String?) throws -> Peer {
    let store = try existingStore()
    let remotes = try store?.remotes() ?? []
    let remote = try word.map { try find($0, among: remotes) } ?? only(of: remotes)
    if let word, remote == nil, !remotes.isEmpty, !word.utf8.contains(where: "/.".utf8.contains),
      access(word, F_OK) != 0
    {
      throw Failure(
        "there is no remote or store \(quoted(word)); the remotes are \(listed(remotes.map(\.name))), and `espalier folder init PATH` makes a folder"
      )
    }
    if let user = remote?.user { defaults.user = user }
    try useOwnTreeName(in: store)
    return try Peer(address: remote?.address ?? Peer.address(of: word ?? ""), remote: remote)
  }

  package func remote(named name: String) throws -> Remote {
    let remotes = try store(.read).remotes()
    guard let remote = remotes.first(where: { $0.name.isExactly(name) }) else {
      throw Failure("there is no remote \(quoted(name)); see `espalier remote list`")
    }
    return remote
  }

  /// Refuses the options of a hub for a peer that is none.
  package func refuseHubOptions() throws {
    guard Option.hubOptions.contains(where: arguments.has) else { return }
    throw arguments.misuse(
      "--token-file, --allow-http and --ca-file are for a hub, whose URL starts with https:// or http://"
    )
  }

  private func find(_ word: String, among remotes: [Remote]) throws -> Remote? {
    let url =
      Peer.isURL(word)
      ? String(word.reversed().drop { $0 == "/" }.reversed()) : try Peer.address(of: word)
    let atAddress = remotes.filter { $0.address.isExactly(url) }
    return remotes.first { $0.name.isExactly(word) } ?? atAddress.first { $0.user == user }
      ?? atAddress.first
  }

  private func only(of remotes: [Remote]) throws -> Remote? {
    guard remotes.count != 1 else { return remotes[0] }
    throw arguments.misuse(
      remotes.isEmpty
        ? "\(storePath) has no remote, so name the peer, or remember one with `espalier remote add PEER`"
        : "\(storePath) has several remotes, so name one of \(listed(remotes.map(\.name)))")
  }
}
