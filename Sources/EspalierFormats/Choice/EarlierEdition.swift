import Espalier

/// The stored nodes of which a source is a new edition. They tell how to read it, so that a script that has once worked
/// is not asked again.
package struct EarlierEdition {
  private let tree: Tree
  /// The node that they are under, or nil for the whole tree.
  private let parent: NodeID?

  package init(_ tree: Tree, under parent: NodeID? = nil) {
    self.tree = tree
    self.parent = parent
  }

  /// The encoding that the last source needed.
  func encoding() throws -> String? {
    try memory().flatMap { try SourceReader().recalling($0).encoding }
  }

  /// Reads the source as the last one was read, wherever the options don't say otherwise. It is nil if that doesn't
  /// fit: the source lacks the columns, or it has no titles to go by and gives other nodes.
  func recall(with options: SourceReader, search: (SourceReader) throws -> ReadingSearch) throws
    -> ReadingSearch?
  {
    guard let memory = try memory() else { return nil }
    let last = try SourceReader().recalling(memory)
    // Lines come and go, so the start of the rows is looked for again.
    let places: Set<Remedy.Option> = [.encoding, .headerLine, .hasNoHeader, .firstLine]
    let recalled = try options.recalling(memory, without: places)
    guard !options.statesStructure || options.structureColumns == last.structureColumns,
      (try? recalled.checkOptions()) != nil
    else { return nil }
    let hasTitles = !recalled.titles.isEmpty
    var found: ReadingSearch
    do { found = try search(recalled) } catch let error as EspalierError
      where error.code == .invalidInput || !hasTitles
    {
      return nil
    }
    let answered = try SourceReader().recalling(
      options.recalling(memory).memory, without: [.encoding]
    ).memory
    if found.question != nil,
      let same = try found.candidates.firstIndex(where: {
        try SourceReader().recalling($0.reader.memory, without: [.encoding]).memory == answered
          && startsAsStored($0)
      })
    {
      found.settle(on: same)
    }
    let best = found.candidates[0]
    let givesNodes = try givesMostNodes(best)
    guard hasTitles || givesNodes else { return nil }
    let newKeys = try newKeys(in: best)
    if hasTitles, !options.statesStructure, !givesNodes || !newKeys.isEmpty {
      // The source may state itself anew: with another separator, or with a column that would otherwise be data.
      let layout = places.union(
        SourceReader.structures + [.idColumn, .rightColumn, .codeParts, .separator])
      let open = try options.recalling(
        memory, without: layout.union(newKeys.contains("id") ? [.nameColumn] : []))
      if let anew = try? search(open), anew.question == nil,
        case let stated = anew.candidates[0].reader,
        !newKeys.isDisjoint(with: stated.titles)
          || !givesNodes && stated.structureColumns == recalled.structureColumns
      {
        return anew
      }
    }
    found.name(rule: "the tree's last import")
    return found
  }

  /// The reading that can be taken without a question, if any can.
  ///
  /// For a tree that remembers none, that is the likeliest if it gives most of the nodes. But where that takes the first
  /// lines for titles, and the tree doesn't start after them, they stay nodes.
  func confirmed(among candidates: [SourceReader.Candidate]) throws -> SourceReader.Candidate? {
    let best = candidates[0]
    if let memory = try memory() { return try isConfirmed(best, by: memory) ? best : nil }
    guard try givesMostNodes(best) else { return nil }
    guard let whole = candidates.first(where: { $0.reader.firstLine == 1 }) else { return best }
    var query = NodeQuery(under: parent)
    query.limit = 1
    var firstName: String?
    try tree.forEachNode(query) { firstName = $0.name }
    return firstName == best.firstNodes.first?.name ? best : whole
  }

  /// Whether a reading goes on as the last one did. Rows that are totals or repeats for the first time are asked about.
  private func isConfirmed(_ candidate: SourceReader.Candidate, by memory: String) throws -> Bool {
    let last = try SourceReader().recalling(memory)
    let reader = candidate.reader
    return try [nil, last.totals].contains(reader.totals)
      && [nil, last.repeats].contains(reader.repeats)
      && reader.hasNoHeader == last.hasNoHeader && reader.firstLine == last.firstLine
      && startsAsStored(candidate) && givesMostNodes(candidate)
  }

  private func startsAsStored(_ candidate: SourceReader.Candidate) throws -> Bool {
    try tree.counterparts(ofSampleOf: candidate.reading.source, under: parent).first?.isInPlace
      == true
  }

  /// Whether a reading gives most of the stored nodes, each under its parent.
  private func givesMostNodes(_ candidate: SourceReader.Candidate) throws -> Bool {
    let pairs = try tree.counterparts(ofSampleOf: candidate.reading.source, under: parent)
    let matches = pairs.count(where: \.isInPlace)
    guard !candidate.isPartial else { return matches * 2 > pairs.count }
    let stored =
      try parent.map { try tree.node($0)?.descendantCount ?? 0 } ?? tree.statistics().nodeCount
    return stored > 0 && matches * candidate.statistics.nodeCount * 2 > stored * pairs.count
  }

  /// The keys of the data that the same stored nodes lack.
  private func newKeys(in candidate: SourceReader.Candidate) throws -> Set<String> {
    func keys(_ data: [String?]) throws -> Set<String> {
      try Set(data.compactMap { $0 }.flatMap { try $0.withBytes { try JSONMembers($0).keys } })
    }
    let pairs = try tree.counterparts(ofSampleOf: candidate.reading.source, under: parent).filter(
      \.isInPlace)
    return try keys(pairs.map(\.data)).subtracting(keys(pairs.map(\.storedData)))
  }

  private func memory() throws -> String? { parent == nil ? try tree.lastReading() : nil }
}
