import Espalier
import EspalierCommandLine

private enum Setting: String, CaseIterable, CustomStringConvertible {
  case expansion, selection
  case maxLevel = "max-level"

  var description: String { rawValue }

  var values: [String] {
    switch self {
    case .expansion: ExpansionPolicy.allCases.map(\.description)
    case .selection: SelectionMode.allCases.map(\.description)
    case .maxLevel: ["none"]
    }
  }

  func json(in settings: OutlineSettings) -> String {
    let value =
      switch self {
      case .expansion: "\"\(settings.expansion)\""
      case .selection: "\"\(settings.selection)\""
      case .maxLevel: settings.maxLevel.map(String.init) ?? "\"none\""
      }
    return "\"\(self)\":\(value)"
  }

  func update(to text: String, arguments: Arguments) throws -> (inout OutlineSettings) -> Void {
    switch self {
    case .expansion:
      let policy = try arguments.choice(text, for: rawValue, of: ExpansionPolicy.allCases)
      return { $0.expansion = policy }
    case .selection:
      let mode = try arguments.choice(text, for: rawValue, of: SelectionMode.allCases)
      return { $0.selection = mode }
    case .maxLevel:
      guard text == "none" || Int(text) ?? 0 >= 1 else {
        throw arguments.misuse("max-level takes a whole number from 1, or none")
      }
      return { $0.maxLevel = Int(text) }
    }
  }
}

extension Command {
  static let config: Command = Command(
    name: "config", summary: "Print or change the user's settings for the tree",
    details: """
        expansion   remember (the default), forget or accordion
        selection   cascade (the default), multiple or single
        max-level   the deepest level to show, or none (the default)
      """,
    operands: Operands(
      usage: "[KEY [VALUE]]", count: 0...2,
      offering: .keys(Setting.allCases.map { ($0.rawValue, $0.values) })),
    example: "espalier config expansion accordion"
  ) { invocation in
    let arguments = invocation.arguments
    let setting = try arguments.operands.first.map {
      try arguments.choice($0, for: "the key", of: Setting.allCases)
    }
    let update =
      arguments.operands.count == 2
      ? try setting?.update(to: arguments.operands[1], arguments: arguments) : nil
    let settings = try invocation.tree(update == nil ? .read : .write).settings(
      user: invocation.user, update: update)
    let members = (setting.map { [$0] } ?? Setting.allCases).map { $0.json(in: settings) }
    try invocation.output.line("{\(members.joined(separator: ","))}")
  }
}
