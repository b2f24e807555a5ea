/// A command, declared once for parsing and for help.
struct Command: Sendable {
  struct Operands {
    /// How they read in a usage line.
    let usage: String
    let count: ClosedRange<Int>

    static let none: Operands = Operands(usage: "", count: 0...0)
    static let node: Operands = Operands(usage: "NODE", count: 1...1)
    static let someNodes: Operands = Operands(usage: "NODE...", count: 1...Int.max)
    /// For commands where an option may stand in for the nodes.
    static let nodes: Operands = Operands(usage: "NODE...", count: 0...Int.max)
  }

  let name: String
  let summary: String
  var details: String = ""
  var operands: Operands = .none
  var options: [Option] = []
  let example: String
  let run: @Sendable (Invocation) throws -> Void

  static let groups: [(title: String, commands: [Command])] = [
    (
      "Outline",
      [
        .show, .count, .index, .expand, .collapse, .toggle, .reveal, .select, .deselect, .selected,
        .config,
      ]
    ),
    ("Tree", [.initialize, .importSource, .export, .add, .rename, .setData, .move, .remove]),
    ("Queries", [.get, .children, .ancestors, .descendants, .commonAncestor, .find, .stats]),
    ("Sync", [.sync, .changes, .apply]),
    ("Care", [.check, .tree, .user]),
  ]

  static let all: [Command] = groups.flatMap(\.commands)
}
