/// A source's nodes in preorder, with their counts. Rank 0 is the anchor above the top nodes.
struct SourceShape: Sendable {
  /// One node, in 32 bytes.
  struct Slot: Sendable {
    /// Its index among the source's records.
    let record: Int32
    let parentRank: Int32
    let siblingIndex: Int32
    private var children: Int32 = 0
    private var size: Int32 = 0
    private var leaves: Int32 = 0
    private var lazies: Int32 = 0
    private var height: Int32 = 0

    init(record: Int32, parentRank: Int32, siblingIndex: Int32, isLazy: Bool) {
      self.record = record
      self.parentRank = parentRank
      self.siblingIndex = siblingIndex
      subtree = Subtree(isLazy: isLazy)
    }

    var subtree: Subtree {
      get {
        Subtree(
          children: Int(children), size: Int(size), leaves: Int(leaves), lazies: Int(lazies),
          height: Int(height))
      }
      set {
        (children, size) = (Int32(newValue.children), Int32(newValue.size))
        (leaves, lazies) = (Int32(newValue.leaves), Int32(newValue.lazies))
        height = Int32(newValue.height)
      }
    }
  }

  private static let none: Int32 = -1

  private(set) var slots: [Slot] = []

  /// Refuses a cycle, and a tree that is too deep.
  init(records: SourceRecords, parents: [Int32]) throws {
    try walk(records, parents: parents)
    guard slots.count == records.count + 1 else { throw cycle(in: records, parents: parents) }
    for slot in stride(from: slots.count - 1, to: 0, by: -1) {
      let child = slots[slot]
      slots[Int(child.parentRank)].subtree.add(child: child.subtree)
    }
  }

  /// Makes lazy the leaves whose rank passes a test.
  mutating func makeLazy(where isLazy: (Int) -> Bool) {
    var gained = [Int32](repeating: 0, count: slots.count)
    for rank in slots.indices.reversed() {
      if slots[rank].subtree == Subtree(), isLazy(rank) { gained[rank] = 1 }
      slots[rank].subtree.leaves -= Int(gained[rank])
      slots[rank].subtree.lazies += Int(gained[rank])
      if rank > 0 { gained[Int(slots[rank].parentRank)] += gained[rank] }
    }
  }

  /// The ranks of a node's children, in order.
  func children(of rank: Int) -> some Sequence<Int> {
    let end = rank + slots[rank].subtree.size
    return sequence(state: rank + 1) { (next: inout Int) -> Int? in
      guard next < end else { return nil }
      defer { next += slots[next].subtree.size }
      return next
    }
  }

  private mutating func walk(_ records: SourceRecords, parents: [Int32]) throws {
    var firstChild = [Int32](repeating: Self.none, count: records.count + 1)
    var nextSibling = [Int32](repeating: Self.none, count: records.count)
    for child in parents.indices.reversed() {
      nextSibling[child] = firstChild[Int(parents[child])]
      firstChild[Int(parents[child])] = Int32(child)
    }
    slots.reserveCapacity(records.count + 1)
    slots.append(Slot(record: Self.none, parentRank: Self.none, siblingIndex: 0, isLazy: false))
    var path: [(rank: Int32, next: Int32, visited: Int32)] = [(0, firstChild[records.count], 0)]
    while let (rank, child, visited) = path.last {
      guard child != Self.none else {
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
      path[path.count - 1] = (rank, nextSibling[Int(child)], visited + 1)
      path.append((Int32(slots.count), firstChild[Int(child)], 0))
      slots.append(
        Slot(
          record: child, parentRank: rank, siblingIndex: visited,
          isLazy: records.traits.contains(.lazy) && records[Int(child)].traits.contains(.lazy)))
    }
  }

  /// Any node that the walk missed leads, by its parents, into a cycle.
  private func cycle(in records: SourceRecords, parents: [Int32]) -> EspalierError {
    var seen = [Bool](repeating: false, count: records.count)
    for slot in slots.dropFirst() { seen[Int(slot.record)] = true }
    var entry = seen.firstIndex(of: false) ?? 0
    while !seen[entry] {
      seen[entry] = true
      entry = Int(parents[entry])
    }
    let members = Array(
      sequence(first: entry) { Int(parents[$0]) == entry ? nil : Int(parents[$0]) })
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
