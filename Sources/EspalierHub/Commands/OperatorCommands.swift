#if Hub
  import Espalier
  import EspalierCommandLine
  import EspalierHubCore

  extension Command {
    static let user: Command = Command(
      name: "user", summary: "List the hub's users, or remove one",
      details:
        """
        A user is removed with their tokens, marks, roles and own trees. Their devices keep what they have.
        The owner of a tree that has members is removed only with --force.
        """,
      operands: Operands(
        usage: "list | remove USER", count: 1...2, offering: .words(["list", "remove"])),
      options: [.force], example: "espalier-hub user remove ana --db hub.db"
    ) { invocation in
      let operands = invocation.arguments.operands
      let force = invocation.arguments.has(.force)
      switch (operands[0], operands.count) {
      case ("list", 1) where !force:
        let storage = try invocation.hubStorage(.read)
        let names = try Set(
          (storage.userNames() + storage.tokens().map(\.user)).map { ExactText($0) })
        for name in names.sorted() {
          try invocation.printer.text(name.text, key: "user")
        }
      case ("remove", 2):
        try invocation.arguments.refuse([.tree], because: "a user is removed from all trees")
        guard try invocation.hubStorage(.write).remove(user: operands[1], force: force) else {
          throw Failure("there is no user \(quoted(operands[1])); see `espalier-hub user list`")
        }
        try invocation.printer.removal(of: operands[1])
      default: throw invocation.arguments.misuse("user needs list, or remove USER [--force]")
      }
    }

    /// An operator's commands for trees, beside the client's.
    static let tree: Command = Command(
      name: "tree",
      summary: "List or remove the hub's synced trees, or as a client join, leave or delete one",
      details:
        "A tree that has members is removed only with --force. Devices keep their copies, as plain trees.",
      operands: Operands(
        usage: "list | remove OWNER/NAME | join|leave|delete [URL]", count: 1...2,
        offering: .words(["list", "remove", "join", "leave", "delete"])),
      options: Option.ofJoin + Option.hubOptions + [.force],
      example: "espalier-hub tree remove ana/main --db hub.db"
    ) { invocation in
      let operands = invocation.arguments.operands
      let force = invocation.arguments.has(.force)
      try invocation.checkTreeOptions()
      switch (operands[0], operands.count) {
      case ("join", _), ("leave", _), ("delete", _): try treeOnHub.run(invocation)
      case ("list", 1) where !force:
        let storage = try invocation.hubStorage(.read)
        for owner in try storage.userNames() {
          for name in try storage.read(treesOf: owner, { try $0.trees().map(\.name) }) {
            try invocation.printer.text("\(owner)/\(name)", key: "tree")
          }
        }
      case ("remove", 2):
        // An owner's name may have a slash, and a tree's may not.
        let text = operands[1].utf8
        let slash = text.lastIndex(of: UInt8(ascii: "/")) ?? text.startIndex
        let address = TreeAddress(
          owner: String(decoding: text[..<slash], as: UTF8.self),
          name: String(decoding: text[slash...].dropFirst(), as: UTF8.self))
        guard !address.owner.text.isEmpty,
          try invocation.hubStorage(.write).remove(treeAt: address, force: force)
        else {
          throw Failure("there is no tree \(quoted(operands[1])); see `espalier-hub tree list`")
        }
        try invocation.printer.removal(of: operands[1])
      default:
        throw invocation.arguments.misuse(
          "tree needs list, remove OWNER/NAME [--force], join, leave or delete")
      }
    }
  }
#endif
