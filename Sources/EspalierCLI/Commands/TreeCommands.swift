import Espalier
import EspalierCommandLine

extension Option {
  fileprivate static let clear: Option = Option(name: "clear", help: "Drop those that it prints")
}

extension Command {
  static let tree: Command = Command(
    name: "tree", summary: "List the trees, or title, sync, join, leave, remove or delete one",
    details: """
      Users' marks outlive a removed tree, and apply again if its nodes come back.
      After `sync on`, the nodes of --tree travel with the user's syncs. `join` fetches such a tree from a
      store, a folder or a hub, and resumes if it was cut off. Another user's is named OWNER/NAME.
      `remove` is for this store alone. `delete` deletes --tree on a hub or in a folder, and `leave` gives up
      your role in it. Both remove the copy here, but keep it as a plain tree if it has unsent work.
      """,
    operands: Operands(
      usage: "list | title [TEXT] | remove NAME | sync on|off | join|leave|delete [PEER]",
      count: 1...2,
      offering: .words(["list", "title", "remove", "sync", "join", "leave", "delete"])),
    options: Option.ofJoin + Option.hubOptions + [.keyFile, .force],
    example: "espalier tree join laptop.db --db phone.db"
  ) { invocation in
    let arguments = invocation.arguments
    let word = arguments.operands.dropFirst().first
    try invocation.checkTreeOptions()
    switch arguments.operands {
    case _ where arguments.operands[0] == "join": try invocation.join(word)
    case _ where arguments.operands[0] == "title": try invocation.title(word)
    case _ where ["leave", "delete"].contains(arguments.operands[0]):
      let peer = try invocation.peer(word)
      if let folder = try invocation.folder(peer) {
        return try invocation.end(on: folder, isLeaving: arguments.operands[0] == "leave")
      }
      throw Failure(
        "\(peer.address) is a store, and only a hub has members; `espalier tree remove NAME` removes a tree from one store"
      )
    case ["sync", "on"]:
      try invocation.report(
        origin: invocation.creatingStore { store in
          try ProgressBar.run("Hashing") {
            try invocation.intendedTree(in: store).startSyncing(
              force: arguments.has(.force), progress: $0)
          }
        })
    case ["sync", "off"]:
      let store = try invocation.store(.write)
      if try !invocation.tree(in: store).nodes.hasUnfinishedJoin() {
        try invocation.refuseMissingTree(in: store)
      }
      try invocation.tree(in: store).nodes.stopSyncing(force: arguments.has(.force))
      try invocation.printer.text(
        invocation.treeName + (invocation.printer.usesJSON ? "" : " is not synced"), key: "tree")
    default:
      guard
        try invocation.listOrRemove(
          list: { try $0.treeNames() }, remove: invocation.removeTree)
      else {
        throw arguments.misuse(
          "tree needs list, title [TEXT], remove NAME, sync on, sync off, join, leave or delete")
      }
    }
  }

  static let conflicts: Command = Command(
    name: "conflicts", summary: "List what merges of a synced tree have decided",
    details: """
      The kinds are lost, for a value that another edit replaced; kept, for a removed node that holds newer
      work; and orphan, cycle and depth, for a node that was put further up. The list stays on this device.
      A line is the kind, the id and the cause, and then, where the authors are known, the name and who did what.
      """, options: [.clear], example: "espalier conflicts --clear"
  ) { invocation in
    let clears = invocation.arguments.has(.clear)
    let tree = try invocation.tree(clears ? .write : .read).nodes
    for conflict in try clears ? tree.clearConflicts() : tree.conflicts() {
      try invocation.printer.conflict(conflict)
    }
  }

  static let share: Command = sharing { _ in try HubHandover.run() }
}

extension Invocation {
  fileprivate func removeTree(from store: Store, named name: String) throws {
    for peer in try store.removeTree(named: name, force: arguments.has(.force)) {
      let place = Peer.isURL(peer) ? "on the hub at" : "in"
      Terminal.note("the tree is removed from this store only, and stays \(place) \(peer)")
    }
  }

  fileprivate func title(_ text: String?) throws {
    let tree = try knownTree(text == nil ? .read : .write)
    try text.map(tree.setTitle)
    let title = try tree.nodes.title()
    try printer.line([title ?? ""]) { json in
      json.add("tree", treeName)
      json.add("title", title)
    }
  }

  fileprivate func join(_ word: String?) throws {
    let peer = try peer(word)
    let folder = try folder(peer)
    let path = peer.address

    try arguments.refuse(
      [.joinInvitation], because: "only a hub has invitations")
    defer { folder?.notePassedOver() }
    // Who may list an encrypted folder says nothing of who may read the tree.
    if let folder { return try join(from: folder, at: folder.isEncrypted ? nil : path) }

    let other = try peerStore(.read, at: path)
    guard !arguments.has(.joinAll) else {
      return try joinAll(from: path) {
        try $0.offeredTrees(in: other)
      } _: {

        try $0.joinAll(from: other)
      }
    }
    try join(from: path, asking: other.database.answer) {
      try $0.join(from: other, mode: $1, progress: $2)
    }
  }
}
