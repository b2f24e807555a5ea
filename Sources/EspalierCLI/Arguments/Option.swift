/// An option. A name takes a value in every command that has it, or in none, so that options can
/// stand before the command.
struct Option {
  let name: String
  /// What its value is called in help, or nil for a switch.
  var value: String?
  let help: String

  static let db: Option = Option(
    name: "db", value: "PATH", help: "The store ($ESPALIER_DB, or espalier.db)")
  static let user: Option = Option(
    name: "user", value: "NAME", help: "Whose flags to use ($ESPALIER_USER, or default)")
  static let tree: Option = Option(
    name: "tree", value: "NAME", help: "Which tree of the store ($ESPALIER_TREE, or main)")
  static let json: Option = Option(name: "json", help: "Print one JSON object per line")
  static let help: Option = Option(name: "help", help: "Show help, with an example")
  static let version: Option = Option(name: "version", help: "Show the version")

  static let global: [Option] = [db, user, tree, json, help, version]

  static let root: Option = Option(
    name: "root", value: "NODE", help: "Use the outline whose level 1 is this node's children")
}
