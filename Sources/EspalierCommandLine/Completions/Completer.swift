/// Works out what may come next on a command line, from the commands' declarations.
struct Completer {
  enum Offer {
    case files
    case words([(word: String, help: String)])
  }

  private let commands: [Command]
  private var command: Command?
  private var operands: [String] = []
  /// The option whose value comes next.
  private var awaiting: Option?
  private var takesOptions: Bool = true

  /// Reads `words`, which are those between the program's name and the one being typed.
  init(after words: some Sequence<String>, commands: [Command]) {
    self.commands = commands
    for word in words { take(word) }
  }

  func offer(for typed: String) -> Offer {
    if let option = awaiting { return Self.offer(option.candidates, after: []) }
    if takesOptions, typed.hasPrefix("-") {
      return .words(((command?.options ?? []) + Option.global).map { ("--\($0.name)", $0.help) })
    }
    guard let command else {
      return .words(operands.isEmpty ? commands.map { ($0.name, $0.summary) } : [])
    }
    guard operands.count < command.operands.count.upperBound else { return .words([]) }
    return Self.offer(command.operands.candidates, after: operands)
  }

  private mutating func take(_ word: String) {
    if awaiting != nil {
      // bash makes three words of --name=value.
      if word != "=" { awaiting = nil }
    } else if takesOptions, word == "--" {
      takesOptions = false
    } else if takesOptions, word.hasPrefix("--") {
      let known = Option.global + (command?.options ?? commands.flatMap(\.options))
      awaiting = known.first { "--\($0.name)" == word && $0.value != nil }
    } else if command == nil, let named = commands.first(where: { $0.name == word }) {
      command = named
      operands = []
    } else if command != nil || word != "help" {
      operands.append(word)
    }
  }

  private static func offer(_ candidates: Candidates, after operands: [String]) -> Offer {
    let words: [String]
    switch candidates {
    case .files: return .files
    case .nothing: words = []
    case .words(let all): words = operands.isEmpty ? all : []
    case .keys(let keys):
      words = operands.isEmpty ? keys.map(\.key) : keys.first { [$0.key] == operands }?.values ?? []
    }
    return .words(words.map { ($0, "") })
  }
}
