import Espalier
import Testing

/// Stands in for a table view with sections, and enforces its batch rules.
struct SectionedTableDouble {
  typealias Section = (header: Row, rows: [Row])

  private var sections: [Section]

  init(_ source: SectionedOutline) throws {
    sections = try Self.read(source)
  }

  mutating func apply(_ changes: SectionChanges, from source: SectionedOutline) throws {
    let fresh = try Self.read(source)
    let kept = try Self.rest(of: sections, without: changes.removedSections, changes.removedRows)
    let stayed = try Self.rest(of: fresh, without: changes.insertedSections, changes.insertedRows)
    try #require(kept.map(\.row.id) == stayed.map(\.row.id))
    try #require(kept.map { $0.place == nil } == stayed.map { $0.place == nil })
    for (old, new) in zip(kept, stayed) where RowFacts(old.row) != RowFacts(new.row) {
      let isUpdated =
        new.place.map { place in
          changes.updatedRows.contains { $0.section == new.section && $0.rows.contains(place) }
        }
        ?? changes.updatedSections.contains(new.section)
      try #require(isUpdated)
    }
    sections = fresh
  }

  private static func rest(
    of sections: [Section], without whole: [Int], _ parts: [SectionChanges.Rows]
  ) throws -> [(section: Int, place: Int?, row: Row)] {
    try #require(Set(whole).count == whole.count)
    try #require(whole.allSatisfy(sections.indices.contains))
    try #require(
      parts.allSatisfy { sections.indices.contains($0.section) && !whole.contains($0.section) })
    return try sections.indices.filter { !whole.contains($0) }.flatMap { section in
      let ranges = parts.filter { $0.section == section }.map(\.rows)
      try TableDouble.requireValid(ranges, count: sections[section].rows.count)
      let rows = sections[section].rows.enumerated().filter { !ranges.joined().contains($0.offset) }
      return [(section, nil, sections[section].header)]
        + rows.map { (section, Optional($0.offset), $0.element) }
    }
  }

  private static func read(_ source: SectionedOutline) throws -> [Section] {
    let flat = try source.outline.rows(in: 0...)
    try #require(source.sectionCount == flat.count { $0.level == 1 })
    return try (0..<source.sectionCount).map { section in
      let header = flat[try source.index(ofSection: section)]
      let rows = Array(flat[(header.index + 1)...].prefix { $0.level > 1 })
      try #require(header.level == 1)
      try #require(source.rowCount(inSection: section) == rows.count)
      return (header, rows)
    }
  }
}
