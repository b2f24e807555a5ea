#if Hub
  import EspalierCommandLine
  import EspalierHubCore

  extension Option {
    fileprivate static let from: Option = Option(
      name: "from", value: "DB", offering: .files,
      help: "The hub to copy: a file, or a PostgreSQL URL")
    fileprivate static let to: Option = Option(
      name: "to", value: "DB", offering: .files,
      help: "Where to put it: a new file, or a database with no hub in it")
  }

  extension Command {
    static let copy: Command = Command(
      name: "copy",
      summary: "Copy a hub, with its tokens, marks, trees and roles, into an empty one",
      details:
        "It copies all or nothing. Devices keep their tokens, and exchange everything once more.",
      options: [.from, .to], example: "espalier-hub copy --from hub.db --to postgresql:///espalier"
    ) { invocation in
      guard let from = invocation.arguments.value(.from), let to = invocation.arguments.value(.to)
      else {
        throw invocation.arguments.misuse("copy needs --from DB and --to DB")
      }
      try invocation.arguments.refuse([.user, .tree], because: "copy takes the whole hub")
      let source = try invocation.hubStorage(.read, at: from)
      let copy = try invocation.creatingHub(at: to) { try HubCopy(from: source, to: $0) }
      try invocation.printer.figures(
        ["tokens": copy.tokens, "users": copy.users, "marks": copy.marks, "trees": copy.trees],
        separator: ", ")
    }
  }
#endif
