/// Turns the parent ids of a source into record indexes.
struct ParentResolver {
  let records: SourceRecords
  let adoptsOrphans: Bool

  /// Each record's parent, with `records.count` for the top.
  func resolve() throws -> [Int32] {
    let index = try SourceIndex(records)
    var parents = [Int32](repeating: Int32(records.count), count: records.count)
    var orphans: [Int] = []
    let guesses = !records.hasExactIDs
    var hasTopNode = !guesses
    // Siblings often stand together.
    var last: (id: Bytes, index: Int) = (.empty, 0)
    for child in 0..<records.count {
      let record = records[child]
      if record.parent.isEmpty || guesses && record.parent.equals(record.id) {
        hasTopNode = true
      } else if let parent = record.parent.equals(last.id)
        ? last.index : index.index(of: record.parent)
      {
        parents[child] = Int32(parent)
        last = (record.parent, parent)
      } else if guesses, TreeSource.isPlaceholder(parent: record.parent.text) {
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
    // Making such a row a top node would hide the mistake, so this is not the code that invites it.
    if !records.hasExactIDs, let (orphan, id, difference) = nearMatch(among: orphans) {
      throw EspalierError(
        .invalidInput,
        "\(records.place(orphan.line)): the parent \(quoted(orphan.parent.text)) of \(quoted(orphan.id.text)) differs from the id "
          + "\(quoted(id.id.text)) on \(records.place(id.line)) only in \(difference); write them alike"
      )
    }
    let others = orphans.count > 1 ? " (\(orphans.count) rows lack their parent)" : ""
    throw EspalierError(
      .missingParent,
      "\(records.place(first.line)): the parent \(quoted(first.parent.text)) of \(quoted(first.id.text)) "
        + "does not exist\(others); add it")
  }

  /// An orphan, and the record that its parent would be but for a slip of spelling.
  private func nearMatch(among orphans: [Int]) -> (
    SourceRecords.Record, SourceRecords.Record, String
  )? {
    let slips: [(name: String, without: (String) -> String)] = [
      ("letter case", { $0.lowercased() }), ("white space", { $0.filter { !$0.isWhitespace } }),
      (
        "its zeros or decimals",
        { text in
          Double(text).flatMap { $0.magnitude < 1e15 && $0 == $0.rounded() ? String($0) : nil }
            ?? text
        }
      ),
    ]
    for (name, without) in slips {
      let wanted = Dictionary(orphans.prefix(10_000).map { (without(records[$0].parent.text), $0) })
      { first, _ in first }
      for index in 0..<records.count {
        guard let orphan = wanted[without(records[index].id.text)].map({ records[$0] }),
          !records[index].parent.equals(orphan.parent)
        else { continue }
        return (orphan, records[index], name)
      }
    }
    return nil
  }
}
