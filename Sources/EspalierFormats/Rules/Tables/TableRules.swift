import Espalier

/// The rules that find where a table's rows belong.
///
/// Their order matters where several give the same tree: the first gives the ids and the data, and marks hang on those.
struct TableRules {
  private typealias Rule = (name: String, find: () throws -> [Placement])

  private let table: TableSample
  private let options: SourceReader
  private let layouts: LayoutBuilder
  /// Reads the table in a layout.
  private let read: (TableLayout, SourceReader, NodeCollector) throws -> Void
  /// Adds to a layout's options those that find the table in its source.
  private let locate: (inout SourceReader) -> Void

  init(
    table: TableSample, options: SourceReader, locate: @escaping (inout SourceReader) -> Void,
    read: @escaping (TableLayout, SourceReader, NodeCollector) throws -> Void
  ) {
    self.table = table
    self.options = options
    self.locate = locate
    self.read = read
    layouts = LayoutBuilder(table: table, options: options)
  }

  private var rules: [Rule] {
    let parents = ParentColumns(table: table, options: options)
    let paths = PathColumns(layouts: layouts)
    let levels = LevelColumns(layouts: layouts)
    let depths = DepthColumns(layouts: layouts)
    let codes = CodeColumns(table: table)
    return [
      ("a column of parents", { try parents.named(resolving: true) }),
      ("a column that refers to the ids", { try parents.referring(exactly: true) }),
      ("a column of paths", { try paths.find(ofWords: true) }),
      ("a column for each level", levels.numbered),
      ("a nested set", depths.nestedSet),
      ("a column of level numbers", { depths.levelNumbers(namedSo: true) }),
      ("codes with a part for each level", { try paths.find(ofWords: false) }),
      ("a column of parents that have no rows", { try parents.named(resolving: false) }),
      ("a column that mostly refers to the ids", { try parents.referring(exactly: false) }),
      ("indented names", depths.indented),
      ("codes that start with their parent's", { try codes.nesting(namedSo: true) }),
      ("a staircase", levels.staircase),
      ("columns that divide each other", levels.dividing),
      ("numbers that start with their parent's", { try codes.nesting(namedSo: false) }),
      ("codes that are padded with zeros", codes.padded),
      ("numbers that step up and down", { depths.levelNumbers(namedSo: false) }),
      ("grouped rows", depths.grouped),
      ("columns that group the rows", levels.grouping),
      ("a flat list", { [Placement(.flat, codes.isPlainList ? .telling : .likely)] }),
    ]
  }

  /// The ways to read the table. If the first is stated, the others are worked out only once they are needed.
  func proposals() throws -> [Proposal] {
    guard table.width > 0 else { throw EspalierError(.invalidInput, "its first row has no fields") }
    if let given = try layouts.givenPlacements() {
      return try given.map { try proposal($0, rule: "the options") }
    }
    let rules = rules
    for (index, rule) in rules.enumerated() {
      let first = try proposals(by: [rule])
      guard let best = first.first else { continue }
      let later = rules[(index + 1)...]
      guard best.basis == .stated else {
        // Many a table is no tree, so the flat list is always among the first three.
        var all = try first + proposals(by: later)
        let flat = all.removeLast()
        all.insert(flat, at: min(all.count, 2))
        return all
      }
      return first + [
        Proposal(basis: .likely, options: options, step: .branch { try proposals(by: later) })
      ]
    }
    return []
  }

  private func proposals(by rules: ArraySlice<Rule>) throws -> [Proposal] {
    try rules.flatMap { rule in try rule.find().map { try proposal($0, rule: rule.name) } }
  }

  private func proposal(_ placement: Placement, rule: String) throws -> Proposal {
    let (layout, names) = try layouts.layout(placement)
    var options = options
    if options.repeats == nil,
      ParentColumns(table: table, options: options).hasHarmlessNamesakes(layout)
    {
      options.repeats = .keep
    }
    var stated = try layouts.options(stating: layout)
    stated.repeats = options.repeats
    locate(&stated)
    var unnamed = stated
    unnamed.nameColumn = nil
    let doubt = EspalierError(
      .invalidInput, "cannot tell where each row belongs (\(table.columnList))",
      remedies: [.set(.parentColumn), .set(.pathColumn), .set(.codeColumn), .set(.levelColumns)])
    return Proposal(
      rule: rule, basis: placement.basis, options: names.isEmpty ? stated : unnamed, doubt: doubt,
      isOpen: placement.isOpen,
      step: .read { [options] collector in
        guard names.isEmpty else {
          throw EspalierError.question(
            "cannot tell which field holds the name (\(table.columnList))",
            [.choose(.nameColumn, among: names.map(table.reference))])
        }
        try read(layout, options, collector)
      })
  }
}
