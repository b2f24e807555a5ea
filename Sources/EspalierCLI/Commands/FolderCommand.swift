import Espalier
import EspalierCommandLine
import EspalierEncryption
import EspalierFormats

extension Option {
  fileprivate static let encrypt: Option = Option(
    name: "encrypt", help: "Seal all that goes there, and print the new key, once")
}

extension Command {
  static let folder: Command = Command(
    name: "folder", summary: "Make a folder that your devices sync through, with no server",
    details: """
      Make it on one device, inside something like Dropbox, iCloud Drive or Syncthing, and then name it as
      the PEER of `sync`, `remote add` and `tree join` on each. Never put a store itself there. With
      --key-file, the folder is encrypted with a key that you have already.
      """,
    operands: Operands(usage: "init PATH", count: 2...2, offering: .words(["init"])),
    options: [.encrypt, .keyFile],
    example: "espalier folder init ~/Dropbox/outlines --encrypt > key"
  ) { invocation in
    let arguments = invocation.arguments
    guard arguments.operands[0] == "init" else { throw arguments.misuse("folder needs init PATH") }
    let isNewKey = arguments.has(.encrypt) && !arguments.has(.keyFile)
    let key = try isNewKey ? FolderKey() : invocation.folderKey(saved: nil)
    let folder = try SyncFolder(path: arguments.operands[1], key: key)
    try invocation.requireEmpty(folder)
    // The key is out before anything is sealed with it.
    if isNewKey, let key {
      try invocation.printer.text(key.text, key: "key")
      try invocation.output.flush()
    }
    try runToEnd { _ = try await folder.create() }
    guard !isNewKey else {
      return Terminal.note(
        "keep that key safe, since it is not shown again, and nothing in the folder can be read without it"
      )
    }
    try invocation.printer.text(
      invocation.printer.usesJSON
        ? folder.name : "\(folder.name) is \(key == nil ? "a" : "an encrypted") sync folder",
      key: "folder")
  }
}

extension Invocation {
  /// The folder that a peer is, if it is one. A hub has the command handed over.
  func folder(_ peer: Peer) throws -> SyncFolder? {
    guard peer.isFolder else {
      try arguments.refuse([.keyFile], because: "only a folder has a key")
      if peer.isHub { try HubHandover.run() }
      try refuseHubOptions()
      return nil
    }
    try refuseHubOptions()
    return try SyncFolder(path: peer.address, key: folderKey(saved: peer.remote))
  }

  /// Remembers a folder with its key. The store's commands then act as the folder's user.
  func addRemote(folder peer: Peer) throws {
    let key = try folderKey(saved: nil)
    let folder = try SyncFolder(path: peer.address, key: key)
    let owner = try runToEnd { try await folder.owner() }
    if let owner, let givenUser, !owner.isExactly(givenUser) {
      throw Failure(
        "the folder belongs to the user \(quoted(owner)), and not to \(quoted(givenUser)); people share through a hub"
      )
    }
    let other = owner.flatMap { $0.isExactly(user) ? nil : $0 }
    let former = try existingStore()?.remotes().first { $0.address.isExactly(folder.name) }
    try addRemote(
      at: folder.name, user: other ?? former?.user ?? givenUser,
      credentials: key.map { Credentials(token: $0.text) })
  }

  /// The key from `--key-file`, or else the one that was saved for a remote, or else the environment's.
  fileprivate func folderKey(saved remote: Remote?) throws -> FolderKey? {
    let text =
      try arguments.value(.keyFile).map {
        try UnicodeInput.text(path: $0 == "-" ? nil : $0, limit: .token)
      }
      ?? remote.flatMap(Credentials.init(of:))?.token ?? ThisProcess.environment("ESPALIER_KEY")
    // It may be the line that `folder init --json` has printed.
    let parts = text?.split(separator: "\"") ?? []
    return try text.map {
      try FolderKey(text: parts.count == 5 && parts[1] == "key" ? String(parts[3]) : $0)
    }
  }

  /// Refuses a folder with files, since they may be a sync folder's whose marker has yet to arrive.
  fileprivate func requireEmpty(_ folder: SyncFolder) throws {
    let names = try DirectoryStorage(path: folder.name).list().map(\.name).filter {
      !$0.hasPrefix(".")
    }
    guard let first = names.min() else { return }
    throw Failure(
      names.contains { $0.hasPrefix("espalier-1-") }
        ? "\(folder.name) is a sync folder already; `espalier remote add` remembers it"
        : "\(folder.name) has other files, such as \(quoted(first)); name a new folder, or an empty one"
    )
  }
}
