import EspalierSQLite

/// Finds the marks that a re-import would pass between siblings with one name.
///
/// Their ids count them, as `Milk` and `Milk\2` do, so when one comes or goes the later ones change
/// ids, and the marks don't follow.
struct NamesakeCheck {
  /// How many nodes under each namesake are compared.
  private static let sampleSize: Int = 256

  private let comparison: SourceComparison
  private let marks: HeldMarks
  private let connection: Connection
  private let aboveMarks: Set<Int64>
  /// The nodes above those marks whose ids the source still has.
  private let aboveStayingMarks: Set<Int64>

  private var source: TreeSource { comparison.source }

  init(comparison: SourceComparison, marks: HeldMarks, connection: Connection) {
    self.comparison = comparison
    self.marks = marks
    self.connection = connection
    let removed = Set(comparison.removed.lazy.map(\.key).filter { marks.decisions[$0] != nil })
    aboveMarks = marks.ancestors()
    aboveStayingMarks = marks.ancestors { !removed.contains($0) }
  }

  /// The ranks of the nodes that have namesakes among their children, or had.
  static func families(in comparison: SourceComparison, nodes: NodeRepository) throws -> [Int] {
    let source = comparison.source
    guard source.records.traits.contains(.idFromNames),
      !comparison.removed.isEmpty || comparison.differences.contains(where: { !$0.isEmpty })
    else { return [] }
    var parents: Set<Int64> = []
    try comparison.forEachRemoved(nodes: nodes) { _, parent, id in
      if stem(of: id, named: "") != ExactText(id.text) { parents.insert(parent) }
    }
    if source.records.traits.contains(.namesake) {
      for rank in comparison.matches.indices.dropFirst()
      where source.record(rank: rank).traits.contains(.namesake) {
        parents.insert(comparison.matches[Int(source.shape.slots[rank].parentRank)].key)
      }
    }
    parents.remove(0)
    guard !parents.isEmpty else { return [] }
    return comparison.matches.indices.filter { parents.contains(comparison.matches[$0].key) }
  }

  /// The stored children of a node whose marks would go to a namesake or stay behind, or that would get a namesake's.
  func nodesThatLoseMarks(under rank: Int) throws -> [NodeText] {
    let parent = comparison.matches[rank].key
    guard aboveMarks.contains(parent) || !marks.waitingIDs.isEmpty else { return [] }
    let stored = try connection.nodes.storedChildren(of: parent)
    let listed = Array(source.shape.children(of: rank))
    let old = Siblings(stems: stored.map { Self.stem(of: $0.text.id, named: $0.text.name) })
    let new = Siblings(stems: listed.map(source.text).map { Self.stem(of: $0.id, named: $0.name) })
    var losers: [NodeText] = []
    for (first, stem) in old.stems.enumerated() {
      guard let before = old.groups[stem], before[0] == first, let after = new.groups[stem],
        before.count > 1 || after.count > 1
      else { continue }
      let members = before.map { stored[$0] }
      let newIDs = after.map { source.id(rank: listed[$0]) }
      guard
        newIDs.contains(where: marks.waitingIDs.contains)
          || marksMatter(on: members.map(\.record.key), remaining: after.count)
      else { continue }
      // Once someone has reordered them here, their neighbours say nothing.
      let usesNeighbours = zip(members, newIDs).allSatisfy { $0.text.id == $1 }
      let pairing = NamesakePairing(
        old: try before.map {
          NamesakePairing.Member(
            id: stored[$0].text.id, contents: try contents(of: stored[$0]),
            neighbours: usesNeighbours ? old.neighbours[$0] : [])
        },
        new: zip(after, newIDs).map {
          NamesakePairing.Member(
            id: $1, contents: contents(ofRank: listed[$0]), neighbours: new.neighbours[$0])
        })
      for (index, member) in members.enumerated() {
        let key = member.record.key
        let isMarked = marks.decisions[key] != nil
        let leavesMarks = pairing.newPlace(index) != nil && (isMarked || aboveMarks.contains(key))
        let passesMarks = pairing.mayPassID(index) && (isMarked || aboveStayingMarks.contains(key))
        let gainsMarks = pairing.newPlace(index).map { marks.waitingIDs.contains(newIDs[$0]) }
        if leavesMarks || passesMarks || gainsMarks == true { losers.append(member.text) }
      }
    }
    return losers
  }

  /// What the ids of namesakes have in common.
  private static func stem(of id: NodeID, named name: String) -> ExactText {
    ExactText(
      PathID.isShortened(id) ? "/" + name : id.text.withBytes { PathID.withoutOrdinal($0).text })
  }

  /// Whether the marks on some namesakes matter. If all are marked alike, it makes no difference which stay.
  private func marksMatter(on keys: [Int64], remaining: Int) -> Bool {
    let first = marks.decisions[keys[0]]
    return keys.contains { aboveMarks.contains($0) || marks.decisions[$0] != first }
      || first != nil && remaining > keys.count
  }

  /// The node's data, and the names nearest under it.
  private func contents(of node: StoredNode) throws -> [ExactText] {
    var names: [ExactText] = []
    var branches: ArraySlice<Int64> = [node.record.key]
    while names.count < Self.sampleSize, let key = branches.popFirst() {
      try connection.each(
        "SELECT key, name, children FROM node WHERE parent = ? ORDER BY position LIMIT ?", key,
        Self.sampleSize - names.count
      ) { row in
        names.append(ExactText(row.string(1)))
        if row.bool(2) { branches.append(row.int64(0)) }
      }
    }
    return names + Self.members(of: node.text.data)
  }

  private func contents(ofRank top: Int) -> [ExactText] {
    var names: [ExactText] = []
    var branches: ArraySlice<Int> = [top]
    while names.count < Self.sampleSize, let rank = branches.popFirst() {
      for child in source.shape.children(of: rank).prefix(Self.sampleSize - names.count) {
        names.append(ExactText(source.record(rank: child).name.text))
        branches.append(child)
      }
    }
    return names + Self.members(of: source.text(rank: top).data)
  }

  private static func members(of data: String?) -> [ExactText] {
    data?.withBytes { CompactJSON($0).members.map { ExactText("\($0.key):\($0.value)") } } ?? []
  }
}

/// One node's children, known by the stems of their ids.
private struct Siblings {
  let stems: [ExactText]
  /// The places of those with one stem.
  let groups: [ExactText: [Int]]
  /// For each, the nearest siblings with another stem.
  private(set) var neighbours: [[NamesakePairing.Clue]]

  init(stems: [ExactText]) {
    self.stems = stems
    groups = Dictionary(grouping: stems.indices) { stems[$0] }
    neighbours = stems.map { _ in [] }
    var nearest: ExactText?
    for index in stems.indices.dropFirst() {
      if stems[index - 1] != stems[index] { nearest = stems[index - 1] }
      if let nearest { neighbours[index].append(.follows(nearest)) }
    }
    nearest = nil
    for index in stems.indices.dropLast().reversed() {
      if stems[index + 1] != stems[index] { nearest = stems[index + 1] }
      if let nearest { neighbours[index].append(.precedes(nearest)) }
    }
  }
}
