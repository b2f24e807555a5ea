/// A source's nodes in preorder, with their counts. Rank 0 is the anchor above the top nodes.
struct SourceShape: Sendable {
  struct Slot: Sendable {
    /// Its index among the source's records.
    let record: Int32
    let parentRank: Int32
  }

  /// A `Subtree` in half the room.
  private struct Counts: Sendable {
    let children: Int32
    let size: Int32
    let leaves: Int32
    let lazies: Int32
    let height: Int32

    init(_ subtree: Subtree) {
      children = Int32(subtree.children)
      size = Int32(subtree.size)
      leaves = Int32(subtree.leaves)
      lazies = Int32(subtree.lazies)
      height = Int32(subtree.height)
    }

    var subtree: Subtree {
      Subtree(
        children: Int(children), size: Int(size), leaves: Int(leaves), lazies: Int(lazies),
        height: Int(height))
    }
  }

  let slots: [Slot]
  /// The counts of the branches alone, since most nodes are leaves.
  private var counts: [Counts] = []
  /// For each 32 ranks, a bit for each branch, and how many branches come before them.
  private var branches: [(bits: UInt32, before: Int32)] = []

  init(slots: [Slot], isLazy: (_ rank: Int) -> Bool) {
    self.slots = slots
    for rank in slots.indices {
      if rank % 32 == 0 { branches.append((0, Int32(counts.count))) }
      let isLazy = rank > 0 && isLazy(rank)
      guard isLazy || rank + 1 < slots.count && slots[rank + 1].parentRank == rank else { continue }
      branches[rank / 32].bits |= 1 << (rank % 32)
      counts.append(Counts(Subtree(isLazy: isLazy)))
    }
    for rank in slots.indices.dropFirst().reversed() {
      let parent = countsIndex(of: Int(slots[rank].parentRank))
      var total = counts[parent].subtree
      total.add(child: subtree(of: rank))
      counts[parent] = Counts(total)
    }
  }

  func subtree(of rank: Int) -> Subtree {
    branches[rank / 32].bits >> (rank % 32) & 1 == 0
      ? Subtree() : counts[countsIndex(of: rank)].subtree
  }

  /// The ranks of a node's children, in order.
  func children(of rank: Int) -> some Sequence<Int> {
    let end = rank + subtree(of: rank).size
    return sequence(state: rank + 1) { (next: inout Int) -> Int? in
      guard next < end else { return nil }
      defer { next += subtree(of: next).size }
      return next
    }
  }

  private func countsIndex(of rank: Int) -> Int {
    let (bits, before) = branches[rank / 32]
    return Int(before) + (bits & ~(.max << (rank % 32))).nonzeroBitCount
  }
}
