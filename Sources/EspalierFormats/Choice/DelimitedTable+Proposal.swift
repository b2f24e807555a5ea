import Espalier

extension DelimitedTable {
  /// The step that leads to the ways to read the table. `options` lack a separator that `given` has for the cells.
  func proposal(
    in text: Bytes, options: SourceReader, given: SourceReader, noting prefix: String = ""
  ) -> Proposal {
    let rules = TableRules(table: sample, options: options) { stated in
      stated.separator = stated.separator ?? given.separator
      stated.hasNoHeader = headerLine == nil
      // A title finds the header wherever it is, also in the next edition.
      stated.headerLine = stated.titles.isEmpty || given.headerLine ?? 1 > 1 ? headerLine : nil
    } read: { layout, options, collector in
      if let unused = options.separator, layout.pathSyntax == nil {
        throw EspalierError(
          .invalidInput,
          "\(quoted(unused)) separates neither its cells, which takes one ASCII character, nor any paths",
          remedies: [.leaveOut([.separator])])
      }
      try DelimitedRows.read(
        collector.part(of: text), table: self, as: layout, options: options, into: collector)
    }
    return Proposal(options: options, note: prefix + summary, step: .branch(rules.proposals))
  }
}
