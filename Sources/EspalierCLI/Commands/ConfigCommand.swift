import Espalier
import EspalierCommandLine

private enum Setting: String, CaseIterable, CustomStringConvertible {
  case expansion, selection
  case maxLevel = "max-level"
  case sync
  case keepDays = "keep-days"

  /// The words for `SyncedFlags`, by raw value.
  static let syncWords: [String] = ["none", "open", "selected", "both"]

  var description: String { rawValue }

  var values: [String] {
    switch self {
    case .expansion: ExpansionPolicy.allCases.map(\.description)
    case .selection: SelectionMode.allCases.map(\.description)
    case .maxLevel: ["none"]
    case .sync: Self.syncWords.reversed()
    case .keepDays: []
    }
  }

  func json(in settings: OutlineSettings, synced: SyncedFlags, keepDays: Int) -> String {
    let value =
      switch self {
      case .expansion: "\"\(settings.expansion)\""
      case .selection: "\"\(settings.selection)\""
      case .maxLevel: settings.maxLevel.map(String.init) ?? "\"none\""
      case .sync: "\"\(Self.syncWords[synced.rawValue])\""
      case .keepDays: "\(keepDays)"
      }
    return "\"\(self)\":\(value)"
  }

  func update(to text: String, arguments: Arguments) throws -> (UserTree) throws -> Void {
    switch self {
    case .expansion:
      let policy = try arguments.choice(text, for: rawValue, of: ExpansionPolicy.allCases)
      return { try $0.updateSettings { $0.expansion = policy } }
    case .selection:
      let mode = try arguments.choice(text, for: rawValue, of: SelectionMode.allCases)
      return { try $0.updateSettings { $0.selection = mode } }
    case .maxLevel:
      guard text == "none" || Int(text) ?? 0 >= 1 else {
        throw arguments.misuse("max-level takes a whole number from 1, or none")
      }
      return { try $0.updateSettings { $0.maxLevel = Int(text) } }
    case .sync:
      let word = try arguments.choice(text, for: rawValue, of: values)
      return {
        try $0.setSyncedFlags(SyncedFlags(rawValue: Self.syncWords.firstIndex(of: word) ?? 0))
      }
    case .keepDays:
      let most = Tree.keepDaysLimits.most
      guard let days = Int(text), (0...most).contains(days) else {
        throw arguments.misuse("keep-days takes a whole number from 0 to \(most)")
      }
      return { try $0.nodes.setKeepDays(days) }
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
        sync        the flags that sync: both (the default), open, selected or none
        keep-days   how long this store keeps the tree's trash and history, for all its users: 30 by default,
                    and 0 keeps none. What is older is forgotten at once.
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
    let tree = try invocation.tree(update == nil ? .read : .write)
    try update?(tree)
    if update != nil, invocation.chosenTree != nil { try invocation.noteIfTreeIsEmpty() }
    let settings = try tree.settings()
    let synced = try tree.syncedFlags()
    let keepDays = try tree.nodes.keepDays()
    let unlisted: [Setting?] = [
      synced == .all ? .sync : nil, keepDays == Tree.keepDaysLimits.usual ? .keepDays : nil,
    ]
    let listed = setting.map { [$0] } ?? Setting.allCases.filter { !unlisted.contains($0) }
    let members = listed.map { $0.json(in: settings, synced: synced, keepDays: keepDays) }
    try invocation.output.line("{\(members.joined(separator: ","))}")
  }
}
