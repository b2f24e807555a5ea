import Espalier

/// A command line that makes no sense.
package struct UsageError: Error, CustomStringConvertible {
  package let description: String

  package init(_ problem: String, command: Command? = nil) {
    description =
      "\(problem); see `\(ThisProcess.name) \(command.map { "\($0.name) " } ?? "")--help`"
  }
}

/// A command line, checked against the command that it names.
package struct Arguments {
  /// The command, or nil if only help or the version was asked for.
  package private(set) var command: Command?
  package private(set) var operands: [String] = []
  /// The values of each option that was given, by its name. A switch has an empty value.
  private var values: [String: [String]] = [:]

  private let commands: [Command]

  init(_ words: [String], commands: [Command]) throws {
    self.commands = commands
    var words = words[...]
    while let word = words.popFirst() {
      if word == "--" {
        for operand in words { try add(operand: operand) }
        break
      } else if Self.isOption(word) {
        try add(option: word == "-h" ? "--help" : word, next: &words)
      } else {
        try add(operand: word)
      }
    }
    if !has(.help), !has(.version) { try validate() }
  }

  package func has(_ option: Option) -> Bool {
    values[option.name] != nil
  }

  package func value(_ option: Option) -> String? {
    values[option.name]?.last
  }

  package func all(_ option: Option) -> [String] {
    values[option.name] ?? []
  }

  package func list(_ option: Option) -> [String]? {
    value(option)?.split(separator: ",").map { String($0.drop(while: \.isWhitespace)) }
  }

  package func number(_ option: Option, atLeast least: Int = 0) throws -> Int? {
    guard let text = value(option) else { return nil }
    guard let number = Int(text), number >= least else {
      throw misuse("--\(option.name) takes a whole number from \(least), not \(quoted(text))")
    }
    return number
  }

  /// Reads a span of time such as `7d`, of at most a hundred years.
  package func duration(_ option: Option) throws -> Duration? {
    guard let text = value(option) else { return nil }
    let units: [Character: Int] = ["s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800]
    guard let unit = text.last.flatMap({ units[$0] }), let count = Int(text.dropLast()),
      (1...36_500 * 86_400 / unit).contains(count)
    else {
      throw misuse(
        "--\(option.name) takes a whole number with s, m, h, d or w, such as 7d, not \(quoted(text))"
      )
    }
    return .seconds(count * unit)
  }

  /// Refuses options that a command takes only for other work, or that would seem to narrow what it does.
  package func refuse(_ options: [Option], because reason: String) throws {
    guard let stray = options.first(where: has) else { return }
    throw misuse("\(reason), so leave out --\(stray.name)")
  }

  package func choice<Choice: CustomStringConvertible>(_ option: Option, of choices: [Choice])
    throws -> Choice?
  {
    guard let text = value(option) else { return nil }
    return try choice(text, for: "--\(option.name)", of: choices)
  }

  package func choice<Choice: CustomStringConvertible>(
    _ text: String, for what: String, of choices: [Choice]
  ) throws -> Choice {
    guard let choice = choices.first(where: { $0.description == text }) else {
      let list = choices.map(\.description).joined(separator: ", ")
      throw misuse("\(what) cannot be \(quoted(text)); choose from: \(list)")
    }
    return choice
  }

  package func misuse(_ problem: String) -> UsageError {
    UsageError(problem, command: command)
  }

  /// Whether a word is an option. A lone `-` is standard input, and `-1` can be an id.
  private static func isOption(_ word: String) -> Bool {
    word.hasPrefix("--") || (word.hasPrefix("-") && word.dropFirst().first?.isLetter == true)
  }

  private mutating func add(operand word: String) throws {
    if command != nil {
      operands.append(word)
    } else if word == "help" {
      values[Option.help.name] = [""]
    } else if let named = commands.first(where: { $0.name == word }) {
      command = named
    } else {
      let hint = Spelling.hint(for: word, among: commands.map(\.name))
      throw UsageError("there is no command \(quoted(word))\(hint)")
    }
  }

  private mutating func add(option word: String, next words: inout ArraySlice<String>) throws {
    let parts = word.utf8.split(
      separator: UInt8(ascii: "="), maxSplits: 1, omittingEmptySubsequences: false
    ).map { String(decoding: $0, as: UTF8.self) }
    // Before the command, an option is read as the command that follows it does.
    let likely = command.map { [$0] } ?? commands.filter { words.contains($0.name) } + commands
    let known = Option.global + likely.flatMap(\.options)
    guard let option = known.first(where: { "--\($0.name)" == parts[0] }) else {
      let hint = Spelling.hint(for: parts[0], among: known.map { "--\($0.name)" })
      throw misuse("\(command?.name ?? ThisProcess.name) has no option \(quoted(parts[0]))\(hint)")
    }
    guard let valueName = option.value else {
      guard parts.count == 1 else { throw misuse("--\(option.name) takes no value") }
      values[option.name] = [""]
      return
    }
    guard let value = parts.count > 1 ? parts[1] : words.popFirst(), !value.isEmpty else {
      throw misuse("--\(option.name) needs a value: --\(option.name) \(valueName)")
    }
    if !option.repeats, let earlier = self.value(option), !earlier.utf8.elementsEqual(value.utf8) {
      throw misuse(
        "--\(option.name) is given twice, as \(quoted(earlier)) and \(quoted(value)); give only one"
      )
    }
    values[option.name, default: []].append(value)
  }

  private func validate() throws {
    guard let command else { throw misuse("name a command") }
    let allowed = (Option.global + command.options).map(\.name)
    if let stray = values.keys.sorted().first(where: { !allowed.contains($0) }) {
      throw misuse("\(command.name) has no option \"--\(stray)\"")
    }
    if operands.count < command.operands.count.lowerBound {
      throw misuse("\(command.name) needs \(command.operands.usage)")
    }
    if operands.count > command.operands.count.upperBound {
      throw misuse(
        "\(quoted(operands[command.operands.count.upperBound])) is one argument too many")
    }
  }
}
