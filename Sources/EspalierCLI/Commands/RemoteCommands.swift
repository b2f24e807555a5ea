import Espalier
import EspalierCommandLine

extension Command {
  static let remote: Command = remotes { invocation, action in
    switch action {
    case .add(let peer):
      let named = try Peer(address: Peer.address(of: peer))
      if named.isFolder {
        try invocation.refuseHubOptions()
        return try invocation.addRemote(folder: named)
      }
      _ = try invocation.folder(named)

      let path = try invocation.peerStore(.read, at: peer).database.absolutePath()
      guard try invocation.existingStore()?.database.absolutePath() != path else {
        throw Failure("\(peer) is this store, which can't be its own remote")
      }
      try invocation.addRemote(at: path)
    case .remove(let name):
      let remote = try invocation.remote(named: name)
      let signsOut = invocation.arguments.has(.revoke) || invocation.arguments.has(.deleteAccount)
      if signsOut, Peer.isURL(remote.address) { try HubHandover.run() }
      try invocation.arguments.refuse(
        [.revoke, .deleteAccount], because: "\(remote.address) is no hub")
      try invocation.removeRemote(remote)
    case .trees(let word):
      let peer = try invocation.peer(word)
      let folder = try invocation.folder(peer)
      defer { folder?.notePassedOver() }
      let user = try invocation.userForAsking()
      try invocation.print(
        folder.map { folder in try runToEnd { try await user.offeredTrees(on: folder) } }
          ?? user.offeredTrees(in: invocation.peerStore(.read, at: peer.address)))
    }
  }

  static let status: Command = Command(
    name: "status", summary: "Say for each tree whether your work is safe, without the network",
    details: """
      A line has the tree, your role, the steps that its hub or folder lacks, its conflicts, and when it was last
      synced. A step is one command's edits. With --tree, only that tree is shown.
      """, example: "espalier status"
  ) { invocation in
    let store = try invocation.store(.read)
    let user = store.user(named: invocation.user)
    for status in try invocation.chosenTree == nil
      ? user.treeStatuses() : [invocation.tree(.read).status()]
    {
      try invocation.print(status, conflicts: user.tree(named: status.name).nodes.conflicts().count)
    }
    guard let problem = try user.syncStatus()?.problem else { return }
    Terminal.note("at the last sync: \(problem)")
  }
}

extension Invocation {
  fileprivate func print(_ status: TreeStatus, conflicts: Int) throws {
    let kind =
      status.isSynced
      ? status.role?.rawValue ?? "synced"
      : status.isOtherUsers
        ? "synced by another user" : status.isKeptCopy ? "kept from a deleted tree" : "not synced"
    let progress = [
      "\(status.unsentSteps) unsent", counted(conflicts, "conflict"),
      status.lastSync.map { "last synced \($0)" }
        ?? (status.role == nil ? "never synced" : "synced at an unknown time"),
    ]
    let extras = [status.refusalCode.map { "refused: \($0)" }, status.title].compactMap { $0 }
    try printer.line([status.name, kind] + (status.isSynced ? progress : []) + extras) { json in
      json.add("tree", status.name)
      json.add("role", status.role?.rawValue)
      json.add("unsent", status.unsentSteps)
      json.add("conflicts", conflicts)
      json.add("lastSync", status.lastSync?.description)
      if let title = status.title { json.add("title", title) }
      if let code = status.refusalCode { json.add("refused", code) }
      if !status.isSynced { json.add("synced", json: "false") }
      if status.isKeptCopy { json.add("kept", json: "true") }
    }
  }
}
