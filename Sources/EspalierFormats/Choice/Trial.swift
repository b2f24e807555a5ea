import Espalier

/// A proposal that has been carried out.
struct Trial {
  var reading: SourceReader.Reading
  var basis: Proposal.Basis
  /// Whether it answers a question, or mends a fault, and so is for a person to choose.
  var isOpen: Bool
  /// Whether only the start of a large source has been read.
  let isPartial: Bool

  /// Carries a proposal out. `notes` is what was found out on the way to it.
  init(
    _ proposal: Proposal, notes: [String], read: (NodeCollector) throws -> Void, takesHead: Bool,
    progress: ReadingProgress
  ) throws {
    let options = proposal.options
    func tree(without lines: Set<Int>) throws -> (source: TreeSource, collector: NodeCollector) {
      let collector = NodeCollector(progress: progress)
      collector.records.tellsLaziness = false
      collector.records.isUnreadWhereLazy = true
      collector.takesHead = takesHead
      collector.leftOutLines = lines
      for note in notes { collector.note(note) }
      try read(collector)
      progress.source?.release()
      return (try Self.link(collector, options: options), collector)
    }
    var (source, collector) = try tree(without: [])
    let totals =
      collector.hasRows
        && (!collector.isExport || collector.hasBareTotal || options.totals == .skip)
        && options.totals != .keep
      ? TotalRows.find(in: source) : []
    if let first = collector.unplacedTotals.first ?? totals.first.map({ ($0.line, $0.label) }) {
      let lines = Set(collector.unplacedTotals.map(\.line) + totals.map(\.line))
      guard options.totals == .skip else {
        let policies: [SourceReader.TotalsPolicy] =
          totals.isEmpty || totals.contains(where: \.isLikely) ? [.skip, .keep] : [.keep, .skip]
        throw EspalierError.question(
          "line \(first.line): \(quoted(first.label)) looks like a row of totals or a note",
          [.choose(.totals, among: policies.map(\.rawValue))])
      }
      let kept = try tree(without: lines)
      source = kept.source
      collector = kept.collector
      collector.note(
        lines.count, "row", "of totals or notes left out, such as \(quoted(first.label))")
    }
    if !collector.hasRows, options.totals == .skip, let total = TotalRows.find(in: source).first {
      throw EspalierError(
        .invalidInput,
        "line \(total.line): \(quoted(total.label)) looks like a total, but only rows of a table can be left out; remove it",
        or: [.leaveOut([.totals])])
    }
    try Self.checkTopParent(of: source, collector: collector, options: options)
    reading = SourceReader.Reading(
      source: source, rule: proposal.rule ?? "the options", summary: collector.summary,
      remedies: collector.remedies, reader: options)
    reading.source.reading = options.memory
    basis = proposal.basis == .telling && !collector.isOneToOne ? .likely : proposal.basis
    isOpen = proposal.isOpen
    isPartial = collector.isPartial
  }

  private static func link(_ collector: NodeCollector, options: SourceReader) throws -> TreeSource {
    let hasPlaces = collector.hasPlaces || collector.draft.count > 0
    do {
      try collector.finishDraft()
      if collector.records.traits.contains(.lazy) { collector.records.tellsLaziness = true }
      if options.orphans == .addParents { try collector.addMissingParents() }
      return try TreeSource(
        collector.records, adoptingOrphans: options.orphans == .adopt || collector.isPartial)
    } catch let error as EspalierError where error.code != .invalidInput {
      let description = "\(error) (read as \(collector.summary))"
      switch error.code {
      case .duplicateID where hasPlaces: throw error.reworded(description, or: [.set(.ignoresIDs)])
      case .duplicateID where collector.hasRows:
        let answers = [
          Remedy.choose(.repeats, among: SourceReader.RepeatsPolicy.allCases.map(\.rawValue))
        ]
        throw collector.records.traits.contains(.idFromNames)
          ? EspalierError.question("\(error.description.prefix { $0 != ";" })", answers)
          : error.reworded(description, or: answers)
      // The policies for orphans would make a flat list of a tree whose ids are in another column.
      case .missingParent where !collector.hasLinks:
        throw error.reworded(description, or: [.set(.idColumn)])
      case .missingParent: throw error.reworded(description, or: [.adoptOrphans, .addParents])
      default: throw error.reworded(description)
      }
    }
  }

  /// Notes a parent of the top nodes that has no row. Where parents go by their names, that may be a node.
  private static func checkTopParent(
    of source: TreeSource, collector: NodeCollector, options: SourceReader
  ) throws {
    guard let parent = source.missingTopParent, options.orphans != .adopt, !collector.isPartial
    else { return }
    let isName =
      parent.contains(where: \.isLetter)
      && !["na", "root", "top", "nan", "nil", "noparent"].contains(FieldName(parent).key)
    if collector.hasRows, !collector.isExport, isName, let top = source.topNodes(1).first,
      top.id.text == top.name || Int(top.id.text) != nil
    {
      // In a list of bare pairs, no parent needs a row.
      let isPair = top.id.text == top.name && top.data == nil
      throw EspalierError.question(
        "the parent \(quoted(parent)) has no row",
        isPair ? [.addParents, .adoptOrphans] : [.adoptOrphans, .addParents])
    }
    collector.note("the parent \(quoted(parent)) has no row and stands for the top")
    collector.remedies.append(.addParents)
  }
}
