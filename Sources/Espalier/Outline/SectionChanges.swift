/// A row of a ``SectionedOutline``, as a table view's `IndexPath` gives it.
public struct SectionPath: Hashable, Sendable {
  /// Its section, from 0.
  public let section: Int
  /// Its place in the section, from 0.
  public let row: Int

  /// The path with these parts.
  public init(section: Int, row: Int) {
    self.section = section
    self.row = row
  }
}

/// How a ``SectionedOutline`` changed: one valid `UITableView` batch.
///
/// What is removed is in the old numbering, and the rest in the new. The rows of a section that is
/// removed or inserted are not listed.
public struct SectionChanges: Hashable, Sendable {
  /// Some rows of one section.
  public struct Rows: Hashable, Sendable {
    /// The section.
    public let section: Int
    /// The rows' places in it.
    public let rows: Range<Int>
  }

  /// The sections that are gone.
  public let removedSections: [Int]
  /// The sections that are new.
  public let insertedSections: [Int]
  /// The sections whose headers stayed and may look different.
  public let updatedSections: [Int]
  /// The rows that are gone.
  public let removedRows: [Rows]
  /// The rows that are new.
  public let insertedRows: [Rows]
  /// The rows that stayed and may look different.
  public let updatedRows: [Rows]

  init(_ changes: RowChanges, from old: SectionLayout, to new: SectionLayout) {
    let removed = Self.split(changes.removed, in: old, listingRowsOfHeaders: false)
    removedSections = removed.sections
    removedRows = removed.rows
    let inserted = Self.split(changes.inserted, in: new, listingRowsOfHeaders: false)
    insertedSections = inserted.sections
    insertedRows = inserted.rows
    let updated = Self.split(changes.updated, in: new, listingRowsOfHeaders: true)
    updatedSections = updated.sections
    updatedRows = updated.rows
  }

  /// Splits ranges of rows into headers and other rows. A header that comes or goes takes all its rows with it.
  private static func split(
    _ ranges: [Range<Int>], in layout: SectionLayout, listingRowsOfHeaders: Bool
  ) -> (sections: [Int], rows: [Rows]) {
    var sections: [Int] = []
    var rows: [Rows] = []
    for range in ranges.map({ $0.clamped(to: 0..<layout.count) }) where !range.isEmpty {
      for section in layout.section(
        holding: range.lowerBound)...layout.section(holding: range.upperBound - 1)
      {
        let hasHeader = range.contains(layout.headers[section])
        if hasHeader { sections.append(section) }
        let all = layout.rows(inSection: section)
        let part = range.clamped(to: all)
        guard !part.isEmpty, !hasHeader || listingRowsOfHeaders else { continue }
        rows.append(
          Rows(
            section: section,
            rows: Range(start: part.lowerBound - all.lowerBound, count: part.count)))
      }
    }
    return (sections, rows)
  }
}
