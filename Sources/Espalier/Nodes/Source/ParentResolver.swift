import Dispatch

/// Turns the parent ids of a source into record indexes.
struct ParentResolver {
  /// A record whose parent is missing.
  private typealias Orphan = (index: Int, parent: Bytes)

  private static let missing: Int32 = -1

  let records: SourceRecords
  let adoptsOrphans: Bool

  /// Each record's parent, with `records.count` for the top, and the parent that the first top node names,
  /// if that is missing and is no word for "no parent".
  func resolve() throws -> (parents: [Int32], missingTopParent: String?) {
    var parents = try lookUp()
    var orphans: [Orphan] = []
    var firstTop: Int?
    let guesses = !records.hasExactIDs
    var hasTopNode = !guesses
    records.forEachParent { child, parent in
      guard parents[child] == Self.missing || guesses && parents[child] == child else { return }
      if parent.isEmpty || parents[child] == child
        || guesses && TreeSource.isPlaceholder(parent: parent.text)
      {
        hasTopNode = true
      } else {
        orphans.append((child, parent))
      }
      parents[child] = Int32(records.count)
      firstTop = firstTop ?? child
    }
    if !adoptsOrphans { try refuse(orphans, hasTopNode: hasTopNode) }
    return (parents, orphans.first.flatMap { $0.index == firstTop ? $0.parent.text : nil })
  }

  /// Finds the index of each record's parent. That mostly waits for memory, so every core takes a part.
  private func lookUp() throws -> [Int32] {
    let index = try SourceIndex(records)
    return [Int32](unsafeUninitializedCapacity: records.count) { buffer, count in
      LargeMemory.preferHugePages(for: UnsafeRawBufferPointer(buffer))
      nonisolated(unsafe) let parents = buffer
      DispatchQueue.concurrentPerform(iterations: records.parents.partCount) { [records] part in
        // Siblings often stand together.
        var last: (id: Bytes, index: Int32) = (.empty, Self.missing)
        records.parents.forEach(inPart: part) { child, parent in
          switch parent {
          case .record(let index): parents[child] = Int32(index)
          case .id(let id):
            if !id.equals(last.id) {
              last = (id, index.number(of: id).map(Int32.init) ?? Self.missing)
            }
            parents[child] = last.index
          }
        }
      }
      count = records.count
    }
  }

  private func refuse(_ orphans: [Orphan], hasTopNode: Bool) throws {
    guard let first = orphans.first else { return }
    // Making such a row a top node would hide the mistake, so this is not the code that invites it.
    if !records.hasExactIDs, let (orphan, id, difference) = nearMatch(among: orphans) {
      throw EspalierError(
        .invalidInput,
        "\(describe(orphan)) differs from the id "
          + "\(quoted(id.id.text)) on \(records.place(id.line)) only in \(difference); write them alike"
      )
    }
    // An export of one subtree names a single parent that it does not hold.
    if !hasTopNode, orphans.allSatisfy({ $0.parent.equals(first.parent) }) { return }
    let others = orphans.count > 1 ? " (\(orphans.count) rows lack their parent)" : ""
    throw EspalierError(
      .missingParent,
      "\(describe(first)) does not exist\(others); add it")
  }

  private func describe(_ orphan: Orphan) -> String {
    let record = records[orphan.index]
    return
      "\(records.place(record.line)): the parent \(quoted(orphan.parent.text)) of \(quoted(record.id.text))"
  }

  /// An orphan, and the record that its parent would be but for a slip of spelling.
  private func nearMatch(among orphans: [Orphan]) -> (Orphan, SourceRecords.Record, String)? {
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
      let wanted = Dictionary(orphans.prefix(10_000).map { (without($0.parent.text), $0) }) {
        first, _ in first
      }
      var match: (Orphan, SourceRecords.Record, String)?
      records.forEachParent { index, parent in
        guard match == nil, let orphan = wanted[without(records[index].id.text)],
          !parent.equals(orphan.parent) || orphans.count > 1
        else { return }
        match = (orphan, records[index], name)
      }
      if let match { return match }
    }
    return nil
  }
}
