import Espalier
import EspalierCommandLine

extension Option {
  fileprivate static let clear: Option = Option(name: "clear", help: "Drop those that it prints")
}

extension Command {
  static let tree: Command = Command(
    name: "tree", summary: "List the trees, remove one's nodes, or sync them",
    details: """
      Users' marks outlive a removed tree, and apply again if its nodes come back.
      After `sync on`, the nodes of --tree travel with the user's syncs. `join` fetches such a tree from a
      store's path or a hub's URL, and resumes if it was cut off. Another user's is named OWNER/NAME.
      """,
    operands: Operands(
      usage: "list | remove NAME | sync on|off | join PEER", count: 1...2,
      offering: .words(["list", "remove", "sync", "join"])), options: Option.ofJoin + [.force],
    example: "espalier tree join laptop.db --db phone.db"
  ) { invocation in
    let arguments = invocation.arguments
    if arguments.operands[0] == "join", arguments.operands.count == 2 {
      return try invocation.join(arguments.operands[1])
    }
    try invocation.refuseOptionsOfJoin()
    switch arguments.operands {
    case ["sync", "on"]:
      try invocation.report(
        origin: invocation.creatingStore { store in
          try ProgressBar.run("Hashing") {
            try invocation.tree(in: store).startSyncing(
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
        throw arguments.misuse("tree needs list, remove NAME, sync on, sync off, or join PEER")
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
      let place = HubHandover.isURL(peer) ? "on the hub at" : "in"
      Terminal.note("the tree is removed from this store only, and stays \(place) \(peer)")
    }
  }

  fileprivate func join(_ peer: String) throws {
    try handOverIfHub(peer)
    let other = try peerStore(.read, at: peer)
    try join(from: peer, asking: other.database.answer) {
      try $0.join(from: other, mode: $1, progress: $2)
    }
  }
}
