/// Turns the parent ids of a source into record indexes.
struct ParentResolver {
  let records: SourceRecords
  let adoptsOrphans: Bool

  /// Each record's parent, with `records.count` for the top.
  func resolve() throws -> [Int32] {
    let index = try SourceIndex(records)
    var parents = [Int32](repeating: Int32(records.count), count: records.count)
    var orphans: [Int] = []
    var hasTopNode = false
    // Siblings often stand together.
    var last: (id: Bytes, index: Int) = (.empty, 0)
    for child in 0..<records.count {
      let record = records[child]
      if record.parent.isEmpty || record.parent.equals(record.id) {
        hasTopNode = true
      } else if let parent = record.parent.equals(last.id)
        ? last.index : index.index(of: record.parent)
      {
        parents[child] = Int32(parent)
        last = (record.parent, parent)
      } else if TreeSource.isPlaceholder(parent: record.parent.text) {
        hasTopNode = true
      } else {
        orphans.append(child)
      }
    }
    if !adoptsOrphans { try refuse(orphans, hasTopNode: hasTopNode) }
    return parents
  }

  private func refuse(_ orphans: [Int], hasTopNode: Bool) throws {
    guard let first = orphans.first.map({ records[$0] }) else { return }
    // An export of one subtree names a single parent that it does not hold.
    if !hasTopNode, orphans.allSatisfy({ records[$0].parent.equals(first.parent) }) { return }
    let others = orphans.count > 1 ? " (\(orphans.count) rows lack their parent)" : ""
    throw EspalierError(
      .missingParent,
      "\(records.place(first.line)): the parent \(quoted(first.parent.text)) of \(quoted(first.id.text)) "
        + "does not exist\(others); add it")
  }
}
