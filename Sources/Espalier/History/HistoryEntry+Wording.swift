extension HistoryEntry: CustomStringConvertible {
  /// What happened, as a phrase for people, such as `renamed "Pears" to "Perry pears"`.
  public var description: String {
    let nodes = counted(nodeCount, "node")
    let subject = quoted(name) + (nodeCount > 1 ? " (\(nodes))" : "")
    return switch kind {
    case .renamed: "renamed \(quoted(old ?? "")) to \(quoted(name))"
    case .data: "changed the data of \(subject)"
    case .imported: "imported \(nodes)" + (id == nil ? "" : " under \(quoted(name))")
    case .purged: "purged \(nodes)"
    default: "\(kind) \(subject)"
    }
  }
}

/// A step in brief, for telling a person what an undo is about.
public struct StepSummary: Hashable, Sendable, CustomStringConvertible {
  /// The step's first entry.
  public let first: HistoryEntry
  /// How many entries the step has.
  public let entryCount: Int

  /// A summary with these parts, for a preview or a test.
  public init(first: HistoryEntry, entryCount: Int) {
    self.first = first
    self.entryCount = entryCount
  }

  /// What the step did, as a phrase for people.
  public var description: String {
    first.description + (entryCount > 1 ? " and \(counted(entryCount - 1, "more change"))" : "")
  }
}
