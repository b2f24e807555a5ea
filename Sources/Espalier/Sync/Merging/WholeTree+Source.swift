extension WholeTree {
  /// The shown nodes as a source, with the index of the node that each record is for.
  func source(base: Base) throws -> (source: TreeSource, indexes: [Int32]) {
    // Siblings are in their order if all nodes are: the base's by rank, and the others between them.
    let placed = traits.indices.filter { detailIndexes[$0] != Self.none && isShown($0) }
      .map { (start: looks[lookIndex($0)].order.start, index: $0) }
      .sorted { $0.start == $1.start ? place($0.index) < place($1.index) : $0.start < $1.start }
    var order: [Int32] = []
    var rest = placed[...]
    for index in 0..<baseCount where detailIndexes[index] == Self.none && isShown(index) {
      while let next = rest.first, next.start.0 <= index + 1,
        place(next.index) < (OrderKey([Int64(index + 1)]), key(index))
      {
        order.append(Int32(rest.removeFirst().index))
      }
      order.append(Int32(index))
    }
    order += rest.map { Int32($0.index) }
    var numbers = [Int32](repeating: Self.none, count: traits.count)
    for (number, index) in order.enumerated() { numbers[Int(index)] = Int32(number) }
    let records = SourceRecords()
    records.hasExactIDs = true
    records.holdsMergedData = true
    records.unit = "node"
    func add(_ index: Int, id: Bytes, name: Bytes, data: Bytes, isLazy: Bool) throws {
      let parent = shownParents[index] < 0 ? nil : Int(numbers[Int(shownParents[index])])
      try records.add(
        id: id, under: parent, name: name, data: data, traits: isLazy ? .lazy : [], line: index + 1)
    }
    func addPlaced(before number: Int) throws {
      while records.count < number, case let index = Int(order[records.count]),
        detailIndexes[index] != Self.none, case let look = looks[lookIndex(index)]
      {
        try look.text.id.text.withBytes { id in
          try look.text.name.withBytes { name in
            try (look.text.data ?? "").withBytes {
              try add(index, id: id, name: name, data: $0, isLazy: look.isLazy)
            }
          }
        }
      }
    }
    try base { rank, row in
      guard detailIndexes[rank - 1] == Self.none, numbers[rank - 1] != Self.none else { return }
      try addPlaced(before: Int(numbers[rank - 1]))
      try add(rank - 1, id: row.id, name: row.name, data: row.data, isLazy: row.isLazy)
    }
    try addPlaced(before: order.count)
    return (try TreeSource(records, adoptingOrphans: false, allowingEmpty: true), order)
  }

  private func lookIndex(_ index: Int) -> Int {
    Int(details[Int(detailIndexes[index])].look)
  }

  /// What orders a node that has a look among its siblings.
  private func place(_ index: Int) -> (OrderKey, NodeKey) {
    (looks[lookIndex(index)].order, key(index))
  }
}

extension OrderKey {
  /// Its first three parts, which sort as it does, but without a look at the heap. Few keys have more.
  fileprivate var start: (Int64, Int64, Int64) {
    func part(_ index: Int) -> Int64 { index < parts.count ? parts[index] : .min }
    return (part(0), part(1), part(2))
  }
}
