/// Puts a source's records in preorder.
struct SourceLinks {
  private static let none: Int32 = -1

  private let records: SourceRecords
  /// The first child of each record, and last that of the top.
  private var firstChild: [Int32]
  /// A record's next sibling, or for the last, the complement of its parent.
  private var next: [Int32]

  init(_ records: SourceRecords, parents: consuming [Int32]) {
    self.records = records
    firstChild = [Int32](largeRepeating: Self.none, count: records.count + 1)
    next = parents
    for child in next.indices.reversed() {
      let parent = next[child]
      let sibling = firstChild[Int(parent)]
      next[child] = sibling == Self.none ? ~parent : sibling
      firstChild[Int(parent)] = Int32(child)
    }
  }

  /// Lists the records in preorder, and refuses a cycle or a tree that is too deep.
  func preorder() throws -> [SourceShape.Slot] {
    var slots = [SourceShape.Slot(record: Self.none, parentRank: Self.none)]
    slots.reserveLargeCapacity(records.count + 1)
    var path: [(rank: Int32, next: Int32)] = [(0, firstChild[records.count])]
    while let (rank, child) = path.last {
      guard child >= 0 else {
        path.removeLast()
        continue
      }
      guard path.count <= Limits.depth else {
        let record = records[Int(child)]
        throw EspalierError(
          .limitExceeded,
          "\(records.place(record.line)): \(quoted(record.id.text)) is at level \(path.count); "
            + "the depth limit is \(Limits.depth) levels")
      }
      path[path.count - 1].next = next[Int(child)]
      path.append((Int32(slots.count), firstChild[Int(child)]))
      slots.append(SourceShape.Slot(record: child, parentRank: rank))
    }
    guard slots.count == records.count + 1 else { throw cycle(missedBy: slots) }
    return slots
  }

  private func parent(of record: Int) -> Int {
    var link = next[record]
    while link >= 0 { link = next[Int(link)] }
    return Int(~link)
  }

  /// The error that names a cycle. Any node that the walk missed leads into one by its parents.
  private func cycle(missedBy slots: [SourceShape.Slot]) -> EspalierError {
    var seen = [Bool](repeating: false, count: records.count)
    for slot in slots.dropFirst() { seen[Int(slot.record)] = true }
    var entry = seen.firstIndex(of: false) ?? 0
    while !seen[entry] {
      seen[entry] = true
      entry = parent(of: entry)
    }
    let members = Array(sequence(first: entry) { parent(of: $0) == entry ? nil : parent(of: $0) })
    var steps = members.prefix(10).map {
      "\(quoted(records[$0].id.text)) (\(records.place(records[$0].line)))"
    }
    if members.count > steps.count { steps.append("\(members.count - steps.count) more") }
    steps.append(quoted(records[entry].id.text))
    return EspalierError(
      .cycle,
      "\(records.place(records[entry].line)): these nodes form a cycle, each under the next: "
        + "\(steps.joined(separator: " → ")); give one of them another parent, or none")
  }
}
