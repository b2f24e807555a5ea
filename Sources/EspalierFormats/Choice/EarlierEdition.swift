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
  /// fit: the source lacks the columns, or has gained a structure, or is text that any format would make something of.
  func recall(with options: SourceReader, search: (SourceReader) throws -> ReadingSearch) throws
    -> ReadingSearch?
  {
    guard let memory = try memory() else { return nil }
    var recalled = try options.recalling(memory)
    recalled.encoding = options.encoding
    let isOtherStructure =
      try options.statesStructure
      && options.structureColumns != SourceReader().recalling(memory).structureColumns
    guard !isOtherStructure, (try? recalled.checkOptions()) != nil else { return nil }
    let hasTitles = !recalled.titles.isEmpty
    var found: ReadingSearch
    do { found = try search(recalled) } catch let error as EspalierError
      where error.code == .invalidInput || !hasTitles
    {
      return nil
    }
    let best = found.candidates[0]
    guard try hasTitles ? !recalled.isFlat || !hasNewKeys(best) : isConfirmed(best) else {
      return nil
    }
    found.name(rule: "the tree's last import")
    return found
  }

  /// Whether a reading gives most of the stored nodes, each under its parent.
  func isConfirmed(_ candidate: SourceReader.Candidate) throws -> Bool {
    let pairs = try tree.counterparts(ofSampleOf: candidate.reading.source, under: parent)
    let matches = pairs.count(where: \.isInPlace)
    guard !candidate.isPartial else { return matches * 2 > pairs.count }
    let stored =
      try parent.map { try tree.node($0)?.descendantCount ?? 0 } ?? tree.statistics().nodeCount
    return stored > 0 && matches * candidate.statistics.nodeCount * 2 > stored * pairs.count
  }

  /// Whether the data has a key that the stored nodes lack, such as a new column of parents.
  private func hasNewKeys(_ candidate: SourceReader.Candidate) throws -> Bool {
    func keys(_ data: [String?]) throws -> Set<String> {
      try Set(data.compactMap { $0 }.flatMap { try $0.withBytes { try JSONMembers($0).keys } })
    }
    let pairs = try tree.counterparts(ofSampleOf: candidate.reading.source, under: parent).filter(
      \.isInPlace)
    return try !keys(pairs.map(\.data)).isSubset(of: keys(pairs.map(\.storedData)))
  }

  private func memory() throws -> String? { parent == nil ? try tree.lastReading() : nil }
}
