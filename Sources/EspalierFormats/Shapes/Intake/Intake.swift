import Espalier

/// Where a reader puts its nodes, and what it has to say about them.
final class Intake {
  /// For nodes that come with their own id and their parent's.
  let records: SourceRecords = SourceRecords()
  /// For nodes that are placed by where they stand.
  private(set) var draft: Draft = Draft()
  /// What was chosen and what was skipped, for people to verify.
  private var findings: [String] = []
  var encoding: String?

  let progress: ReadingProgress

  init(progress: @escaping (Double) throws -> Void) {
    self.progress = ReadingProgress(report: progress)
  }

  var summary: String { (encoding.map { "\($0) " } ?? "") + findings.joined(separator: "; ") }

  func note(_ finding: String) {
    findings.append(finding)
  }

  /// Notes "2 headings skipped", unless there are none.
  func note(_ count: Int, _ noun: String, _ outcome: String) {
    if count > 0 { note("\(counted(count, noun)) \(outcome)") }
  }

  /// Moves the draft's nodes to the records, and frees it.
  func finishDraft() throws {
    try draft.write(to: records)
    draft = Draft()
  }

  func addMissingParents() throws {
    let ids = Interner()
    let count = records.count
    for index in 0..<count { try ids.add(records[index].id) }
    for index in 0..<count {
      let parent = records[index].parent
      guard !parent.isEmpty, try ids.add(parent).isNew,
        !TreeSource.isPlaceholder(parent: parent.text)
      else { continue }
      try records.add(
        id: parent, parent: .empty, name: parent, data: .empty, traits: [],
        line: records[index].line)
    }
    note(records.count - count, "missing parent", "added")
  }
}
