/// The help pages, drawn from the commands' declarations.
enum Help {
  static func overview(of program: Program) -> String {
    let groups = program.groups.map { group in
      section(group.title, rows: group.commands.map { ($0.name, $0.summary) })
    }
    let blocks =
      ["\(ThisProcess.name): \(program.summary)", "Usage: \(ThisProcess.name) COMMAND [ARGUMENTS]"]
      + groups + [
        section("Options", options: Option.global), "Example:\n  \(program.example)",
        "`\(ThisProcess.name) COMMAND --help` describes a command.",
      ]
    return blocks.joined(separator: "\n\n")
  }

  static func page(for command: Command) -> String {
    let usage = ["Usage: \(ThisProcess.name)", command.name, command.operands.usage, "[OPTIONS]"]
    let takesNodes = ["NODE", "[NODE"].contains(where: command.operands.usage.hasPrefix)
    let blocks = [
      usage.filter { !$0.isEmpty }.joined(separator: " "), command.summary + ".", command.details,
      takesNodes
        ? "A NODE is an id, a name that exactly one node has, or the end of a path such as Birds/Owl."
        : "",
      command.operands.usage == "NODE..."
        ? "With -, nodes are read from standard input, one a line." : "",
      command.options.isEmpty ? "" : section("Options", options: command.options),
      section("Options of every command", options: Option.global), "Example:\n  \(command.example)",
    ]
    return blocks.filter { !$0.isEmpty }.joined(separator: "\n\n")
  }

  private static func section(_ title: String, options: [Option]) -> String {
    section(title, rows: options.map { ("--\($0.name) \($0.value ?? "")", $0.help) })
  }

  private static func section(_ title: String, rows: [(term: String, text: String)]) -> String {
    let lines = rows.map {
      "  \($0.term)\(String(repeating: " ", count: max(21 - $0.term.count, 1)))\($0.text)"
    }
    return ([title + ":"] + lines).joined(separator: "\n")
  }
}
