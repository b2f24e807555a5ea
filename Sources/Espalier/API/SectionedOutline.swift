/// An outline for a table with sections: each level 1 node is a collapsible section header, and
/// its visible descendants are the section's rows.
///
/// Make every change through ``update(_:)``, so that the sections follow it.
public final class SectionedOutline {
  /// The outline underneath. A ``Row/index`` is a row number in it.
  public let outline: Outline

  private var layout: SectionLayout
  private var changeCount: Int

  /// Makes the sectioned form of an outline.
  ///
  /// - Complexity: O(sections)
  public init(_ outline: Outline) throws {
    self.outline = outline
    layout = try outline.reading { try SectionLayout($0, count: outline.count) }
    changeCount = outline.changeCount
  }

  /// The number of sections.
  public var sectionCount: Int { layout.headers.count }

  /// The number of rows in a section, without its header, or 0 if there is no such section.
  public func rowCount(inSection section: Int) -> Int {
    layout.headers.indices.contains(section) ? layout.rows(inSection: section).count : 0
  }

  /// A section's header.
  ///
  /// - Complexity: O(log sections)
  public func header(ofSection section: Int) throws -> Row {
    try outline.row(at: index(ofSection: section))
  }

  /// The row at an index path.
  ///
  /// - Complexity: As ``Outline/row(at:)``.
  public func row(at path: SectionPath) throws -> Row {
    try outline.row(at: index(at: path))
  }

  /// The outline's row number for a section's header, as ``Outline/tap(rowAt:)`` takes it.
  public func index(ofSection section: Int) throws -> Int {
    guard layout.headers.indices.contains(section) else {
      throw EspalierError(.nodeNotFound, "the outline has no section \(section)")
    }
    return layout.headers[section]
  }

  /// The outline's row number for an index path.
  public func index(at path: SectionPath) throws -> Int {
    guard (0..<rowCount(inSection: path.section)).contains(path.row) else {
      throw EspalierError(.nodeNotFound, "section \(path.section) has no row \(path.row)")
    }
    return layout.headers[path.section] + 1 + path.row
  }

  /// The section that holds one of the outline's rows, and its place there, which is nil for the
  /// header. The whole is nil if there is no such row.
  ///
  /// - Complexity: O(log sections)
  public func location(ofRowAt index: Int) -> (section: Int, row: Int?)? {
    guard (0..<layout.count).contains(index) else { return nil }
    let section = layout.section(holding: index)
    return (section, index == layout.headers[section] ? nil : index - layout.headers[section] - 1)
  }

  /// Runs one action or refresh of the outline, and gives its changes by section.
  ///
  /// If the outline has changed in any other way since the last update, every section is replaced.
  ///
  /// - Complexity: That of the action, plus O(sections).
  @discardableResult
  public func update(_ action: (Outline) throws -> RowChanges) throws -> SectionChanges {
    let reported = try action(outline)
    let next = try outline.reading { try SectionLayout($0, count: outline.count) }
    let changes =
      outline.changeCount == changeCount + 1
      ? reported : RowChanges(replacing: layout.count, with: next.count)
    defer {
      layout = next
      changeCount = outline.changeCount
    }
    return SectionChanges(changes, from: layout, to: next)
  }
}
