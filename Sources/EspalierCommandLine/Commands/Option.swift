/// An option of one command, or of all commands.
package struct Option: Sendable {
  package let name: String
  /// What its value is called in help, or nil for a switch.
  let value: String?
  package let help: String
  let candidates: Candidates
  /// Whether it may be given several values. Any other option is refused a second one.
  let repeats: Bool

  package init(
    name: String, value: String? = nil, offering candidates: Candidates = .nothing,
    repeats: Bool = false, help: String
  ) {
    self.name = name
    self.value = value
    self.candidates = candidates
    self.repeats = repeats
    self.help = help
  }

  package static let db: Option = Option(
    name: "db", value: "PATH", offering: .files, help: "The store ($ESPALIER_DB, or espalier.db)")
  package static let user: Option = Option(
    name: "user", value: "NAME",
    help: "Whose flags to use ($ESPALIER_USER, the user of the store's remote, or default)")
  package static let tree: Option = Option(
    name: "tree", value: "NAME", help: "Which tree of the store ($ESPALIER_TREE, or main)")
  package static let json: Option = Option(name: "json", help: "Print one JSON object per line")
  package static let help: Option = Option(name: "help", help: "Show help, with an example")
  package static let version: Option = Option(name: "version", help: "Show the version")

  package static let global: [Option] = [db, user, tree, json, help, version]

  package static let watch: Option = Option(name: "watch", help: "Keep syncing, until interrupted")
  package static let force: Option = Option(
    name: "force", help: "Go ahead even if that drops the only copy of something")
  package static let expires: Option = Option(
    name: "expires", value: "TIME", help: "How long it lasts, such as 12h or 30d")
  package static let root: Option = Option(
    name: "root", value: "NODE", help: "Use the outline whose level 1 is this node's children")
  package static let view: Option = Option(
    name: "view", value: "NAME", help: "Use a view that `espalier view add` has made")
}
