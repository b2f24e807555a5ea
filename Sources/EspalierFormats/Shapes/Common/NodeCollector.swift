import Espalier

/// Where a reader puts its nodes, and what it has to say about them.
final class NodeCollector {
  private static let largeSize: Int = 8 << 20
  private static let headSize: Int = 1 << 19

  /// The nodes that come with their own id and their parent's.
  let records: SourceRecords = SourceRecords()
  /// The nodes that are placed by where they stand.
  private(set) var draft: Draft = Draft()
  /// What was chosen and what was skipped, for people to verify.
  private var findings: [String] = []
  /// What stands before the first finding.
  var prefix: String = ""
  /// How to read what the findings say was passed over.
  var remedies: [Remedy] = []
  /// Whether its nodes are placed by where they stand, so that they could do without their ids.
  var hasPlaces: Bool = false
  /// Whether its nodes are the rows of a table, some of which may be totals.
  var hasRows: Bool = false
  /// Whether they have the columns of an export, whose nodes are all meant, whatever they are called.
  var isExport: Bool = false
  /// Whether such a table has a total's name without the quotes that an export gives it, and so is somebody's own.
  var hasBareTotal: Bool = false
  /// Whether every row has given exactly one node, and no node has been made up.
  var isOneToOne: Bool = true
  /// The lines of the rows that are to be left out.
  var leftOutLines: Set<Int> = []
  /// The rows of totals that have no place in the tree, each with what it says.
  var unplacedTotals: [(line: Int, label: String)] = []
  /// Whether the start of a large text will do, as it does to try a reading.
  var takesHead: Bool = false
  /// Whether it has had only such a start.
  private(set) var isPartial: Bool = false

  let progress: ReadingProgress

  init(progress: ReadingProgress) {
    self.progress = progress
  }

  var summary: String { prefix + findings.joined(separator: "; ") }

  /// As much of a text as is to be read. A head ends with a line, and if it can outside any quotes.
  func part(of text: Bytes) -> Bytes {
    guard takesHead, text.count > Self.largeSize else { return text }
    isPartial = true
    var quotes = 0
    let end = text.indices.first { index in
      if text[index] == UInt8(ascii: "\"") { quotes += 1 }
      return index > Self.headSize && text[index].isLineEnd
        && (quotes % 2 == 0 || index > 2 * Self.headSize)
    }
    return text.part(0..<(end.map { $0 + 1 } ?? text.count))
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
    if draft.impliedCount > 0 { isOneToOne = false }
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
