#if Hub
  import Espalier
  import EspalierCommandLine
  import EspalierFormats
  import EspalierHubCore

  extension Option {
    fileprivate static let label: Option = Option(
      name: "label", value: "TEXT",
      help: "What a new token is for, such as a device; or which to list")
    fileprivate static let tokenID: Option = Option(
      name: "id", value: "ID", help: "For list and revoke: only the token with this id")
  }

  extension Command {
    static let token: Command = Command(
      name: "token", summary: "Create, list or revoke the tokens that devices sync with",
      details: """
        A token is shown once, and only its hash is stored. A running hub follows at once. --db is the hub's
        file, or its postgresql:// URL.
        """,
      operands: Operands(
        usage: "create USER | list | revoke USER", count: 1...2,
        offering: .words(["create", "list", "revoke"])), options: [.label, .expires, .tokenID],
      example: "espalier-hub token create ana --label phone --db hub.db"
    ) { invocation in
      let arguments = invocation.arguments
      try arguments.refuse([.tree], because: "a token reaches all of its user's trees")
      if arguments.operands[0] != "create" {
        try arguments.refuse([.expires], because: "only a new token is given an end")
      }
      switch (arguments.operands[0], arguments.operands.count) {
      case ("create", 2) where !arguments.has(.tokenID):
        try invocation.createToken(for: arguments.operands[1])
      case ("list", 1): try invocation.listTokens()
      case ("revoke", 2) where !arguments.has(.label):
        try invocation.revokeTokens(of: arguments.operands[1])
      default:
        throw arguments.misuse(
          "token needs create USER [--label TEXT] [--expires TIME], list [--user USER] [--id ID] [--label TEXT], or revoke USER [--id ID]"
        )
      }
    }
  }

  extension TokenRecord {
    fileprivate var end: String? {
      expires.map { Timestamp(millisecondsSince1970: $0).description }
    }
  }

  extension Invocation {
    fileprivate func createToken(for user: String) throws {
      try Limits.checkNames(tree: treeName, user: user)
      let token = try Token.random()
      let now = WallClock.millisecondsSince1970()
      let record = TokenRecord(
        hash: Token.hash(token), user: user, label: arguments.value(.label) ?? "",
        created: now,
        expires: try arguments.duration(.expires).map { now + $0.components.seconds * 1_000 })
      try record.check()
      try creatingHub { try $0.add(record) }
      try printer.line([token]) { json in
        json.add("token", token)
        json.add("id", Token.id(hash: record.hash))
        if let end = record.end { json.add("expires", end) }
      }
    }

    fileprivate func listTokens() throws {
      let id = try tokenID() ?? ""
      func matches(_ option: Option, _ text: String) -> Bool {
        arguments.value(option)?.utf8.elementsEqual(text.utf8) ?? true
      }
      for token in try hubStorage(.read).tokens()
      where token.hash.hasPrefix(id) && matches(.user, token.user) && matches(.label, token.label) {
        let id = Token.id(hash: token.hash)
        let created = Timestamp(millisecondsSince1970: token.created).description
        try printer.line([token.user, id, created, token.label] + [token.end].compactMap { $0 }) {
          json in
          json.add("user", token.user)
          json.add("id", id)
          json.add("created", created)
          json.add("label", token.label)
          if let end = token.end { json.add("expires", end) }
        }
      }
    }

    private func tokenID() throws -> String? {
      let id = arguments.value(.tokenID)
      guard id?.count ?? Token.idLength == Token.idLength else {
        throw arguments.misuse(
          "--id takes the \(Token.idLength) characters that `token list` shows")
      }
      return id
    }

    fileprivate func revokeTokens(of user: String) throws {
      let id = try tokenID()
      let count = try hubStorage(.write).removeTokens(of: user, hashPrefix: id ?? "")
      guard count > 0 else {
        throw Failure(
          "the user \(quoted(user)) has no token\(id.map { " with the id \(quoted($0))" } ?? ""); see `espalier-hub token list`"
        )
      }
      try printer.figures(["revoked": count])
    }
  }
#endif
