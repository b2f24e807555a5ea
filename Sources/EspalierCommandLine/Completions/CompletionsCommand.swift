extension Option {
  fileprivate static let forWords: Option = Option(
    name: "for", help: "What the scripts call: complete the last of the words after --")
}

extension Command {
  package static let completions: Command = Command(
    name: "completions", summary: "Print a shell's script for completing commands and options",
    details: """
      bash   in ~/.bashrc:  source <(\(ThisProcess.name) completions bash)
      zsh    in ~/.zshrc, after compinit:  source <(\(ThisProcess.name) completions zsh)
      fish   \(ThisProcess.name) completions fish > ~/.config/fish/completions/\(ThisProcess.name).fish
      """,
    operands: Operands(
      usage: "bash | zsh | fish", count: 0...Int.max,
      offering: .words(CompletionScript.allCases.map(\.description))),
    options: [.forWords], example: "source <(\(ThisProcess.name) completions bash)"
  ) { invocation in
    let arguments = invocation.arguments
    guard !arguments.has(.forWords) else { return try invocation.complete(arguments.operands) }
    guard arguments.operands.count == 1 else {
      throw arguments.misuse("completions needs one of bash, zsh and fish")
    }
    let script = try arguments.choice(
      arguments.operands[0], for: "the shell", of: CompletionScript.allCases)
    try invocation.output.line(script.text(for: ThisProcess.name))
  }
}

extension Invocation {
  /// Prints `files`, or `words` and then a line for each, with a tab before its help.
  fileprivate func complete(_ words: [String]) throws {
    let typed = words.last ?? ""
    let completer = Completer(after: words.dropLast(), commands: program.commands)
    guard case .words(let offered) = completer.offer(for: typed) else {
      return try output.line("files")
    }
    try output.line("words")
    for (word, help) in offered where word.hasPrefix(typed) { try output.line("\(word)\t\(help)") }
  }
}
