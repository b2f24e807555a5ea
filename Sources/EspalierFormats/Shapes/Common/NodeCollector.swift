import Espalier

/// Where a reader puts its nodes, and what it has to say about them.
final class NodeCollector {
  /// The nodes that come with their own id and their parent's.
  let records: SourceRecords = SourceRecords()
  /// The nodes that are placed by where they stand.
  private(set) var draft: Draft = Draft()
  /// What was chosen and what was skipped, for people to verify.
  private var findings: [String] = []
  /// How to read what the findings say was passed over.
  var remedies: [Remedy] = []
  var encoding: String?
  /// Whether its nodes are placed by where they stand, so that they could do without their ids.
  var hasPlaces: Bool = false
  var isUnpacked: Bool = false
  /// Whether the source is of a kind that can be well formed without any node.
  var mayBeEmpty: Bool = false
  /// The options that state what was found out.
  var settled: ShapeOptions = ShapeOptions()
  /// Whether `settled` should name a table's columns too, which takes a second look at them.
  var settlesColumns: Bool = false

  let progress: ReadingProgress

  init(progress: @escaping (Double) throws -> Void) {
    self.progress = ReadingProgress(report: progress)
  }

  var summary: String {
    (isUnpacked ? "gzip with " : "") + (encoding.map { "\($0) " } ?? "")
      + findings.joined(separator: "; ")
  }

  func note(_ finding: String) {
    findings.append(finding)
  }

  /// Notes a count, such as "2 headings skipped", unless it is 0.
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
    var missing: [(id: Bytes, line: Int)] = []
    try records.forEachParent { child, parent in
      guard !parent.isEmpty, try ids.add(parent).isNew,
        !TreeSource.isPlaceholder(parent: parent.text)
      else { return }
      missing.append((parent, records[child].line))
    }
    for (id, line) in missing {
      try records.add(id: id, parent: .empty, name: id, data: .empty, traits: [], line: line)
    }
    note(records.count - count, "missing parent", "added")
  }

  /// Whether any node's parent is there, or the nodes are bare pairs, whose parents needn't be.
  var hasLinks: Bool {
    let ids = Interner()
    let nodes = (0..<records.count).lazy.map { self.records[$0] }
    for node in nodes { ids.intern(node.id) }
    var isLinked = false
    records.forEachParent { child, parent in
      isLinked = isLinked || !parent.equals(records[child].id) && ids.number(of: parent) != nil
    }
    return isLinked || nodes.allSatisfy { $0.data.isEmpty }
  }
}
